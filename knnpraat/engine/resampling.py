"""Validation: each fold is answered by a model that was made without it.

Folds are given as a number for each row, from 0 and without gaps.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.engine.dataset import Dataset, renumbered
from knnpraat.engine.model import Recipe
from knnpraat.engine.parallel import Progress, each_with_progress, stage, unreported
from knnpraat.engine.poll import Poll, Predictions
from knnpraat.engine.scores import Score
from knnpraat.engine.vote import Vote, require_k

Result = TypeVar("Result")

FOLDS = 10


class Method(StrEnum):
    LEAVE_ONE_OUT = "leave-one-out"
    TEN_FOLD = "10-fold"
    LEAVE_ONE_GROUP_OUT = "leave-one-group-out"


def one_each(data: Dataset) -> Ints:
    """A fold for each group; or for each row, unless there are several groups."""
    if data.groups is None or data.groups.min() == data.groups.max():
        return np.arange(data.size)
    return renumbered(data.groups)


def suits_threads(data: Dataset) -> bool:
    """Whether to work on several parts of these rows at a time, such as their folds.

    Few rows keep the interpreter busy, which threads share. Many would be in memory once for each
    thread, and one search of them fills all cores anyway.
    """
    return data.size >= 1000 and data.features.size <= 1_000_000


def usual_folds(data: Dataset, recipe: Recipe) -> Ints:
    """One each where one fit serves them all. Otherwise they are dealt out over ten folds."""
    return one_each(data) if recipe.is_blind else one_each(data) % FOLDS


def ten_runs(rows: int) -> Ints:
    """Runs of consecutive rows, of which the first are one row longer if need be."""
    return np.repeat(np.arange(FOLDS), rows // FOLDS + (np.arange(FOLDS) < rows % FOLDS))


class Split(NamedTuple):
    """Held-out rows, and how to get the poll that answers them."""

    rows: Ints
    poll: Callable[[Progress], Poll]


def splits(recipe: Recipe, data: Dataset, folds: Ints) -> list[Split]:
    """One for each fold; or one for all, where a single search gives the same answers."""
    sizes = np.bincount(folds)
    require_k(1, data.size - sizes.max())
    if recipe.is_blind:
        whole = recipe.fit(data).fitted_distance()
        # One row has so little say in a scale that leave-one-out fits it just once.
        if distance := whole if sizes.max() == 1 else whole.for_folds(data, folds):
            poll = partial(_one_poll, Poll(data, distance, recipe.rule, folds=folds))
            return [Split(np.arange(data.size), poll)]
    held_out = np.split(np.argsort(folds, kind="stable"), np.cumsum(sizes)[:-1])
    return [Split(rows, partial(_poll_without, recipe, data, rows)) for rows in held_out]


def _one_poll(poll: Poll, _: Progress) -> Poll:
    return poll


def _poll_without(recipe: Recipe, data: Dataset, rows: Ints, progress: Progress) -> Poll:
    training = data.take(np.delete(np.arange(data.size), rows))
    return recipe.fit(training, progress).ask(data.features[rows])


def cross_predict(
    recipe: Recipe, data: Dataset, folds: Ints, classes: int = 0, progress: Progress = unreported
) -> Predictions:
    """Each row's held-out answer, and the vote shares of so many classes."""
    predictions = Predictions.empty(data.size, data.targets, classes)
    for rows, part in _each(recipe, data, folds, partial(_predict, classes), progress):
        predictions.put(rows, part)
    return predictions


def cross_losses(
    recipe: Recipe,
    data: Dataset,
    folds: Ints,
    ks: Ints,
    votes: Sequence[Vote],
    score: Score,
    progress: Progress = unreported,
) -> Floats:
    """The held-out losses by (vote, k). The values of k stop where a training part does."""
    count = partial(_losses, ks, votes, score)
    parts = [losses for _, losses in _each(recipe, data, folds, count, progress)]
    reached = min(losses.shape[1] for losses in parts)
    return np.asarray(sum(losses[:, :reached] for losses in parts))


def _predict(classes: int, poll: Poll, rows: Ints, progress: Progress) -> Predictions:
    return poll.predict(classes, progress)


def _losses(
    ks: Ints, votes: Sequence[Vote], score: Score, poll: Poll, rows: Ints, progress: Progress
) -> Floats:
    return poll.losses(ks, votes, score, rows, progress)


def _each(
    recipe: Recipe,
    data: Dataset,
    folds: Ints,
    count: Callable[[Poll, Ints, Progress], Result],
    progress: Progress,
) -> Iterator[tuple[Ints, Result]]:
    planned = splits(recipe, data, folds)

    def answer(number: int, progress: Progress) -> tuple[Ints, Result]:
        rows, poll = planned[number]
        return rows, count(poll(stage(progress, 0, 2)), rows, stage(progress, 1, 2))

    return each_with_progress(answer, len(planned), progress, suits_threads(data))
