"""Answering a trial with classes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from copy import copy
from typing import NamedTuple, TypeVar

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.engine.parallel import Progress, unreported
from knnpraat.engine.search import Index, Neighbours
from knnpraat.engine.trial import Trial
from knnpraat.engine.vote import FEW_CLASSES, Election, Vote, ballots

Result = TypeVar("Result")


class Electorate:
    """A trial's instances, indexed and ready to vote on its queries."""

    def __init__(self, trial: Trial) -> None:
        self._trial = trial
        self.queries = trial.queries
        self.own_sites: Ints | None = None
        self.index = Index(trial.points, trial.space, trial.targets)
        self.labels: Ints = self.index.sites.one_each(trial.targets)
        self.classes = int(self.labels.max()) + 1

    def narrowed(self, asking: Ints, weights: Floats) -> Electorate:
        """For only some of the queries, and under weights, without merging the rows again."""
        trial, narrow = self._trial, copy(self)
        narrow.index = self.index.reweighted(weights)
        narrow.queries = (trial.points if trial.queries is None else trial.queries)[asking]
        if trial.queries is None:
            narrow.own_sites = self.index.sites.of_row[asking]
        return narrow

    def poll(
        self,
        k: int,
        count: Callable[[Election, Ints], Result],
        progress: Progress,
        footprint: int = 1,
    ) -> Iterator[tuple[Ints, Result]]:
        def digest(found: Neighbours) -> Result:
            return count(Election(found, self.labels[found.sites], self.classes), found.queries)

        return self.index.search(
            self.queries,
            k,
            digest,
            own_sites=self.own_sites,
            footprint=footprint,
            progress=progress,
        )

    def winners(self, k: int, vote: Vote, progress: Progress = unreported) -> Ints:
        answers = np.empty(len(self.labels if self.queries is None else self.queries), np.int64)
        for asked, winners in self.poll(k, lambda it, _: it.winners(k, vote), progress):
            answers[asked] = winners
        # Left out in turn, the equal instances of a site all get the same answer.
        return answers[self.index.sites.of_row] if self.queries is None else answers


def classify(trial: Trial, k: int, vote: Vote, progress: Progress = unreported) -> Ints:
    return Electorate(trial).winners(k, vote, progress)


def vote_shares(
    trial: Trial, k: int, vote: Vote, classes: int, progress: Progress = unreported
) -> Floats:
    """Each class's share of each query's vote."""
    electorate = Electorate(trial)
    electorate.classes = classes
    shares = np.empty((trial.size, classes))
    for asked, tally in electorate.poll(k, lambda it, _: it.tally(k, vote), progress):
        shares[asked] = tally / tally.sum(axis=1, keepdims=True)
    return shares


def correct_for_every_k(trial: Trial, truth: Ints, k_max: int, progress: Progress) -> Ints:
    """The number of right answers by (vote, k), from one search."""
    electorate = Electorate(trial)
    repeats = np.ones(len(truth), dtype=np.int64)
    if trial.queries is None:
        truth, repeats = electorate.labels, electorate.index.counts

    def count(election: Election, asked: Ints) -> Ints:
        right = election.winners_for_every_k(k_max) == truth[asked]
        return np.asarray(right @ repeats[asked])

    # Every place needs room, even where few sites fill all of them.
    places_per_site = -(-k_max // len(electorate.labels))
    footprint = 4 * min(electorate.classes, max(k_max, FEW_CLASSES)) * places_per_site
    blocks = electorate.poll(k_max, count, progress, footprint)
    return sum((counts for _, counts in blocks), np.zeros((len(Vote), k_max), dtype=np.int64))


class Voter(NamedTuple):
    row: int
    distance: float
    share: float  # of a place
    ballot: float  # as a fraction of the whole vote


def voters(trial: Trial, k: int, vote: Vote) -> list[list[Voter]]:
    """For each query, every instance that has a share in a place, nearest first."""
    index = Index(trial.points, trial.space)

    def digest(found: Neighbours) -> list[list[Voter]]:
        shares, cast = found.shares(k), ballots(found, k, vote)
        cast = cast / np.sum(cast * found.counts, axis=1, keepdims=True)
        return [
            [
                Voter(row, *map(float, (found.distances[at, i], shares[at, i], cast[at, i])))
                for i in np.flatnonzero(shares[at])
                for row in index.sites.members(found.sites[at, [i]]).tolist()
            ]
            for at in range(len(shares))
        ]

    by_query: dict[int, list[Voter]] = {}
    for asked, lists in index.search(trial.queries, k, digest):
        by_query.update(zip(asked.tolist(), lists, strict=True))
    return [by_query[query] for query in range(trial.size)]
