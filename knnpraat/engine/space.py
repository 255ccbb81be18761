"""Distances: scales, metrics, feature weights and nominal features."""

from __future__ import annotations

from copy import copy
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from knnpraat.arrays import LARGEST_MAGNITUDE, Bools, Floats, Ints
from knnpraat.errors import KnnPraatError

# A nominal feature is embedded in at most this many columns, however many words it has.
_NOMINAL_COLUMNS = 8
# A direction with less than this share of the largest variance is taken to have none.
_SINGULAR = 1e-12
_EPSILON = float(np.finfo(np.float64).eps)


class Scale(StrEnum):
    NONE = "none"
    RANGE = "range"
    SYMMETRIC = "symmetric"
    ZSCORE = "zscore"


class Metric(StrEnum):
    EUCLIDEAN = "euclidean"
    MANHATTAN = "manhattan"
    MAHALANOBIS = "mahalanobis"


class Geometry(NamedTuple):
    """How distances are to be measured, before any data are seen."""

    nominal: Bools
    scale: Scale = Scale.NONE
    metric: Metric = Metric.EUCLIDEAN

    def fit(self, points: Floats) -> Space:
        if self.metric is Metric.MAHALANOBIS:
            factors = _factors(points, Scale.ZSCORE)
            return Space(factors, self.nominal, whitening=_whitening(points, factors))
        if self.metric is Metric.EUCLIDEAN and self.scale is Scale.NONE:
            _refuse_vanishing_squares(points)
        factors = np.where(self.nominal, 1.0, _factors(points, self.scale))
        return Space(factors, self.nominal, manhattan=self.metric is Metric.MANHATTAN)


def _refuse_vanishing_squares(points: Floats) -> None:
    """Otherwise every distance would be 0, without a sign of it."""
    least = 1 / LARGEST_MAGNITUDE
    # Two rows settle it for nearly all data.
    if len(points) < 2 or np.abs(points[0] - points[-1]).max() >= least:
        return
    if 0 < (widest := np.ptp(points, axis=0).max()) < least:
        raise KnnPraatError(
            f"No two values of a feature differ by more than {widest:g}, which is too little to "
            "measure. Use --scale zscore, or a smaller unit."
        )


def _factors(points: Floats, scale: Scale) -> Floats:
    """What a scale does to a difference; its shift cancels there."""
    if scale is Scale.NONE:
        return np.ones(points.shape[1])
    features = np.ascontiguousarray(points.T)
    low = features.min(axis=1)
    spread = features.max(axis=1) - low
    varies = spread > 1 / LARGEST_MAGNITUDE**2
    factors = np.zeros(len(spread))
    factors[varies] = (2 if scale is Scale.SYMMETRIC else 1) / spread[varies]
    if scale is Scale.ZSCORE and varies.any():
        in_range = (features - low[:, None])[varies] * factors[varies, None]
        factors[varies] /= in_range.std(axis=1, ddof=1)
    return factors


def _whitening(points: Floats, factors: Floats) -> Floats | None:
    """A root of the pseudo-inverse of the covariance of the standardized features that vary."""
    if not factors.any():
        return None
    standard = ((points - points[0]) * factors)[:, factors != 0]
    variances, directions = np.linalg.eigh(np.atleast_2d(np.cov(standard, rowvar=False)))
    real = variances > _SINGULAR * variances[-1]
    return np.asarray(directions[:, real] / np.sqrt(variances[real]))


