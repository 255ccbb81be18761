"""How sure a score is. Rows come in units, such as speakers, and only the units are independent.

`folds` is the number of folds that the rows were held out in, or 0 for a test set.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from knnpraat.arrays import Bools, Floats, Ints
from knnpraat.engine.dataset import Targets, renumbered
from knnpraat.engine.search.ties import tied_ranks

CONFIDENCE = 0.95


class Interval(NamedTuple):
    low: float
    high: float


class Difference(NamedTuple):
    mean: float
    interval: Interval
    p_value: float


class _Mean(NamedTuple):
    value: float
    variance: float
    freedom: int
    # Held-out units share their training rows, which widens the variance by this factor.
    sharing: float

    @classmethod
    def of(cls, values: Floats, units: Ints, folds: int) -> _Mean | None:
        """By the units' summed residuals, corrected as Nadeau and Bengio (2003) do."""
        mean = float(values.mean())
        residuals = np.bincount(renumbered(units), values - mean) / len(values)
        if (count := len(residuals)) < 2:
            return None
        sharing = 1 + folds / (folds - 1) if folds > 1 else 1
        variance = float(residuals @ residuals) * count / (count - 1)
        return cls(mean, variance * sharing, count - 1, sharing)

    @property
    def quantile(self) -> float:
        from scipy.special import stdtrit

        return float(stdtrit(self.freedom, (1 + CONFIDENCE) / 2))


def proportion_interval(right: Bools, units: Ints, folds: int) -> Interval | None:
    """Wilson's, for the number of independent rows that would vary as much as these do."""
    if not (mean := _Mean.of(right.astype(np.float64), units, folds)):
        return None
    share, size = mean.value, len(right) / mean.sharing
    if mean.variance > 0:
        size = min(size, share * (1 - share) / mean.variance)
    pull = mean.quantile**2 / size
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = ((share + pull / 2 + side * reach) / (1 + pull) for side in (-1, 1))
    return Interval(min(max(low, 0), share), max(min(high, 1), share))


def rmse_interval(squares: Floats, units: Ints, folds: int) -> Interval | None:
    """Symmetric in the logarithm. None where all units err alike, which says nothing of others."""
    largest = squares.max()
    mean = _Mean.of(squares / largest, units, folds) if largest else None
    if not mean or mean.variance < 1e-24:
        return None
    rmse = math.sqrt(mean.value * largest)
    factor = math.exp(mean.quantile * math.sqrt(mean.variance) / mean.value / 2)
    return Interval(rmse / factor, rmse * factor)


def paired_difference(gains: Floats, units: Ints, folds: int, one_row: float) -> Difference | None:
    """A t-test of each row's gain. It is never surer than if one row had gained `one_row`."""
    from scipy.special import stdtr

    if not (mean := _Mean.of(gains, units, folds)):
        return None
    error = math.sqrt(max(mean.variance, mean.sharing * (one_row / len(gains)) ** 2))
    reach = mean.quantile * error
    p_value = float(2 * stdtr(mean.freedom, -abs(mean.value) / error))
    return Difference(mean.value, Interval(mean.value - reach, mean.value + reach), p_value)


def area_under_curve(shares: Floats, positive: Bools) -> float:
    """The chance that a positive row has a larger share than a negative one; a tie counts half."""
    ranks = tied_ranks(shares)
    negatives = np.bincount(ranks, ~positive)
    beaten = np.cumsum(negatives) - negatives / 2
    return float(beaten[ranks[positive]].mean() / negatives.sum())


class Shuffler:
    """Shuffles labels as far as the design of a study lets them be exchanged.

    Where a grouping, such as the speakers, has one label per group, whole groups exchange theirs.
    Where labels vary within its groups, they stay within them.
    """

    def __init__(self, targets: Targets, groupings: list[Ints], seed: int) -> None:
        self._random = np.random.RandomState(seed)
        constant = [_is_constant(targets, within=it) for it in groupings]
        whole = groupings[constant.index(True)] if any(constant) else np.arange(len(targets))
        _, firsts, self._block_of_row = np.unique(whole, return_index=True, return_inverse=True)
        varying = (it for it, fixed in zip(groupings, constant, strict=True) if not fixed)
        strata = next((it for it in varying if _is_constant(it, within=whole)), whole * 0)
        self._labels, self._strata = targets[firsts], strata[firsts]
        self._order = np.argsort(self._strata, kind="stable")

    def shuffled(self) -> Targets:
        labels = np.empty_like(self._labels)
        labels[self._order] = self._labels[
            np.lexsort((self._random.rand(len(labels)), self._strata))
        ]
        return labels[self._block_of_row]


def _is_constant(values: Targets, within: Ints) -> bool:
    _, firsts, blocks = np.unique(within, return_index=True, return_inverse=True)
    return bool(np.all(values == values[firsts][blocks]))
