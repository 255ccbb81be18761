"""Predicting numbers: the labels are read as values."""

from __future__ import annotations

import numpy as np

from knnpraat.commands.context import DEFAULT_CONTEXT, Context
from knnpraat.commands.declaration import Group, command
from knnpraat.commands.evaluation import estimate
from knnpraat.commands.optimization import Optimum, optimum
from knnpraat.commands.setting_types import (
    HoldOut,
    LargestK,
    NeighbourCount,
    Task,
    Validating,
    Voting,
    unless_weighted,
)
from knnpraat.commands.shared.classifier import Classifier
from knnpraat.commands.shared.scorecard import Scorecard
from knnpraat.commands.shared.targets import are_codes
from knnpraat.commands.shared.validation import Validation
from knnpraat.errors import KnnPraatError
from knnpraat.objects import KNN, Categories, FeatureWeights, PatternList, TableOfReal


@command(
    "Predict",
    group=Group.REGRESSION,
    extension=True,
    example="f3 test -k 10",
    makes=unless_weighted("{knn}_{patterns}"),
)
def predict(
    knn: KNN,
    patterns: PatternList,
    weights: FeatureWeights | None = None,
    *,
    k: NeighbourCount = None,
    vote: Voting = None,
    context: Context = DEFAULT_CONTEXT,
) -> TableOfReal:
    """Predict a number for each pattern: its neighbours' mean."""
    if knn.defaults.get("task") == Task.CLASSIFICATION:
        raise KnnPraatError("predict averages numbers, and this KNN has classes. Use classify.")
    classifier = Classifier(knn, weights, context, k=k, vote=vote, regression=True)
    values = np.unique(classifier.data.targets)
    if "task" not in knn.defaults and not (values % 1).any() and are_codes(values):
        context.note(
            "The labels look like the codes of classes, and predict gives their mean. "
            "For a class, use classify."
        )
    return classifier.answer(patterns).numbers(patterns.row_names)


@command("Get RMSE estimate", group=Group.REGRESSION, extension=True, example="f3 -k 10")
def get_rmse_estimate(
    knn: KNN,
    weights: FeatureWeights | None = None,
    *,
    method: Validating = None,
    k: NeighbourCount = None,
    vote: Voting = None,
    context: Context = DEFAULT_CONTEXT,
    hold_out: HoldOut = None,
) -> Scorecard:
    """Estimate the root-mean-square error of predictions."""
    classifier = Classifier(knn, weights, context, k=k, vote=vote, regression=True)
    return estimate(classifier, method, hold_out)


@command(
    "Get RMSE estimate",
    group=Group.REGRESSION,
    extension=True,
    subcommand="get-rmse-estimate",
    example="f3 f3_test -k 10",
)
def get_rmse_on_test_set(
    knn: KNN,
    patterns: PatternList,
    categories: Categories,
    weights: FeatureWeights | None = None,
    *,
    k: NeighbourCount = None,
    vote: Voting = None,
    context: Context = DEFAULT_CONTEXT,
) -> Scorecard:
    """With a test set, it is the error on that, and there is no method."""
    classifier = Classifier(knn, weights, context, k=k, vote=vote, regression=True)
    test = classifier.test_set(patterns, categories)
    classifier.tell_settings()
    return Scorecard.brief(test.truth, classifier.predict(test.features).answers)


@command(
    "Get optimized regression", group=Group.REGRESSION, extension=True, example="f3 --k-max 30"
)
def get_optimized_regression(
    knn: KNN,
    weights: FeatureWeights | None = None,
    *,
    method: Validating = None,
    k_max: LargestK = 50,
    context: Context = DEFAULT_CONTEXT,
    hold_out: HoldOut = None,
) -> Optimum:
    """Find the k and the vote that predict with the least error."""
    validation = Validation(Classifier(knn, weights, context, regression=True), method, hold_out)
    return optimum(validation.losses(k_max), validation.score, context)
