"""The within-class space, with each axis counting by how far the classes lie apart along it."""

from __future__ import annotations

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.engine.dataset import Dataset
from knnpraat.engine.distances.fitted import FittedDistance
from knnpraat.engine.distances.scales import Scale
from knnpraat.engine.distances.within_class import WithinClass, class_means

# What is left of an axis along which all classes have one mean: they may still differ in shape.
FLOOR = 0.02


class Discriminant(WithinClass):
    def __init__(self, data: Dataset, scale: Scale, whitening: Floats | None = None) -> None:
        self._whitening = whitening
        super().__init__(data, scale)
        self._whitening = None

    @classmethod
    def after(cls, earlier: FittedDistance | None, data: Dataset, scale: Scale) -> Discriminant:
        return cls(data, scale, earlier._axes if type(earlier) is WithinClass else None)

    def axes(self, scores: Floats, data: Dataset) -> Floats:
        whitening = super().axes(scores, data) if self._whitening is None else self._whitening
        classes = data.classes()
        means = class_means(scores, classes) @ whitening
        weighted = means * np.sqrt(np.bincount(classes) / data.size)[:, None]
        _, lengths, turn = np.linalg.svd(weighted, full_matrices=False)
        # All axes get the floor, and the few along which the means differ are then stretched.
        stretches = np.sqrt(lengths**2 / (1 + lengths**2) + FLOOR) - FLOOR**0.5
        return np.asarray(whitening * FLOOR**0.5 + (whitening @ turn.T * stretches) @ turn)
