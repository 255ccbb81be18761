"""Putting features on one scale."""

from __future__ import annotations

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from knnpraat.arrays import LARGEST_MAGNITUDE, Floats, Ints

_BLOCK_CELLS = 4_000_000
_LEAST_SPREAD = 1 / LARGEST_MAGNITUDE**2


class Scale(StrEnum):
    NONE = "none"
    RANGE = "range"
    SYMMETRIC = "symmetric"
    ZSCORE = "zscore"


class Scaler(NamedTuple):
    """A feature becomes `(x - origin) * factor`. A constant one has the factor 0."""

    origins: Floats  # (features,)
    factors: Floats  # (features,)

    @classmethod
    def fit(cls, points: Floats, scale: Scale) -> Scaler:
        if scale is Scale.NONE:
            return cls(np.zeros(points.shape[1]), np.ones(points.shape[1]))
        return cls(*np.hstack([_fit(features, scale) for features in _by_feature(points)]))


def factors_without(points: Floats, scale: Scale, folds: Ints) -> Floats:
    """The factors (folds, features) that a scale has without each fold, all in one pass."""
    order, sizes = np.argsort(folds, kind="stable"), np.bincount(folds)
    blocks = (features.take(order, axis=1) for features in _by_feature(points))
    return np.vstack([_factors_without(features, scale, sizes) for features in blocks]).T


def _by_feature(points: Floats) -> Iterator[Floats]:
    """Blocks (features, rows) in float64, so that wide data are never copied whole."""
    step = _BLOCK_CELLS // len(points) + 1
    for start in range(0, points.shape[1], step):
        yield np.ascontiguousarray(points[:, start : start + step].T, dtype=np.float64)


def _inverse(spreads: Floats) -> Floats:
    return np.divide(1, spreads, out=np.zeros(spreads.shape), where=spreads > _LEAST_SPREAD)


def _fit(features: Floats, scale: Scale) -> Floats:
    """The origins and the factors, as two rows."""
    low = features.min(axis=1)
    spread = features.max(axis=1) - low
    factors = _inverse(spread)
    if scale is Scale.RANGE or not factors.any():
        return np.stack([low, factors])
    if scale is Scale.SYMMETRIC:
        return np.stack([low + spread / 2, 2 * factors])
    assert scale is Scale.ZSCORE, f"The scale {scale} is not implemented."
    in_range = (features - low[:, None]) * factors[:, None]  # so that no square overflows
    means = low + spread * in_range.mean(axis=1)
    return np.stack([means, factors * _inverse(in_range.std(axis=1, ddof=1))])


def _factors_without(features: Floats, scale: Scale, sizes: Ints) -> Floats:
    """By (feature, fold), for rows that are in the order of their folds."""
    starts = np.cumsum(sizes) - sizes

    def of_the_others(combine: np.ufunc, values: Floats, neutral: float) -> Floats:
        own = combine.reduceat(values, starts, axis=1)
        own = np.pad(own, [(0, 0), (1, 1)], constant_values=neutral)
        before, after = combine.accumulate(own, axis=1), combine.accumulate(own[:, ::-1], axis=1)
        return np.asarray(combine(before[:, :-2], after[:, -3::-1]))

    highs = of_the_others(np.maximum, features, -np.inf)
    factors = _inverse(highs - of_the_others(np.minimum, features, np.inf))
    if scale is not Scale.ZSCORE:
        return factors * {Scale.RANGE: 1, Scale.SYMMETRIC: 2}[scale]
    unit = _inverse(np.ptp(features, axis=1, keepdims=True))
    centred = (features - np.median(features, axis=1, keepdims=True)) * unit
    counts, squares = sizes.sum() - sizes, of_the_others(np.add, centred**2, 0)
    deviations = np.maximum(squares - of_the_others(np.add, centred, 0) ** 2 / counts, 0)
    varies = factors > 0
    factors = varies * unit * _inverse(np.sqrt(deviations / np.maximum(counts - 1, 1)))
    # Where the other rows lie far from the median, or very close, the sums have lost their digits.
    unsure = varies & (deviations < np.maximum(squares * 1e-3, 1e-200))
    for fold in np.flatnonzero(unsure.any(axis=0)):
        own_rows = slice(starts[fold], starts[fold] + sizes[fold])
        factors[:, fold] = _fit(np.delete(features, own_rows, axis=1), scale)[1]
    return factors
