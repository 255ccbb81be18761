"""Finding feature weights."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.commands.context import DEFAULT_CONTEXT, Context
from knnpraat.commands.declaration import Group, command
from knnpraat.commands.results import Grid, Report
from knnpraat.commands.setting_types import (
    LearningRate,
    Neighbours,
    Seed,
    Seeds,
    Validating,
    Voting,
)
from knnpraat.commands.settings import About
from knnpraat.commands.shared import emulation, remarks
from knnpraat.commands.shared.columns import require_label_per_row, usable_rows
from knnpraat.commands.shared.instances import Instances, require_k
from knnpraat.engine.relief import relief_scores
from knnpraat.engine.resampling import Method
from knnpraat.engine.vote import Vote
from knnpraat.engine.wrapper import Judge, Optimization, Search, search_weights
from knnpraat.errors import KnnPraatError
from knnpraat.objects import KNN, Categories, FeatureWeights, PatternList
from knnpraat.objects.labels import encode, pick

StopAt = Annotated[float, About("Stop once this fraction is classified right.", 0, 1)]
Optimizing = Annotated[
    Optimization,
    About(
        "Vary all weights at once, or one at a time.",
        spellings={"Co-optimization": Optimization.CO_OPTIMIZATION},
    ),
]
Threshold = Annotated[float, About("Weights below this become 0.", 0, extension=True)]


@dataclass
class Scores(Report):
    scores: list[float]


@command(
    "To FeatureWeights",
    group=Group.FEATURE_WEIGHTS,
    example="vowels -k 5",
    makes="{knn}_output",
    emulates=True,
)
def to_feature_weights(
    knn: KNN,
    *,
    learning_rate: LearningRate = 0.02,
    seeds: Seeds = 10,
    stop_at: StopAt = 1,
    optimization: Optimizing = Optimization.CO_OPTIMIZATION,
    method: Validating = Method.LEAVE_ONE_OUT,
    k: Neighbours = 1,
    vote: Voting = Vote.FLAT,
    seed: Seed = 0,
    threshold: Threshold = 0,
    context: Context = DEFAULT_CONTEXT,
) -> FeatureWeights:
    """Search for the weights under which a classifier validates best."""
    instances = _to_be_weighted(knn, context)
    validation, labels = instances.validation(method, k), instances.labels
    remarks.settings_used(context, k, vote, validation.method_used)
    exams = ((trial, labels[trial.held_out]) for trial, _ in validation.trials(labels, None))
    search = Search(learning_rate, seeds, stop_at, optimization, seed)
    return _wrap(instances, Judge(exams, k, vote), search, threshold)


@command(
    "To FeatureWeights",
    group=Group.FEATURE_WEIGHTS,
    subcommand="to-feature-weights",
    example="vowels test -k 5",
    makes="Output",
    emulates=True,
)
def to_feature_weights_on_test_set(
    knn: KNN,
    patterns: PatternList,
    categories: Categories,
    *,
    learning_rate: LearningRate = 0.02,
    seeds: Seeds = 20,
    stop_at: StopAt = 1,
    optimization: Optimizing = Optimization.CO_OPTIMIZATION,
    k: Neighbours = 1,
    vote: Voting = Vote.FLAT,
    seed: Seed = 0,
    threshold: Threshold = 0,
    context: Context = DEFAULT_CONTEXT,
) -> FeatureWeights:
    """With a test set, that guides the search: there is no method, and there are 20 seeds."""
    instances = _to_be_weighted(knn, context)
    trial, labels = instances.test_set(patterns, categories, instances.labels, k)
    truth = instances.class_numbers(labels)
    remarks.settings_used(context, k, vote)
    search = Search(learning_rate, seeds, stop_at, optimization, seed)
    return _wrap(instances, Judge([(trial, truth)], k, vote), search, threshold)


@command(
    "To FeatureWeights (relief)",
    "To FeatureWeights",
    group=Group.FEATURE_WEIGHTS,
    example="train -k 10",
    makes="Output",
    emulates=True,
)
def to_feature_weights_relief(
    patterns: PatternList,
    categories: Categories,
    *,
    k: Neighbours = 1,
    threshold: Threshold = 0,
    context: Context = DEFAULT_CONTEXT,
) -> FeatureWeights:
    """Weigh features by how well they part the classes (RELIEF-F).

    It prints the scores. The weights are those, with negative ones raised to 0.
    """
    require_label_per_row(patterns, categories)
    emulation.admit_patterns(patterns, context)
    emulation.without_emulation("RELIEF-F", "it took the wrong misses", context)
    usable = usable_rows(patterns, categories)
    remarks.require_usable(usable, "Skipped", context)
    classes, labels = encode(pick(categories.labels, np.flatnonzero(usable)))
    if len(classes) < 2:
        raise KnnPraatError(
            f'RELIEF-F compares classes, and every row is of the one class "{classes[0]}".'
        )
    require_k(k, len(labels) - 1)
    scores = relief_scores(patterns.values[usable], labels, patterns.nominal, k, context.progress)
    rows = [[name, f"{it:.8f}"] for name, it in zip(patterns.feature_names, scores, strict=True)]
    context.detail(f"k = {k}")
    context.report(Scores(None, "", scores.tolist(), grids=[Grid(["Feature", "Score"], rows)]))
    if scores.max() <= 0:
        context.note("No feature parts the classes, so every weight is 0.")
    return FeatureWeights(_above(threshold, np.maximum(scores, 0)), patterns.columns)


def _to_be_weighted(knn: KNN, context: Context) -> Instances:
    rules = emulation.without_emulation("wrapper weights", emulation.UNSEEDED, context)
    instances = Instances(knn, None, context, rules)
    instances.admit_weights()
    return instances


def _wrap(instances: Instances, judge: Judge, search: Search, threshold: float) -> FeatureWeights:
    patterns, context = instances.patterns, instances.context
    weights = _above(threshold, search_weights(judge, patterns.width, search, context.progress))
    accuracy = 100 * (1 - len(judge.mistakes(weights)) / judge.total)
    rows = [[name, f"{it:.4f}"] for name, it in zip(patterns.feature_names, weights, strict=True)]
    context.detail(Grid(["Feature", "Weight"], rows))
    context.detail(f"With these weights the accuracy is {accuracy:.2f} %.")
    remarks.on_best_of_search(context)
    return FeatureWeights(weights, patterns.columns)


def _above(threshold: float, weights: Floats) -> Floats:
    if 0 < weights.max() < threshold:
        raise KnnPraatError(
            f"A threshold of {threshold:g} would discard every feature: "
            f"the largest weight is {weights.max():.6g}."
        )
    return np.where(weights < threshold, 0.0, weights)