class Space:
    """A fitted distance. All its methods but `active` take rows of the active features only."""

    def __init__(
        self,
        factors: Floats,
        nominal: Bools,
        manhattan: bool = False,
        whitening: Floats | None = None,
    ) -> None:
        self._all_factors, self._all_nominal = np.abs(factors), nominal
        # With no feature left, one that counts for nothing keeps every distance 0.
        self.columns = np.flatnonzero(factors) if factors.any() else np.zeros(1, dtype=np.int64)
        self.factors = self._all_factors[self.columns]
        self.nominal = nominal[self.columns]
        self.manhattan = manhattan
        self.whitening = whitening

    def weighted(self, weights: Floats | None) -> Space:
        if weights is None:
            return self
        with np.errstate(over="ignore"):
            factors = self._all_factors * weights
        return Space(factors, self._all_nominal, self.manhattan, self.whitening)

    def reweighted(self, weights: Floats) -> Space:
        """As `weighted`, but with the same features active, whatever their weights."""
        other = copy(self)
        other.factors = self.factors * np.abs(weights[self.columns])
        return other

    def active(self, points: Floats) -> Floats:
        """Without the features that count for nothing, so that no time is spent on them."""
        whole = len(self.columns) == points.shape[1]
        return points if whole else np.ascontiguousarray(points[:, self.columns])

    def differences(self, queries: Floats, points: Floats, rows: Ints) -> Floats:
        """Feature by feature, between each query and its own list of rows.

        Subtracting comes before scaling, so a large offset costs no digits.
        """
        differences = points.take(rows, axis=0)
        # Flat, as NumPy is slow to repeat a short row by itself.
        differences -= np.repeat(queries, rows.shape[1], axis=0).reshape(differences.shape)
        if self.nominal.any():
            differences[..., self.nominal] = differences[..., self.nominal] != 0
        if (self.factors != 1).any():
            differences *= self.factors
        return differences

    def distances(self, queries: Floats, points: Floats, rows: Ints) -> Floats:
        differences = self.differences(queries, points, rows)
        if self.manhattan:
            return np.asarray(np.einsum("ijk->ij", np.abs(differences, out=differences)))
        if self.whitening is not None:
            differences = differences @ self.whitening
        return np.asarray(np.sqrt(np.einsum("ijk,ijk->ij", differences, differences)))


class Embedding:
    """Plain coordinates for fast searches. No distance is longer there than it is in the space."""

    def __init__(self, space: Space, points: Floats) -> None:
        self.space = space
        # A median, so that one wild value does not cost all the others their precision.
        sample = np.sort(points[:: len(points) // 256 + 1], axis=0)
        self._centre = sample[len(sample) // 2]
        self._widths = {
            int(column): min(_NOMINAL_COLUMNS, int(points[:, column].max()) + 1)
            for column in np.flatnonzero(space.nominal)
        }
        self._rows = len(points)

    def __call__(self, points: Floats) -> Floats:
        space = self.space
        coordinates = self._scaled(points)
        if space.whitening is not None:
            return np.asarray(coordinates @ space.whitening)
        if not self._widths:
            return coordinates
        corner = 0.5 if space.manhattan else np.sqrt(0.5)
        corners = [
            (points[:, [column]] % width == np.arange(width)) * corner * space.factors[column]
            for column, width in self._widths.items()
        ]
        return np.hstack([coordinates[:, ~space.nominal], *corners])

    def slack(self, queries: Floats, coordinates: Floats) -> Floats:
        """By how much rounding can lengthen a distance from each query, a relative part aside."""
        whitening = self.space.whitening
        if whitening is None:
            return np.asarray(4 * _EPSILON * np.einsum("ij->i", np.abs(coordinates)))
        # No z-score of the rows that were fitted exceeds the root of their number.
        sizes = np.abs(self._scaled(queries)) + 2 * np.sqrt(self._rows)
        return np.asarray(4 * _EPSILON * len(whitening) * (sizes @ np.abs(whitening).sum(axis=1)))

    def _scaled(self, points: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            scaled = points - self._centre
            scaled *= self.space.factors
        if len(scaled) and not max(scaled.max(), -scaled.min()) <= 4 * LARGEST_MAGNITUDE:
            raise KnnPraatError(
                f"Scaled and weighted, some values lie more than {LARGEST_MAGNITUDE:g} apart, "
                "which is too far to measure. Check the weights and the units."
            )
        return np.asarray(scaled)


def distance_shares(points: Floats, space: Space) -> Floats:
    """Each feature's part in the mean unweighted distance (if Euclidean, squared) of two rows."""
    features = np.ascontiguousarray(space.active(points).T)
    count = len(points)
    scaled = (features - features[:, :1]) * space.factors[:, None]
    if space.manhattan:
        parts = np.sort(scaled, axis=1) @ (2 * np.arange(count) - count + 1) * 2 / count**2
    else:
        parts = 2 * scaled.var(axis=1)
    for feature in np.flatnonzero(space.nominal):
        alike = np.sum((np.unique(features[feature], return_counts=True)[1] / count) ** 2)
        parts[feature] = 1 - alike
    shares = np.zeros(points.shape[1])
    shares[space.columns] = parts / (parts.sum() or 1)
    return shares
