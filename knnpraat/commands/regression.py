"""Predicting numbers: the labels are read as values."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from knnpraat.arrays import LARGEST_MAGNITUDE, Floats
from knnpraat.commands.context import DEFAULT_CONTEXT, Context
from knnpraat.commands.declaration import Group, command
from knnpraat.commands.optimization import Optimum, scores_for_every_k, show_best
from knnpraat.commands.results import Report
from knnpraat.commands.setting_types import (
    LargestK,
    Neighbours,
    Validating,
    Voting,
    unless_weighted,
)
from knnpraat.commands.shared import remarks
from knnpraat.commands.shared.instances import Instances
from knnpraat.engine import regression
from knnpraat.engine.resampling import Method
from knnpraat.engine.selection import ranked
from knnpraat.engine.vote import Vote
from knnpraat.errors import KnnPraatError
from knnpraat.objects import KNN, Categories, FeatureWeights, PatternList, TableOfReal
from knnpraat.objects.labels import encode
from knnpraat.wording import number_text


@dataclass
class Rmse(Report):
    total: int

    @classmethod
    def of(cls, predictions: Floats, truth: Floats) -> Rmse:
        rmse = math.sqrt(np.mean((predictions - truth) ** 2))
        return cls(rmse, f"{number_text(rmse)} (root-mean-square error)", len(truth))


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
    k: Neighbours = 1,
    vote: Voting = Vote.INVERSE_SQUARED_DISTANCE,
    context: Context = DEFAULT_CONTEXT,
) -> TableOfReal:
    """Predict a number for each pattern: its neighbours' mean."""
    trial, rows = Instances(knn, weights, context).ask(patterns, _values(knn.labels), k)
    predictions = np.full((len(patterns), 1), np.nan)
    predictions[rows, 0] = regression.predict(trial, k, vote, context.progress)
    remarks.settings_used(context, k, vote)
    return TableOfReal(predictions, patterns.row_names or [], ["prediction"])


@command("Get RMSE estimate", group=Group.REGRESSION, extension=True, example="f3 -k 10")
def get_rmse_estimate(
    knn: KNN,
    weights: FeatureWeights | None = None,
    *,
    method: Validating = Method.LEAVE_ONE_OUT,
    k: Neighbours = 1,
    vote: Voting = Vote.INVERSE_SQUARED_DISTANCE,
    context: Context = DEFAULT_CONTEXT,
) -> Rmse:
    """Estimate the root-mean-square error of predictions."""
    instances, truth = Instances(knn, weights, context), _values(knn.labels)
    validation = instances.validation(method, k)
    predictions = validation.held_out(
        lambda trial, progress: regression.predict(trial, k, vote, progress),
        truth,
        instances.weights,
        context.progress,
    )
    remarks.settings_used(context, k, vote, validation.method_used)
    return Rmse.of(predictions, truth)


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
    k: Neighbours = 1,
    vote: Voting = Vote.INVERSE_SQUARED_DISTANCE,
    context: Context = DEFAULT_CONTEXT,
) -> Rmse:
    """With a test set, it is the error on that, and there is no method."""
    instances = Instances(knn, weights, context)
    trial, labels = instances.test_set(patterns, categories, _values(knn.labels), k)
    truth = _values(labels)
    remarks.settings_used(context, k, vote)
    return Rmse.of(regression.predict(trial, k, vote, context.progress), truth)


@command(
    "Get optimized regression", group=Group.REGRESSION, extension=True, example="f3 --k-max 30"
)
def get_optimized_regression(
    knn: KNN,
    weights: FeatureWeights | None = None,
    *,
    method: Validating = Method.LEAVE_ONE_OUT,
    k_max: LargestK = 50,
    context: Context = DEFAULT_CONTEXT,
) -> Optimum:
    """Find the k and the vote that predict with the least error."""
    instances, truth = Instances(knn, weights, context), _values(knn.labels)
    squares = scores_for_every_k(
        instances, truth, regression.squared_errors_for_every_k, method, k_max
    )
    rmse = np.sqrt(squares / len(truth))
    show_best(rmse, "RMSE", lambda it: f"{rmse[it.cell]:.6g}", context)
    return Optimum.of(ranked(rmse)[0], "rmse", rmse, len(truth))


def _values(labels: list[str]) -> Floats:
    distinct, codes = encode(labels)
    return np.array([_value(label) for label in distinct]).take(codes)


def _value(label: str) -> float:
    try:
        value = math.nan if "_" in label else float(label)
    except ValueError:
        value = math.nan
    if not abs(value) <= LARGEST_MAGNITUDE:
        hint = " Write decimals with a point." if "," in label else ""
        raise KnnPraatError(
            f'Regression reads the labels as numbers, but the label "{label}" is not one.{hint}'
        )
    return value
