"""Cutting an instance base into trials whose queries it has not seen."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from knnpraat.arrays import Bools, Floats, Ints
from knnpraat.engine.classification import classify, vote_shares
from knnpraat.engine.parallel import Progress, stage, unreported
from knnpraat.engine.prune import Degrees, prune
from knnpraat.engine.space import Geometry, Space
from knnpraat.engine.trial import Targets, Trial
from knnpraat.engine.vote import Vote
from knnpraat.errors import KnnPraatError

FOLDS = 10


class Method(StrEnum):
    LEAVE_ONE_OUT = "leave-one-out"
    TEN_FOLD = "10-fold"
    LEAVE_ONE_GROUP_OUT = "leave-one-group-out"


class Rules(NamedTuple):
    """What another program's arithmetic can replace."""

    folds: Callable[[int], list[Ints]]
    classify: Callable[[Trial, int, Vote, Progress], Ints]
    vote_shares: Callable[[Trial, int, Vote, int, Progress], Floats]
    # Whether a pruned instance base is validated on all the rows that it once had.
    remembers_pruning: bool


def ten_runs(rows: int) -> list[Ints]:
    return np.array_split(np.arange(rows), FOLDS)


OUR_RULES = Rules(ten_runs, classify, vote_shares, remembers_pruning=True)


class PastPruning(NamedTuple):
    degrees: Degrees
    k: int
    seed: int
    learned: Bools  # the rows that had been learned by then


class Base(NamedTuple):
    """An instance base with all its rows, those that pruning discarded included."""

    points: Floats
    labels: Ints
    geometry: Geometry
    groups: Ints | None = None
    prunings: Sequence[PastPruning] = ()


class Validation:
    """The trials of one method. They are made one at a time, as there can be thousands."""

    def __init__(
        self, base: Base, method: Method, rules: Rules = OUR_RULES, progress: Progress = unreported
    ) -> None:
        self._base = base
        self.folds = _folds(base, method, rules)
        replaced = method is Method.LEAVE_ONE_OUT and self.folds
        self.method_used = f"{len(self.folds)} interleaved folds" if replaced else str(method)
        # Pruning is slow, so each training part is pruned once, however often it is asked.
        self._pruned = []
        for number, fold in enumerate(self.folds if base.prunings else []):
            self._pruned.append(_prune_anew(base, fold, stage(progress, number, len(self.folds))))

    @property
    def voters(self) -> int:
        """The size of the smallest training part."""
        if self._pruned:
            return min(len(rows) for rows, _ in self._pruned)
        return len(self._base.points) - max(map(len, self.folds), default=1)

    def trials(
        self, targets: Targets, weights: Floats | None, progress: Progress = unreported
    ) -> Iterator[tuple[Trial, Progress]]:
        """Each trial, with the part of the progress that is its own."""
        points, geometry = self._base.points, self._base.geometry
        if not self.folds:
            space = geometry.fit(points).weighted(weights)
            yield Trial(points, targets, space, None, np.arange(len(points))), progress
        for number, fold in enumerate(self.folds):
            if self._pruned:
                rows, space = self._pruned[number]
            else:
                rows = np.delete(np.arange(len(points)), fold)
                space = geometry.fit(points[rows])
            trial = Trial(points[rows], targets[rows], space.weighted(weights), points[fold], fold)
            yield trial, stage(progress, number, len(self.folds))

    def held_out(
        self,
        answer: Callable[[Trial, Progress], Targets],
        targets: Targets,
        weights: Floats | None,
        progress: Progress = unreported,
    ) -> Targets:
        """Each row's answer from the trial that held it out."""
        answers = np.empty_like(targets)
        for trial, its_progress in self.trials(targets, weights, progress):
            answers[trial.held_out] = answer(trial, its_progress)
        return answers


def _folds(base: Base, method: Method, rules: Rules) -> list[Ints]:
    """The rows that each fold holds out; no folds stands for leaving out one row at a time."""
    rows = len(base.points)
    if method is Method.LEAVE_ONE_GROUP_OUT:
        assert base.groups is not None
        order = np.argsort(base.groups, kind="stable")
        return np.split(order, np.flatnonzero(np.diff(base.groups[order])) + 1)
    if method is Method.TEN_FOLD:
        if rows < FOLDS:
            raise KnnPraatError(
                f"10-fold validation needs at least {FOLDS} instances, and this KNN has {rows}. "
                "Use leave-one-out."
            )
        return rules.folds(rows)
    if base.prunings and rows > 1:
        return [np.arange(first, rows, FOLDS) for first in range(min(FOLDS, rows))]
    return []


def _prune_anew(base: Base, fold: Ints, progress: Progress) -> tuple[Ints, Space]:
    """Take a training part through the learning and pruning that the whole base went through."""
    kept = np.ones(len(base.points), dtype=bool)
    kept[fold] = False
    fitted_after = np.zeros(len(kept), dtype=bool)
    for pruning in base.prunings:
        rows = np.flatnonzero(kept & pruning.learned)
        if len(rows) == 0:
            continue
        if not np.array_equal(pruning.learned, fitted_after):
            space, fitted_after = base.geometry.fit(base.points[rows]), pruning.learned
        trial = Trial(base.points[rows], base.labels[rows], space)
        kept[rows] = prune(trial, pruning.degrees, pruning.k, pruning.seed, progress)
    if not fitted_after.all():
        space = base.geometry.fit(base.points[kept])
    return np.flatnonzero(kept), space
