"""Feature weights by a greedy local search, with the classifier's own accuracy as the guide."""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.engine.classification import Electorate
from knnpraat.engine.parallel import Progress
from knnpraat.engine.selection import shrinking_radii
from knnpraat.engine.trial import Trial
from knnpraat.engine.vote import Vote

_START = 0.5
_FADING = 0.9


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
    """Finds the wrong answers in some trials, each with its truth, under any weights."""

    def __init__(self, exams: Iterable[tuple[Trial, Ints]], k: int, vote: Vote) -> None:
        self._exams = [(Electorate(trial), truth) for trial, truth in exams]
        self._k, self._vote = k, vote
        self._ends = np.cumsum([len(truth) for _, truth in self._exams]).tolist()
        self.total: int = self._ends[-1]

    def mistakes(self, weights: Floats, asking: Ints | None = None) -> Ints:
        """Which of these queries get a wrong answer. They are numbered through all trials."""
        asking = np.arange(self.total) if asking is None else asking
        wrong = []
        for (electorate, truth), end in zip(self._exams, self._ends, strict=True):
            start = end - len(truth)
            rows = asking[(start <= asking) & (asking < end)] - start
            answers = electorate.narrowed(rows, weights).winners(self._k, self._vote)
            wrong.append(start + rows[answers != truth[rows]])
        return np.concatenate(wrong)


def search_weights(judge: Judge, features: int, search: Search, progress: Progress) -> Floats:
    together = search.optimization is Optimization.CO_OPTIMIZATION
    turns = [slice(None)] if together else [slice(one, one + 1) for one in range(features)]
    moves = [(radius, turn) for radius in shrinking_radii(_START, search.rate) for turn in turns]
    random = np.random.RandomState(search.seed)
    pivot = np.full(features, _START)
    # How often each query has lately been answered wrong. It saves time, and decides nothing.
    difficulty = np.zeros(judge.total)
    difficulty[judge.mistakes(pivot)] = 1
    fewest = int(difficulty.sum())
    for move, (radius, varied) in enumerate(moves):
        if (judge.total - fewest) / judge.total >= search.stop_at:
            break
        low, high = np.maximum(pivot[varied] - radius, 0), np.minimum(pivot[varied] + radius, 1)
        candidates = np.tile(pivot, (search.seeds, 1))
        candidates[:, varied] = random.uniform(low, high, (search.seeds, len(low)))
        for number, candidate in enumerate(candidates, 1):
            errors = _errors_up_to(fewest, judge, candidate, difficulty)
            if errors < fewest:
                pivot, fewest = candidate, errors
            progress((move + number / search.seeds) / len(moves))
    return pivot


def _errors_up_to(limit: int, judge: Judge, weights: Floats, difficulty: Floats) -> int:
    """Exact below the limit. The hard queries go first, as they alone sink most candidates."""
    hardest_first = np.argsort(-difficulty)
    errors = 0
    for asking in (hardest_first[: 2 * limit], hardest_first[2 * limit :]):
        if errors < limit:
            wrong = judge.mistakes(weights, asking)
            difficulty[asking] *= _FADING
            difficulty[wrong] += 1
            errors += len(wrong)
    return errors
