"""From neighbours to ballots, and from ballots to a winner."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import pairwise

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.engine.search import Neighbours
from knnpraat.engine.ties import TOLERANCE

FEW_CLASSES = 32


class Vote(StrEnum):
    INVERSE_SQUARED_DISTANCE = "inverse-squared-distance"
    INVERSE_DISTANCE = "inverse-distance"
    FLAT = "flat"


def closeness(distances: Floats, nearest: Floats, vote: Vote) -> Floats:
    """What a whole place is worth, relative to the nearest. If that is at 0, so are all voters."""
    worth = np.ones(distances.shape)
    if vote is not Vote.FLAT:
        np.divide(nearest, distances, out=worth, where=distances > 0)
    return worth * worth if vote is Vote.INVERSE_SQUARED_DISTANCE else worth


def ballots(found: Neighbours, k: int, vote: Vote) -> Floats:
    """The ballot of each single instance at each site."""
    shares = found.shares(k)
    return shares if vote is Vote.FLAT else shares * closeness(found.distances, found.nearest, vote)


def running_totals(
    found: Neighbours, k_max: int, columns: Ints, amounts: Floats, votes: Sequence[Vote]
) -> Iterator[Floats]:
    """For each vote, the weighted sums of the sites' amounts by (k, column, query), for every k.

    A place holds the mean of the tie that it lies in, so a running sum scores every k at once.
    """
    ties, width = int(found.ties[-1, -1]) + 1, int(columns.max()) + 1
    means = amounts / np.maximum(found.tied, 1)
    by_tie = np.bincount((columns * ties + found.ties).ravel(), means.ravel(), width * ties)
    holders = found.holders(k_max).T
    by_place = by_tie.take(found.ties.take(holders)[:, None, :] + ties * np.arange(width)[:, None])
    distances = found.distances.take(holders)
    for vote in votes:
        totals = by_place * closeness(distances, found.nearest.T, vote)[:, None, :]
        for before, place in pairwise(totals):  # several times as fast as `cumsum`
            place += before
        yield totals


class Election:
    """A block's neighbours with their labels, numbered in the order in which they sort."""

    def __init__(self, found: Neighbours, labels: Ints, classes: int) -> None:
        self._found, self._labels, self._classes = found, labels, classes
        # With very many classes, each query counts only those that it has met.
        few = classes <= max(FEW_CLASSES, labels.shape[1])
        self._columns = labels if few else _dense_ranks(labels)

    def tally(self, k: int, vote: Vote) -> Floats:
        """The votes by (query, class)."""
        return self._totals(self._labels, self._classes, k, vote).T

    def winners(self, k: int, vote: Vote) -> Ints:
        totals = self._totals(self._columns, int(self._columns.max()) + 1, k, vote)
        return self._decide(totals, self._precedence())

    def winners_for_every_k(self, k_max: int) -> Ints:
        """By (vote, k, query)."""
        precedence = self._precedence()
        counts = self._found.counts.astype(np.float64)
        totals = running_totals(self._found, k_max, self._columns, counts, list(Vote))
        return np.stack([self._decide(under_vote, precedence) for under_vote in totals])

    def _cells(self, columns: Ints) -> Ints:
        return (columns * len(columns) + np.arange(len(columns))[:, None]).ravel()

    def _totals(self, columns: Ints, width: int, k: int, vote: Vote) -> Floats:
        cast = (ballots(self._found, k, vote) * self._found.counts).ravel()
        totals = np.bincount(self._cells(columns), cast, width * len(columns))
        return totals.astype(np.float64, copy=False).reshape(width, -1)

    def _precedence(self) -> Ints:
        """Higher wins a tied vote: the class with the nearest instance, then the first label."""
        found = self._found
        ranks = (found.ties[-1, -1] + 1 - found.ties) * self._classes - self._labels
        ranks *= found.counts > 0
        precedence = np.zeros((int(self._columns.max()) + 1, len(ranks)), dtype=np.int64)
        np.maximum.at(precedence.ravel(), self._cells(self._columns), ranks.ravel())
        return precedence

    def _decide(self, totals: Floats, precedence: Ints) -> Ints:
        """The classes are along the last axis but one."""
        leading = totals >= totals.max(axis=-2, keepdims=True) * (1 - TOLERANCE)
        return np.asarray(-(leading * precedence).max(axis=-2) % self._classes)


def _dense_ranks(labels: Ints) -> Ints:
    order = np.argsort(labels, axis=1)
    ascending = np.take_along_axis(labels, order, axis=1)
    ranks = np.empty_like(labels)
    steps = np.diff(ascending, axis=1, prepend=ascending[:, :1]) != 0
    np.put_along_axis(ranks, order, np.cumsum(steps, axis=1), axis=1)
    return ranks
