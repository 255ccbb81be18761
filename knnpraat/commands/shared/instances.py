"""A KNN as the engine takes it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from knnpraat.arrays import Bools, Floats, Ints
from knnpraat.commands.context import Context
from knnpraat.commands.shared import emulation, remarks
from knnpraat.commands.shared.columns import (
    aligned,
    require_label_per_row,
    usable_rows,
    weights_for,
)
from knnpraat.engine.prune import Degrees
from knnpraat.engine.resampling import Base, Method, PastPruning, Rules, Validation
from knnpraat.engine.space import Geometry, Metric, Scale, Space
from knnpraat.engine.trial import Targets, Trial
from knnpraat.errors import KnnPraatError
from knnpraat.objects import KNN, NO_LABEL, Categories, FeatureWeights, PatternList
from knnpraat.objects.labels import encode, pick, present
from knnpraat.wording import counted


class TestSet(NamedTuple):
    trial: Trial
    labels: list[str]


def instances_of(knn: KNN) -> PatternList:
    if knn.patterns is None:
        raise KnnPraatError("The KNN is empty: it has 0 instances. Let it learn some first.")
    return knn.patterns


def geometry_of(knn: KNN) -> Geometry:
    return Geometry(instances_of(knn).nominal, Scale(knn.scale), Metric(knn.metric))


def require_k(k: int, voters: int) -> None:
    if voters == 0:
        raise KnnPraatError(
            f"Please select a value of k once the KNN has learned more: k is {k}, and "
            "0 instances are left to vote."
        )
    if k > voters:
        raise KnnPraatError(
            f"Please select a value of k of at most {voters}: k is {k}, and "
            f"{counted(voters, 'instance is', 'instances are')} left to vote."
        )


def labels_or_none(classes: Sequence[str], answers: Ints, rows: Ints, count: int) -> list[str]:
    """`count` labels: the answers in these rows, and `?` in all others."""
    codes = np.full(count, len(classes))
    codes[rows] = answers
    return pick([*classes, NO_LABEL], codes)


class Instances:
    def __init__(
        self, knn: KNN, weights: FeatureWeights | None, context: Context, rules: Rules | None = None
    ) -> None:
        self.knn, self.context = knn, context
        self.patterns = instances_of(knn)
        emulation.admit_knn(knn, context)
        self.rules = rules or emulation.rules_for(context)
        self.classes, self.labels = encode(knn.labels)
        self.geometry = geometry_of(knn)
        self.weights = weights_for(weights, self.patterns)
        if self.weights is not None:
            self.admit_weights()
            if not self.weights.any():
                context.note("Every weight is 0, so all instances are equally near.")
        # The rows that validation scores.
        self.validated = np.flatnonzero(knn.kept | self.rules.remembers_pruning)

    def admit_weights(self) -> None:
        if self.geometry.metric is Metric.MAHALANOBIS:
            raise KnnPraatError(
                "The Mahalanobis metric would cancel feature weights. "
                "Leave them out, or build the KNN with another --metric."
            )

    @property
    def space(self) -> Space:
        """Fitted on the rows that the KNN held when it last learned: pruning leaves a scale be."""
        knn = self.knn
        since = [it.rows_offered == knn.rows_offered for it in knn.prunings]
        fitted = np.array([True, *since])[knn.discarded_by]
        return self.geometry.fit(_only(self.patterns.values, fitted)).weighted(self.weights)

    def trial(self, targets: Targets, k: int, queries: Floats | None = None) -> Trial:
        """The kept instances, asked about the queries or else about each other."""
        kept = self.knn.kept
        trial = Trial(_only(self.patterns.values, kept), targets[kept], self.space, queries)
        require_k(k, trial.voters)
        return trial

    def ask(self, patterns: PatternList, targets: Targets, k: int) -> tuple[Trial, Ints]:
        """A trial for the complete rows of some patterns, and which rows those are."""
        queries = self._queries(patterns)
        complete = queries.complete
        trial = self.trial(targets, k, _only(queries.values, complete))
        remarks.on_unanswered(complete, self.context)
        remarks.on_familiar_queries(self.patterns.values, trial, self.context)
        return trial, np.flatnonzero(complete)

    def test_set(
        self, patterns: PatternList, categories: Categories, targets: Targets, k: int
    ) -> TestSet:
        """A trial for the rows that can be scored, and their true labels."""
        require_label_per_row(patterns, categories)
        queries = self._queries(patterns)
        usable = usable_rows(queries, categories)
        trial = self.trial(targets, k, _only(queries.values, usable))
        remarks.require_usable(usable, "Left out", self.context)
        remarks.on_familiar_queries(self.patterns.values, trial, self.context)
        return TestSet(trial, pick(categories.labels, np.flatnonzero(usable)))

    def class_numbers(self, labels: Sequence[str]) -> Ints:
        """A label that the KNN has never seen gets a number that no answer can have."""
        numbers = {label: number for number, label in enumerate(self.classes)}
        remarks.on_unknown_classes(sorted(set(labels) - numbers.keys()), self.context)
        return np.array([numbers.get(label, -1) for label in labels], dtype=np.int64)

    def validation(self, method: Method, k: int) -> Validation:
        """Over the rows `validated`."""
        knn, rows = self.knn, self.validated
        prunings = [
            PastPruning(
                Degrees(it.noise, it.redundancy), it.k, it.seed, knn.source_rows < it.rows_offered
            )
            for it in (knn.prunings if self.rules.remembers_pruning else [])
        ]
        groups = self._groups() if method is Method.LEAVE_ONE_GROUP_OUT else None
        base = Base(self.patterns.values[rows], self.labels[rows], self.geometry, groups, prunings)
        validation = Validation(base, method, self.rules, self.context.progress)
        require_k(k, validation.voters)
        if prunings:
            remarks.on_pruned_validation(method, len(rows), self.context)
        if self.patterns.groups and groups is None:
            remarks.on_familiar_speakers(self.context)
        if method is Method.TEN_FOLD:
            remarks.on_lopsided_folds(validation.folds, base.labels, self.classes, self.context)
        return validation

    def _queries(self, patterns: PatternList) -> PatternList:
        queries = aligned(patterns, self.patterns)
        emulation.admit_patterns(queries, self.context)
        return queries

    def _groups(self) -> Ints:
        emulation.refuse("group validation", self.context)
        groups = self.patterns.groups
        if groups is None:
            raise KnnPraatError(
                "Leaving one group out needs groups, and this KNN has none. "
                "Import its table with --group, naming the column of speakers."
            )
        if len(lacking := self.knn.source_rows[~present(groups)]):
            raise KnnPraatError(
                f"Leaving one group out needs a group for every instance, but row "
                f"{lacking.min() + 1} has none ({counted(len(lacking), 'row')} in all)."
            )
        names, numbers = encode(groups)
        if len(names) < 2:
            raise KnnPraatError(
                "Leaving one group out needs at least two groups, "
                f'and every instance is in the group "{names[0]}".'
            )
        return numbers


def _only(values: Floats, rows: Bools) -> Floats:
    return values if rows.all() else values[rows]
