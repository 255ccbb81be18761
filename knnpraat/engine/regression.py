"""Answering a trial with numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.engine.parallel import Progress, unreported
from knnpraat.engine.search import Index, Neighbours
from knnpraat.engine.trial import Trial
from knnpraat.engine.vote import Vote, ballots, running_totals

Result = TypeVar("Result")


def predict(trial: Trial, k: int, vote: Vote, progress: Progress = unreported) -> Floats:
    def mean(found: Neighbours, sums: Floats) -> Floats:
        cast = ballots(found, k, vote)
        return np.asarray(np.sum(cast * sums, axis=1) / np.sum(cast * found.counts, axis=1))

    predictions = np.empty(trial.size)
    for asked, means in _survey(trial, k, mean, progress):
        predictions[asked] = means
    return predictions


def squared_errors_for_every_k(
    trial: Trial, truth: Floats, k_max: int, progress: Progress
) -> Floats:
    """The sum of the squared errors by (vote, k), from one search."""

    def errors(found: Neighbours, sums: Floats) -> Floats:
        columns = np.arange(2)[:, None, None]
        amounts = np.stack([sums, found.counts])
        totals = running_totals(found, k_max, columns, amounts, list(Vote))
        means = np.stack([under_vote[:, 0] / under_vote[:, 1] for under_vote in totals])
        return np.asarray(np.sum((means - truth[found.queries]) ** 2, axis=2))

    blocks = _survey(trial, k_max, errors, progress)
    return sum((squares for _, squares in blocks), np.zeros((len(Vote), k_max)))


def _survey(
    trial: Trial, k: int, digest: Callable[[Neighbours, Floats], Result], progress: Progress
) -> Iterator[tuple[Ints, Result]]:
    """Search, and hand each block over with the sum of the values at each of its sites."""
    index = Index(trial.points, trial.space)
    own_sites = index.sites.of_row if trial.queries is None else None
    sums = np.bincount(index.sites.of_row, trial.targets).astype(np.float64)

    def with_sums(found: Neighbours) -> Result:
        at_sites = sums[found.sites]
        if own_sites is not None:
            own = found.sites == own_sites[found.queries, None]
            at_sites -= own * trial.targets[found.queries, None]
        return digest(found, at_sites)

    queries = trial.points if trial.queries is None else trial.queries
    footprint = 16 * -(-k // len(sums))
    return index.search(
        queries, k, with_sums, own_sites=own_sites, footprint=footprint, progress=progress
    )
