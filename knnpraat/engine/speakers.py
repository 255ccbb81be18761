"""Speaker normalization. Missing values stay missing, and count in no mean."""

from __future__ import annotations

import numpy as np

from knnpraat.arrays import Bools, Floats, Ints


def bark(hertz: Floats) -> Floats:
    return np.asarray(7 * np.arcsinh(hertz / 650))


def lobanov(values: Floats, groups: Ints) -> Floats:
    """Each feature's z-score within the group."""
    deviations = values - _means(values, groups)[groups]
    largest = np.zeros((groups.max() + 1, values.shape[1]))
    np.fmax.at(largest, groups, np.abs(deviations))
    deviations = np.ldexp(deviations, -np.frexp(largest)[1][groups])  # so no square vanishes
    return np.asarray(deviations / np.sqrt(_means(deviations**2, groups, lost=1))[groups])


def nearey(values: Floats, groups: Ints) -> Floats:
    """The log, less the group's mean log. Each feature counts alike, however many gaps it has."""
    logs = np.log(values)
    by_feature = _means(logs, groups)
    overall = np.nansum(by_feature, axis=1) / np.maximum(np.sum(~np.isnan(by_feature), axis=1), 1)
    return np.asarray(logs - overall[groups, None])


def lacks_spread(values: Floats, groups: Ints) -> Bools:
    """By (group, feature): where there are values, but all are the same."""
    low = np.full((groups.max() + 1, values.shape[1]), np.nan)
    high = low.copy()
    np.fmin.at(low, groups, values)
    np.fmax.at(high, groups, values)
    return np.asarray(low == high)


def _means(values: Floats, groups: Ints, lost: int = 0) -> Floats:
    """By (group, feature), with `lost` degrees of freedom."""
    sums = np.zeros((groups.max() + 1, values.shape[1]))
    counts = sums - lost
    np.add.at(sums, groups, np.nan_to_num(values))
    np.add.at(counts, groups, ~np.isnan(values))
    return np.asarray(sums / np.where(counts > 0, counts, np.nan))
