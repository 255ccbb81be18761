"""The neighbour search. All algorithms get their neighbours here, so ties are settled once."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from copy import copy
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from knnpraat.arrays import Bools, Floats, Ints
from knnpraat.engine import candidates
from knnpraat.engine.parallel import Progress, in_parallel, unreported
from knnpraat.engine.space import Embedding, Space
from knnpraat.engine.ties import TOLERANCE, merge_equal, opens_tie

Result = TypeVar("Result")

# A block of queries holds about this many numbers at a time, and this many queries at most.
BLOCK_CELLS = 1_000_000
BLOCK_QUERIES = 2048
_WIDENING = 3


class Neighbours(NamedTuple):
    """For some queries, a row each: the nearest sites in order, through the tie at place k."""

    queries: Ints
    sites: Ints
    counts: Ints  # the instances at each site, the query itself aside
    distances: Floats  # tied sites have the very same
    ties: Ints  # a number that tied sites share, rising through the block
    before: Ints  # the instances that are nearer than the site's tie
    tied: Ints  # the instances in that tie

    @property
    def nearest(self) -> Floats:
        """The distance to each query's nearest instance, as a column."""
        second = self.distances[:, 1:2] if self.distances.shape[1] > 1 else self.distances
        return np.where(self.counts[:, :1] > 0, self.distances[:, :1], second)

    def shares(self, k: int) -> Floats:
        """How much of a place each instance at a site gets: ties share what is left."""
        return np.asarray(np.clip((k - self.before) / np.maximum(self.tied, 1), 0, 1))

    def holders(self, k: int) -> Ints:
        """For each of the k places a site that holds it, as an index into the flattened block."""
        filled = np.minimum(np.cumsum(self.counts, axis=1), k)
        places = np.diff(filled, axis=1, prepend=0).ravel()
        return np.repeat(np.arange(len(places)), places).reshape(-1, k)


class Index:
    """Points to search in. Equal ones are merged into a site; with labels, only within a class."""

    def __init__(
        self,
        points: Floats,
        space: Space,
        labels: Ints | None = None,
        counted: Bools | None = None,
    ) -> None:
        """Rows that are not `counted` are found like the others, but take no place."""
        self.space = space
        points = space.active(points)
        self.sites = merge_equal(points, labels)
        self.points = self.sites.one_each(points)
        self.counts = self.sites.sizes
        if counted is not None:
            self.counts = np.bincount(self.sites.of_row[counted], minlength=len(self.points))
        self._embedding = Embedding(space, self.points)

    def reweighted(self, weights: Floats) -> Index:
        other = copy(self)
        other.space = self.space.reweighted(weights)
        other._embedding = copy(self._embedding)
        other._embedding.space = other.space
        return other

    def search(
        self,
        queries: Floats | None,
        k: int,
        digest: Callable[[Neighbours], Result],
        *,
        own_sites: Ints | None = None,
        footprint: int = 1,
        progress: Progress = unreported,
    ) -> Iterator[tuple[Ints, Result]]:
        """Find k places for each query, and yield blocks of queries with their digested result.

        A query with an own site is one of the instances there, and is left out. Without queries,
        the sites themselves ask. `footprint` is the numbers that the digest needs per neighbour.
        """
        asking = self.points if queries is None else self.space.active(queries)
        if len(asking) == 0:
            return
        finder = candidates.best_finder(
            self._embedding(self.points), self.space.manhattan, self.points.shape[1], len(asking)
        )
        pending = np.arange(len(asking))
        if queries is None:
            own_sites = pending
            pending = finder.order if isinstance(finder, candidates.Tree) else pending
        # One more for the query itself, and one to show the gap after the last place.
        width = first_width = k + 1 + (own_sites is not None)
        while len(pending):
            width = min(width, len(self.points))
            cells = finder.footprint + width * (self.points.shape[1] + footprint + 8)
            size = min(max(BLOCK_CELLS // cells, 1), BLOCK_QUERIES)
            attempt = partial(
                self._attempt, finder, asking, own_sites, k, width, width > first_width, digest
            )
            blocks = [pending[start : start + size] for start in range(0, len(pending), size)]
            waiting, unsettled = len(pending), []
            for settled, result, rest in in_parallel(attempt, blocks):
                unsettled.append(rest)
                waiting -= len(settled)
                progress(1 - waiting / len(asking))
                if result is not None:
                    yield settled, result
            pending = np.concatenate(unsettled)
            width *= _WIDENING

    def _attempt(
        self,
        finder: candidates.Finder,
        asking: Floats,
        own_sites: Ints | None,
        k: int,
        width: int,
        retry: bool,
        digest: Callable[[Neighbours], Result],
        block: Ints,
    ) -> tuple[Ints, Result | None, Ints]:
        """The queries for which `width` sites are enough, their result, and the other queries."""
        queries = asking.take(block, axis=0)
        sites, floors = self._shortlist(finder, queries, width, retry)
        distances = self.space.distances(queries, self.points, sites)
        _sort_rows(distances, sites)
        counts = self.counts.take(sites)
        if own_sites is not None:
            counts -= sites == own_sites[block, None]
        found = _tie_up(block, sites, counts, distances)
        if width == len(self.points):
            return block, digest(found), block[:0]
        last = np.count_nonzero(found.before < k, axis=1) - 1
        rows = np.arange(len(block))
        enough = found.before[rows, last] + found.tied[rows, last] >= k
        settled = enough & (floors * (1 - 2 * TOLERANCE) > distances[rows, last])
        if not settled.all():
            found = Neighbours(*(array.compress(settled, axis=0) for array in found))
        return found.queries, digest(found) if settled.any() else None, block[~settled]

    def _shortlist(
        self, finder: candidates.Finder, queries: Floats, width: int, retry: bool
    ) -> tuple[Ints, Floats]:
        coordinates = self._embedding(queries)
        if width == len(self.points):
            return np.tile(np.arange(width), (len(queries), 1)), np.full(len(queries), np.inf)
        sites, floors = finder.shortlist(coordinates, width, retry)
        return sites, floors - self._embedding.slack(queries, coordinates)


def _sort_rows(distances: Floats, sites: Ints) -> None:
    """In place. A tree's shortlists are in order already, but for rounding."""
    descents = distances[:, 1:] < distances[:, :-1]
    if not descents.any():
        return
    rows = np.flatnonzero(descents.any(axis=1))
    order = np.argsort(distances[rows], axis=1)
    distances[rows] = distances[rows[:, None], order]
    sites[rows] = sites[rows[:, None], order]


def _tie_up(queries: Ints, sites: Ints, counts: Ints, distances: Floats) -> Neighbours:
    opens = opens_tie(distances)
    starts = np.flatnonzero(opens)
    ties = np.cumsum(opens).reshape(opens.shape) - 1
    running = np.concatenate([[0], np.cumsum(counts)])
    first = starts.take(ties)
    before = running.take(first)
    tied = running.take(np.append(starts[1:], counts.size).take(ties)) - before
    levelled = distances.take(first)
    return Neighbours(queries, sites, counts, levelled, ties, before - before[:, :1], tied)
