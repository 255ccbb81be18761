"""Feature weights by a greedy local search, with the classifier's own accuracy as the guide."""

from __future__ import annotations

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.engine.selection import shrinking_radii
from knnpraat.engine.work import Progress

_START = 0.5


class Optimization(StrEnum):
    CO_OPTIMIZATION = "co-optimization"
    SINGLE_FEATURE = "single-feature"


class Search(NamedTuple):
    rate: float
    seeds: int
    stop_at: float
    optimization: Optimization
    seed: int


def search_weights(
    accuracy: Callable[[Floats], float], features: int, search: Search, progress: Progress
) -> Floats:
    """`accuracy` gives the fraction of right answers under some weights."""
    together = search.optimization is Optimization.CO_OPTIMIZATION
    turns = [slice(None)] if together else [slice(one, one + 1) for one in range(features)]
    moves = [(radius, turn) for radius in shrinking_radii(_START, search.rate) for turn in turns]
    random = np.random.RandomState(search.seed)
    pivot = np.full(features, _START)
    best = accuracy(pivot)
    for move, (radius, varied) in enumerate(moves):
        if best >= search.stop_at:
            break
        low, high = np.maximum(pivot[varied] - radius, 0), np.minimum(pivot[varied] + radius, 1)
        candidates = np.tile(pivot, (search.seeds, 1))
        candidates[:, varied] = random.uniform(low, high, (search.seeds, len(low)))
        for number, candidate in enumerate(candidates, 1):
            if (score := accuracy(candidate)) > best:
                pivot, best = candidate, score
            progress((move + number / search.seeds) / len(moves))
    return pivot
