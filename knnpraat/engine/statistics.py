"""How sure a score is. Rows come in units, such as speakers, and only the units are independent.

Each variance is multiplied by an `inflation`: 1 for a test set, and more for held-out rows.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from knnpraat.arrays import Bools, Floats, Ints
from knnpraat.engine.dataset import Targets, renumbered
from knnpraat.engine.search.ties import tied_ranks

CONFIDENCE = 0.95
# From simulations, in which it gives studies of 10 and of 30 speakers their nominal coverage.
_DEPLETION = 8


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

    @classmethod
    def of(cls, values: Floats, units: Ints, inflation: float) -> _Mean | None:
        """By the units' summed residuals."""
        mean = float(values.mean())
        residuals = np.bincount(renumbered(units), values - mean) / len(values)
        if (count := len(residuals)) < 2:
            return None
        variance = float(residuals @ residuals) * count / (count - 1)
        return cls(mean, variance * inflation, count - 1)

    @property
    def quantile(self) -> float:
        from scipy.special import stdtrit

        return float(stdtrit(self.freedom, (1 + CONFIDENCE) / 2))


def held_out_inflation(truth: Targets, units: Ints, folds: int) -> float:
    """The folds share their training rows, which Nadeau and Bengio (2003) allow for.

    Where each unit has one label, holding it out also leaves its own class short. That error falls
    with the number of units in a class.
    """
    inflation, count = 1 + folds / (folds - 1), len(np.unique(units))
    if count < len(units) and _is_constant(truth, within=units):
        classes = 2 if truth.dtype.kind == "f" else len(np.unique(truth))
        inflation += _DEPLETION * classes / count
    return inflation


def proportion_interval(right: Bools, units: Ints, inflation: float) -> Interval | None:
    """Wilson's, for the number of independent rows that would vary as much as these do."""
    if not (mean := _Mean.of(right.astype(np.float64), units, inflation)):
        return None
    share, size = mean.value, len(right) / inflation
    if mean.variance > 0:
        size = min(size, share * (1 - share) / mean.variance)
    pull = mean.quantile**2 / size
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = ((share + pull / 2 + side * reach) / (1 + pull) for side in (-1, 1))
    return Interval(min(max(low, 0), share), max(min(high, 1), share))


def rmse_interval(squares: Floats, units: Ints, inflation: float) -> Interval | None:
    """Symmetric in the logarithm. None where all units err alike, which says nothing of others."""
    largest = squares.max()
    mean = _Mean.of(squares / largest, units, inflation) if largest else None
    if not mean or mean.variance < 1e-24:
        return None
    rmse = math.sqrt(mean.value * largest)
    factor = math.exp(mean.quantile * math.sqrt(mean.variance) / mean.value / 2)
    return Interval(rmse / factor, rmse * factor)


def paired_difference(
    gains: Floats, units: Ints, inflation: float, one_row: float
) -> Difference | None:
    """A t-test of each row's gain. It is never surer than if one row had gained `one_row`."""
    from scipy.special import stdtr

    if not (mean := _Mean.of(gains, units, inflation)):
        return None
    error = math.sqrt(max(mean.variance, inflation * (one_row / len(gains)) ** 2))
    reach = mean.quantile * error
    p_value = float(2 * stdtr(mean.freedom, -abs(mean.value) / error))
    return Difference(mean.value, Interval(mean.value - reach, mean.value + reach), p_value)


def holm_adjusted(p_values: Floats) -> Floats:
    """So that the chance of any false finding among them all is that of a single test."""
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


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
