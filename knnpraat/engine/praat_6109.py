"""The arithmetic of Praat 6.1.09, slips included, to get published numbers back.

All queries go through the instances in step, each in its own order.
"""

from __future__ import annotations

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.engine.parallel import Progress
from knnpraat.engine.resampling import FOLDS, Rules
from knnpraat.engine.trial import Trial
from knnpraat.engine.vote import Vote

_LEAST_DISTANCE = 1e-22


def _folds(rows: int) -> list[Ints]:
    """Runs of a tenth, rounded down, until the rows are used up: often more than ten."""
    return np.split(np.arange(rows), range(rows // FOLDS, rows, rows // FOLDS))


def _visited(trial: Trial, asking: Ints, turn: int) -> Ints:
    """The instance that each query visits at a turn; past the last one when it has none left."""
    count = len(trial.points)
    if trial.queries is None:
        return (asking + 1 + turn) % count
    if trial.held_out is not None:
        return np.full(len(asking), (trial.held_out[0] + turn) % count)
    # Query i skips instance i, though the two have nothing to do with each other.
    return turn + (turn >= asking).astype(np.int64)


def _slots(trial: Trial, k: int, progress: Progress) -> tuple[Ints, Floats]:
    """The labels and distances in each query's k slots, unsorted. An empty slot is at infinity."""
    space = trial.space
    queries = space.active(trial.points if trial.queries is None else trial.queries).T
    features = np.ascontiguousarray(space.active(trial.points).T)
    asking = np.arange(trial.size)
    labels = np.zeros((trial.size, k), dtype=np.int64)
    distances = np.full((trial.size, k), np.inf)
    farthest = np.zeros(trial.size, dtype=np.int64)
    for turn in range(trial.voters):
        visited = _visited(trial, asking, turn)
        squares = np.where(visited < len(trial.points), 0.0, np.inf)
        for asked, feature, weight in zip(queries, features, space.factors, strict=True):
            squares += (weight * (asked - feature.take(visited, mode="clip"))) ** 2
        distance = np.sqrt(squares)
        rows = np.flatnonzero(distance < distances[asking, farthest])
        labels[rows, farthest[rows]] = trial.targets[visited[rows]]
        distances[rows, farthest[rows]] = distance[rows]
        farthest[rows] = distances[rows].argmax(axis=1)
        progress(turn / trial.voters)
    return labels, distances


def _winner(labels: list[int], distances: list[float], vote: Vote) -> int:
    counts: dict[int, int] = {}
    means: dict[int, float] = {}
    for label, distance in zip(labels, distances, strict=True):
        if distance == np.inf:
            continue
        if label in means:
            # A running mean would divide by the class's count; this is the number of classes.
            means[label] += (distance - means[label]) / (len(means) + 1)
        else:
            means[label] = distance
        counts[label] = counts.get(label, 0) + 1

    def score(label: int) -> float:
        if vote is Vote.FLAT:
            return counts[label]
        mean = means[label] if vote is Vote.INVERSE_DISTANCE else means[label] * means[label]
        return counts[label] * (1 / max(mean, _LEAST_DISTANCE))

    return max(counts, key=score, default=0)


def _classify(trial: Trial, k: int, vote: Vote, progress: Progress) -> Ints:
    labels, distances = _slots(trial, k, progress)
    slots = zip(labels.tolist(), distances.tolist(), strict=True)
    return np.array([_winner(*slot, vote) for slot in slots], dtype=np.int64)


def _vote_shares(trial: Trial, k: int, vote: Vote, classes: int, progress: Progress) -> Floats:
    """Under a flat vote: what Praat gave under the others cannot be repeated."""
    labels, distances = _slots(trial, k, progress)
    counts = np.zeros((trial.size, classes))
    np.add.at(counts, (np.arange(trial.size)[:, None], labels), np.isfinite(distances))
    return counts / k


PRAAT_RULES = Rules(_folds, _classify, _vote_shares, remembers_pruning=False)
