"""Putting queries to instances. Classification and regression differ only in how votes add up."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from functools import partial
from typing import NamedTuple

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.engine.dataset import Dataset, Targets
from knnpraat.engine.distances.fitted import FittedDistance
from knnpraat.engine.parallel import Progress, unreported
from knnpraat.engine.predictor import Predictions
from knnpraat.engine.scores import Score
from knnpraat.engine.search.folds import FoldTally
from knnpraat.engine.search.index import Index, Queries
from knnpraat.engine.search.neighbours import Neighbours
from knnpraat.engine.vote import (
    FEW_CLASSES,
    Average,
    Election,
    Priors,
    Vote,
    VoteRule,
    ballots,
    require_k,
)


class Voter(NamedTuple):
    row: int
    distance: float
    share: float  # of a place
    ballot: float  # as a fraction of the whole vote


class Poll:
    """Instances, and the queries to answer from them.

    With `folds`, one for each instance, a query passes over the instances of its own fold. Without
    queries the instances themselves ask; other queries bring their own folds, or -1 for none.
    """

    def __init__(
        self,
        data: Dataset,
        distance: FittedDistance,
        rule: VoteRule,
        queries: Floats | None = None,
        folds: Ints | None = None,
        query_folds: Ints | None = None,
    ) -> None:
        self._data, self.rule = data, rule
        self._index = Index(data.features, distance, None if data.is_regression else data.targets)
        sites = self._index.sites
        tally = None if folds is None else FoldTally(sites.of_row, folds)
        features = data.features if queries is None else queries
        own_folds = folds if queries is None else query_folds
        self._queries = Queries(features, np.arange(len(features)), own_folds, tally)
        self._box = _BallotBox(data, sites.of_row, rule.priors, folds, own_folds, tally)
        largest_fold = 0 if folds is None else int(np.bincount(folds).max())
        self.voters = data.size - largest_fold
        # Left out one by one, the equal instances of a site all get the same answer.
        self._representatives = self._queries.rows
        if queries is None and largest_fold == 1 and not data.is_regression:
            self._representatives = sites.firsts[sites.of_row]

    def asking(self, queries: Floats) -> Poll:
        """Return a poll that puts other queries (rows, features) to the same index."""
        other = copy(self)
        other._queries = Queries.of(queries)
        other._representatives = other._queries.rows
        return other

    def narrowed(self, rows: Ints, weights: Floats | None = None) -> Poll:
        """Return a poll of only some of the queries, perhaps under further feature weights."""
        narrow, index = copy(self), self._index
        narrow._representatives = self._representatives[rows]
        if weights is not None:
            distance = index.distance.weighted(weights)
            narrow._index = Index(self._data.features, distance, sites=index.sites)
        return narrow

    def predict(self, shares: int = 0, progress: Progress = unreported) -> Predictions:
        """Answer the queries. `shares` is the number of columns of vote shares."""
        require_k(self.rule.k, self.voters)
        found = Predictions.empty(len(self._queries.features), self._data.targets, shares)
        count = partial(self._box.predict, self.rule, shares)
        queries, _ = self._to_search()
        for rows, part in self._index.search(queries, self.rule.k, count, progress=progress):
            found.put(rows, part)
        return Predictions(
            found.answers[self._representatives], found.shares[self._representatives]
        )

    def losses(
        self, ks: Ints, votes: Sequence[Vote], score: Score, rows: Ints, progress: Progress
    ) -> Floats:
        """Return the summed losses (votes, ks), from one search for these rows of the score.

        The values of k rise, and those beyond the number of voters are left out.
        """
        require_k(int(ks[0]), self.voters)
        ks = ks[ks <= self.voters]
        queries, repeats = self._to_search()
        scored = np.zeros(len(repeats), np.int64)
        scored[self._representatives] = rows
        count = partial(self._box.losses, ks, votes, score, scored, repeats)
        # Every place needs room, even where few sites fill all of them.
        k_max = int(ks[-1])
        places_per_site = -(-k_max // self._index.sites.number)
        footprint = 4 * min(self._box.classes, max(k_max, FEW_CLASSES)) * places_per_site
        blocks = self._index.search(queries, k_max, count, footprint=footprint, progress=progress)
        return sum((losses for _, losses in blocks), np.zeros((len(votes), len(ks))))

    def voters_of_each(self) -> list[list[Voter]]:
        """List for each query the instances that have a share in a place, nearest first."""
        require_k(self.rule.k, self.voters)
        queries, sites, (k, vote, _) = self._queries, self._index.sites, self.rule
        voters: list[list[Voter]] = [[] for _ in queries.rows]
        for rows, found in self._index.search(queries, k, _unreduced):
            shares, cast = found.shares(k), ballots(found, k, vote) * self._box.worth(found)
            cast /= np.sum(cast * found.counts, axis=1, keepdims=True)
            for at, place in np.argwhere(shares * found.counts).tolist():
                facts = (float(it[at, place]) for it in (found.distances, shares, cast))
                voter = Voter(0, *facts)
                members = self._box.beyond_fold(sites.members(found.sites[at, [place]]), rows[at])
                voters[rows[at]] += [voter._replace(row=row) for row in members.tolist()]
        return voters

    def _to_search(self) -> tuple[Queries, Ints]:
        """Return the queries that have to be searched, and how many rows each represents."""
        repeats = np.bincount(self._representatives, minlength=len(self._queries.features))
        return self._queries._replace(rows=np.flatnonzero(repeats)), repeats


def _unreduced(found: Neighbours) -> Neighbours:
    return found


class _BallotBox:
    """Counts the votes of a block of neighbours."""

    def __init__(
        self,
        data: Dataset,
        site_of_row: Ints,
        priors: Priors,
        folds: Ints | None,
        query_folds: Ints | None,
        tally: FoldTally | None,
    ) -> None:
        self._folds, self._query_folds, self._tally = folds, query_folds, tally
        self._is_regression, self._class_sizes = data.is_regression, None
        if self._is_regression:
            self.classes = 4  # as many numbers as a mean takes to work out
            self._at_sites: Targets = np.bincount(site_of_row, data.targets)
            self._own_sums = tally.totals(data.targets) if tally else None
            return
        self.classes = int(data.targets.max()) + 1
        self._at_sites = np.empty(site_of_row.max() + 1, np.int64)
        self._at_sites[site_of_row] = data.targets
        if priors is Priors.EQUAL:
            self._class_sizes = np.bincount(data.targets)
            self._class_tally = None if folds is None else FoldTally(data.targets, folds)

    def predict(self, rule: VoteRule, classes: int, found: Neighbours) -> Predictions:
        count = self._count(found)
        answers = count.answers(rule.k, rule.vote)
        if classes and isinstance(count, Election):
            shares = count.shares if classes > 1 else count.winning_share
            return Predictions(answers, shares(rule.k, rule.vote))
        return Predictions(answers, np.empty((len(answers), 0)))

    def losses(
        self,
        ks: Ints,
        votes: Sequence[Vote],
        score: Score,
        scored: Ints,
        repeats: Ints,
        found: Neighbours,
    ) -> Floats:
        answers = self._count(found).answers_for_each(ks, votes)
        return np.asarray(score.losses(answers, scored[found.queries]) @ repeats[found.queries])

    def worth(self, found: Neighbours) -> Floats | float:
        """Return what an instance at each site counts for: 1, or 1 over its class's size."""
        if self._class_sizes is None:
            return 1.0
        labels = self._at_sites.take(found.sites)
        sizes = self._class_sizes.take(labels)
        if (tally := self._class_tally) and self._query_folds is not None:
            sizes -= tally.own(tally.counts, self._query_folds[found.queries], labels)
        return np.asarray(1 / np.maximum(sizes, 1))

    def beyond_fold(self, instances: Ints, query: int) -> Ints:
        if self._folds is None or self._query_folds is None:
            return instances
        return np.asarray(instances[self._folds[instances] != self._query_folds[query]])

    def _count(self, found: Neighbours) -> Election | Average:
        at_sites = self._at_sites.take(found.sites)
        if not self._is_regression:
            power = np.asarray(found.counts * self.worth(found))
            return Election(found, at_sites, power, self.classes)
        if self._tally and self._own_sums is not None and self._query_folds is not None:
            at_sites -= self._tally.own(
                self._own_sums, self._query_folds[found.queries], found.sites
            )
        return Average(found, at_sites)
