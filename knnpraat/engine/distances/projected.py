"""Euclidean distances along new axes, each a mix of the numeric features."""

from __future__ import annotations

from abc import abstractmethod
from typing import Self

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.engine.dataset import Dataset
from knnpraat.engine.distances.euclidean import Euclidean
from knnpraat.engine.distances.scales import Scale, Scaler


class Projected(Euclidean):
    """Nominal features stay beside the new axes. A scale or a weight on a number would cancel."""

    takes_weights = False

    def __init__(self, data: Dataset, scale: Scale) -> None:
        scaler = Scaler.fit(data.features, Scale.ZSCORE)
        self._numbers = np.flatnonzero((scaler.factors > 0) & ~data.nominal)
        self._words = np.flatnonzero(data.nominal)
        self._scaler = Scaler(scaler.origins[self._numbers], scaler.factors[self._numbers])
        scores = self._z_scores(data.features)
        self._axes = self.axes(scores, data) if scores.size else np.zeros((0, 1))
        # A matrix product can round the same row in two ways.
        largest = np.abs(scores).max(axis=0) @ np.linalg.norm(self._axes, axis=1)
        self.resolution = 16 * float(np.finfo(np.float64).eps * largest)
        nominal = np.repeat([False, True], [self._axes.shape[1], len(self._words)])
        self._set_factors(np.ones(len(nominal)), nominal)

    @abstractmethod
    def axes(self, scores: Floats, data: Dataset) -> Floats:
        """The new axes (features, axes), from the z-scores (rows, features) of those that vary."""

    def prepare(self, rows: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):  # the embedding refuses such rows
            projected = self._z_scores(rows) @ self._axes
        if len(self._words):
            projected = np.hstack([projected, rows[:, self._words]])
        return super().prepare(projected)

    def weighted(self, weights: Floats) -> Self:
        return super().weighted(np.append(np.ones(self._axes.shape[1]), weights[self._words]))

    def for_folds(self, data: Dataset, folds: Ints) -> None:
        return None

    def _z_scores(self, rows: Floats) -> Floats:
        scores: Floats = rows.take(self._numbers, axis=1) - self._scaler.origins
        scores *= self._scaler.factors
        return scores


def principal_axes(centred: Floats) -> tuple[Floats, Floats]:
    """The rows' mean squares along their principal axes, and those axes (features, axes)."""
    if centred.shape[1] <= len(centred):
        variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
        return np.maximum(variances, 0), axes
    axes, lengths, _ = np.linalg.svd(centred.T, full_matrices=False)
    return lengths**2 / len(centred), axes
