"""What emulating Praat 6.1.09 means for a command: its arithmetic, a refusal, or a note."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.commands.context import Context
from knnpraat.commands.shared.classifier import Classifier
from knnpraat.engine import emulation
from knnpraat.engine.dataset import Dataset
from knnpraat.engine.model import Recipe
from knnpraat.engine.parallel import Progress
from knnpraat.engine.poll import Predictions
from knnpraat.engine.resampling import Method
from knnpraat.engine.scores import Scoring
from knnpraat.engine.vote import Priors
from knnpraat.errors import KnnPraatError
from knnpraat.objects import KNN, FeatureWeights, PatternList
from knnpraat.options import option

UNSEEDED = "Praat's randomness had no seed"


class PraatSettings(Classifier):
    """Praat's defaults and limits, with our own arithmetic."""

    usual_method = Method.LEAVE_ONE_OUT

    def __init__(
        self, knn: KNN, weights: FeatureWeights | None, context: Context, **settings: Any
    ) -> None:
        admit_knn(knn, context)
        super().__init__(knn, weights, context, **settings)
        self.tuned = set()
        if self.rule.priors is Priors.EQUAL or self.scoring is Scoring.BALANCED:
            refuse("equal priors or a balanced score", context)
        if self.data.is_regression:
            refuse("regression", context)

    def admit_queries(self, queries: PatternList) -> None:
        admit_patterns(queries, self.context)

    def admit_groups(self) -> None:
        refuse("group validation", self.context)

    def weighing(self) -> None:
        """Praat kept weights as they were, wherever they had been found."""


class PraatClassifier(PraatSettings):
    """With Praat's arithmetic too. A pruned KNN is validated on the instances that it has left."""

    ten_runs = staticmethod(emulation.ten_runs)

    def validated(self) -> Ints:
        return np.flatnonzero(self.knn.kept)

    @cached_property
    def recipe(self) -> Recipe:
        return Recipe(self.distance, self.rule, self.weights)

    def predict(self, queries: Floats, shares: int = 0) -> Predictions:
        return emulation.predict(self.model(), queries, shares, self.context.progress)

    def cross_predict(
        self, recipe: Recipe, data: Dataset, folds: Ints, shares: int, progress: Progress
    ) -> Predictions:
        return emulation.cross_predict(recipe.fit(data), folds, shares, progress)


def own_classifier(
    knn: KNN, weights: FeatureWeights | None, context: Context, what: str, why: str, **settings: Any
) -> Classifier:
    """For a command whose result in Praat cannot be had, and why."""
    unavailable(what, why, context)
    return (PraatSettings if context.emulate_praat else Classifier)(
        knn, weights, context, **settings
    )


def unavailable(what: str, why: str, context: Context) -> None:
    if context.emulate_praat:
        context.note(f"Praat's own result for {what} cannot be had: {why}. This is knnpraat's.")


def admit_knn(knn: KNN, context: Context) -> None:
    if knn.scale != "none":
        refuse(f"a scale ({knn.scale})", context)
    if knn.metric != "euclidean":
        refuse(f"the {knn.metric} metric", context)
    if knn.patterns:
        admit_patterns(knn.patterns, context)


def admit_patterns(patterns: PatternList, context: Context) -> None:
    if patterns.levels:
        refuse("nominal features", context)
    if context.emulate_praat and not patterns.complete.all():
        refuse(f"missing values (row {patterns.complete.argmin() + 1} has one)", context)


def refuse(novelty: str, context: Context) -> None:
    if context.emulate_praat:
        raise KnnPraatError(
            f"Praat 6.1.09 never had {novelty}, so there is nothing to emulate. "
            f"Leave out {option('emulate_praat', True)}."
        )
