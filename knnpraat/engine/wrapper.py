"""Feature weights by a greedy local search, with the classifier's own accuracy as the guide."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import NamedTuple, TypeAlias

import numpy as np

from knnpraat.arrays import Bools, Floats, Ints
from knnpraat.engine.classification import classify_some
from knnpraat.engine.selection import shrinking_radii
from knnpraat.engine.trial import Trial
from knnpraat.engine.vote import Vote
from knnpraat.engine.work import Progress

_START = 0.5

Exams: TypeAlias = Callable[[Floats], Iterable[tuple[Trial, Ints]]]


class Optimization(StrEnum):
    CO_OPTIMIZATION = "co-optimization"
    SINGLE_FEATURE = "single-feature"


class Search(NamedTuple):
    rate: float
    seeds: int
    stop_at: float
    optimization: Optimization
    seed: int


class Judge:
    """Counts wrong answers under any weights. `exams` gives the trials, each with its truth."""

    def __init__(self, exams: Exams, k: int, vote: Vote) -> None:
        self._exams, self._k, self._vote = exams, k, vote
        # By exam, the queries that some weights have got wrong.
        self._hard: dict[int, Bools] = {}

    @property
    def total(self) -> int:
        return sum(map(len, self._hard.values()))

    def errors(self, weights: Floats, limit: float = np.inf) -> int:
        """Exact below the limit. Hard queries go first, as they alone sink most candidates."""
        errors = 0
        for asked_before in (True, False):
            for number, (trial, truth) in enumerate(self._exams(weights)):
                hard = self._hard.setdefault(number, np.zeros(len(truth), dtype=bool))
                asking = np.flatnonzero(hard == asked_before)
                wrong = asking[classify_some(trial, self._k, self._vote, asking) != truth[asking]]
                hard[wrong] = True
                errors += len(wrong)
                if errors >= limit:
                    return errors
        return errors


def search_weights(judge: Judge, features: int, search: Search, progress: Progress) -> Floats:
    together = search.optimization is Optimization.CO_OPTIMIZATION
    turns = [slice(None)] if together else [slice(one, one + 1) for one in range(features)]
    moves = [(radius, turn) for radius in shrinking_radii(_START, search.rate) for turn in turns]
    random = np.random.RandomState(search.seed)
    pivot = np.full(features, _START)
    fewest = judge.errors(pivot)
    for move, (radius, varied) in enumerate(moves):
        if (judge.total - fewest) / judge.total >= search.stop_at:
            break
        low, high = np.maximum(pivot[varied] - radius, 0), np.minimum(pivot[varied] + radius, 1)
        candidates = np.tile(pivot, (search.seeds, 1))
        candidates[:, varied] = random.uniform(low, high, (search.seeds, len(low)))
        for number, candidate in enumerate(candidates, 1):
            if (errors := judge.errors(candidate, limit=fewest)) < fewest:
                pivot, fewest = candidate, errors
            progress((move + number / search.seeds) / len(moves))
    return pivot
