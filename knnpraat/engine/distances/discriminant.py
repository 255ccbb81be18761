"""The within-class space, with each axis counting by how far the classes lie apart along it."""

from __future__ import annotations

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.engine.dataset import Dataset
from knnpraat.engine.distances.within_class import WithinClass, class_means

# What is left of an axis along which all classes have one mean: they may still differ in shape.
_FLOOR = 0.02


class Discriminant(WithinClass):
    def axes(self, scores: Floats, data: Dataset) -> Floats:
        whitening, classes = super().axes(scores, data), data.classes()
        means = class_means(scores, classes) @ whitening
        between, axes = np.linalg.eigh(means.T * (np.bincount(classes) / data.size) @ means)
        between = np.maximum(between, 0)
        return np.asarray(whitening @ axes * np.sqrt(between / (1 + between) + _FLOOR))
