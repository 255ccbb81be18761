"""Distances that add up the features' differences, each times a factor."""

from __future__ import annotations

from copy import copy
from typing import ClassVar, Self

import numpy as np

from knnpraat.arrays import LARGEST_MAGNITUDE, Bools, Floats, Ints
from knnpraat.engine.dataset import Dataset
from knnpraat.engine.distances.fitted import FittedDistance
from knnpraat.engine.distances.scales import Scale, Scaler, factors_without
from knnpraat.errors import KnnPraatError

# A nominal feature is embedded in at most this many axes, however many words it has.
_NOMINAL_AXES = 8
_EPSILON = float(np.finfo(np.float64).eps)
# Below this, the digits of a weighted difference would be lost.
_LEAST_FACTOR = 1e-290


class FeatureWise(FittedDistance):
    """Two words of a nominal feature differ by 0 or 1. A subclass adds the differences up."""

    manhattan: ClassVar[bool] = False
    # Distances up to this are rounding errors, and count as 0.
    resolution = 0.0

    def __init__(self, data: Dataset, scale: Scale) -> None:
        self._scale = scale
        factors = Scaler.fit(data.features, scale).factors
        self._set_factors(np.where(data.nominal, 1.0, factors), data.nominal)

    def _set_factors(self, factors: Floats, nominal: Bools, ratios: Floats | None = None) -> None:
        self._all_factors, self._all_nominal = np.abs(factors), nominal
        self._fold_ratios = ratios  # (folds, features): the factors without each fold, over these
        # With no feature left, one that counts for nothing keeps every distance 0.
        self.columns = np.flatnonzero(factors) if factors.any() else np.zeros(1, dtype=np.int64)
        self.factors = self._all_factors[self.columns]
        self.nominal = nominal[self.columns]

    def weighted(self, weights: Floats) -> Self:
        with np.errstate(over="ignore"):
            factors = self._all_factors * np.abs(weights)
        if factors.max() < _LEAST_FACTOR and (self._all_factors * (weights != 0)).any():
            raise KnnPraatError(
                "The weights are too small to measure with. Only their ratios matter, "
                "so multiply them all by the same large number."
            )
        other = copy(self)
        other._set_factors(factors, self._all_nominal, self._fold_ratios)
        return other

    def prepare(self, rows: Floats) -> Floats:
        """Without the features that count for nothing, so that no time is spent on them."""
        whole = len(self.columns) == rows.shape[1]
        return rows if whole else np.ascontiguousarray(rows[:, self.columns])

    def differences(self, queries: Floats, points: Floats, shortlist: Ints) -> Floats:
        """By (query, place on its shortlist, feature).

        Subtracting comes before scaling, so a large offset costs no digits.
        """
        differences = points.take(shortlist, axis=0).astype(np.float64, copy=False)
        differences -= _for_each_place(queries, shortlist.shape[1])
        if self.nominal.any():
            differences[..., self.nominal] = differences[..., self.nominal] != 0
        if (self.factors != 1).any():
            differences *= _for_each_place(np.atleast_2d(self.factors), shortlist.shape[1])
        return differences

    def embedding(self, points: Floats) -> Axes:
        return Axes(self, points)

    def for_folds(self, data: Dataset, folds: Ints) -> FittedDistance | None:
        if self._scale is Scale.NONE:
            return self
        whole = Scaler.fit(data.features, self._scale).factors
        parts = factors_without(data.features, self._scale, folds)
        other = copy(self)
        other._fold_ratios = np.divide(
            parts, whole, out=np.ones(parts.shape), where=(whole > 0) & ~data.nominal
        )
        return other

    def without(self, folds: Ints) -> tuple[FittedDistance, Floats | float]:
        if self._fold_ratios is None:
            return self, 1.0
        ratios = self._fold_ratios[folds][..., self.columns]
        other = copy(self)
        other.factors, other._fold_ratios = self.factors * ratios, None
        return other, ratios.min(axis=-1)


def _for_each_place(rows: Floats, width: int) -> Floats:
    """Rows to combine with (rows, width, features). NumPy is slow to repeat short ones."""
    return np.repeat(rows[:, None], width, axis=1) if rows.shape[1] < 16 else rows[:, None]


class Axes:
    """An axis for each number, and a few for each nominal feature."""

    def __init__(self, distance: FeatureWise, points: Floats) -> None:
        self.manhattan = distance.manhattan
        self._nominal, self._resolution = distance.nominal, distance.resolution
        # A power of two, so exact, that keeps the squares of tiny weights from vanishing.
        self.unit = min(2.0 ** int(np.frexp(distance.factors.max())[1]), 1.0)
        self._factors = distance.factors / self.unit
        # A median, so that one wild value does not cost all the others their precision.
        sample = np.sort(points[:: len(points) // 64 + 1], axis=0)
        self._centre = sample[len(sample) // 2].astype(np.float64)
        self._widths = {
            int(column): min(_NOMINAL_AXES, int(np.ptp(points[:, column])) + 1)
            for column in np.flatnonzero(self._nominal)
        }

    def __call__(self, points: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            scaled: Floats = points - _for_each_place(self._centre[None], len(points))[0]
            if (self._factors != 1).any():
                scaled *= _for_each_place(self._factors[None], len(points))[0]
        if len(scaled) and not max(scaled.max(), -scaled.min()) <= 4 * LARGEST_MAGNITUDE:
            raise KnnPraatError(
                f"Scaled and weighted, some values lie more than {LARGEST_MAGNITUDE:g} apart, "
                "which is too far to measure. Check the weights and the units."
            )
        if not self._widths:
            return scaled
        corner = 0.5 if self.manhattan else np.sqrt(0.5)
        corners = [
            (points[:, [column]] % width == np.arange(width)) * corner * self._factors[column]
            for column, width in self._widths.items()
        ]
        return np.hstack([scaled[:, ~self._nominal], *corners])

    def floors(self, lengths: Floats, coordinates: Floats) -> Floats:
        # Rounding the coordinates can lengthen a distance by this much, a relative part aside.
        slack = 4 * _EPSILON * np.einsum("ij->i", np.abs(coordinates))
        return np.asarray((lengths - slack) * self.unit - self._resolution)


def distance_shares(points: Floats, distance: FeatureWise) -> Floats:
    """Each feature's part in the mean distance (if Euclidean, squared) between two rows."""
    features = np.ascontiguousarray(distance.prepare(points).T, dtype=np.float64)
    count = len(points)
    scaled = (features - features[:, :1]) * distance.factors[:, None]
    if distance.manhattan:
        parts = np.sort(scaled, axis=1) @ (2 * np.arange(count) - count + 1) * 2 / count**2
    else:
        parts = 2 * scaled.var(axis=1)
    for feature in np.flatnonzero(distance.nominal):
        alike = np.sum((np.unique(features[feature], return_counts=True)[1] / count) ** 2)
        parts[feature] = (1 - alike) * distance.factors[feature] ** (2 - distance.manhattan)
    shares = np.zeros(points.shape[1])
    shares[distance.columns] = parts / (parts.sum() or 1)
    return shares
