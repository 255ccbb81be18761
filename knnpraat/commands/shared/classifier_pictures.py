"""The pictures of a KNN at work."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes

from knnpraat.arrays import Ints
from knnpraat.commands.context import Context
from knnpraat.commands.optimization import scores_for_every_k
from knnpraat.commands.shared import remarks
from knnpraat.commands.shared.axes import frame_for, two_features
from knnpraat.commands.shared.instances import Instances
from knnpraat.commands.shared.pictures import require_few
from knnpraat.engine.classification import classify, correct_for_every_k
from knnpraat.engine.resampling import Method
from knnpraat.engine.vote import Vote
from knnpraat.objects import (
    KNN,
    FeatureWeights,
    PatternList,
)
from knnpraat.plots import charts, plane
from knnpraat.plots.canvas import Drawing, caption
from knnpraat.plots.classes import Classes
from knnpraat.wording import counted, listed

MOST_POINTS_ON_REGIONS = 3000
# Regions have a grid of up to this side, and a coarser one where k would make that slow.
_FINEST_GRID, _COARSEST_GRID, _MOST_BALLOTS = 600, 100, 10**7


def regions(
    knn: KNN,
    weights: FeatureWeights | None = None,
    *,
    x: str = "",
    y: str = "",
    k: int = 1,
    vote: str = Vote.INVERSE_SQUARED_DISTANCE,
    context: Context,
) -> Drawing:
    """Of the KNN that knows just the two features: only then do its points explain its regions."""
    whole = Instances(knn, weights, context)
    require_few(len(whole.classes))
    pair, names = two_features(whole.patterns, x, y), whole.patterns.feature_names
    if whole.weights is not None:
        weights = FeatureWeights(whole.weights[[names.index(it) for it in pair.feature_names]])
    flat = Instances(replace(knn, patterns=pair), weights, context)
    frame = frame_for(pair, pair.values, named=bool(whole.patterns.columns))
    side = min(max(math.isqrt(_MOST_BALLOTS // k), _COARSEST_GRID), _FINEST_GRID)
    trial = flat.trial(flat.labels, k, frame.cells(side).reshape(-1, 2))
    answers = classify(trial, k, Vote(vote), context.progress).reshape(side, side)
    remarks.settings_used(context, k, Vote(vote))
    small_print = [f"k = {k}, {_words(vote)} vote, {_distance(knn, weights)}."]
    if others := [name for name in names if name not in pair.feature_names]:
        small_print.append(
            f"Classified by {_features(pair.feature_names, whole.patterns)} alone; "
            f"the full classifier also uses {_features(others, whole.patterns)}."
        )
        context.note(small_print[-1])
    rows = _thinned(trial.targets)
    if len(rows) < knn.size:
        small_print.append(f"All {knn.size:,} instances vote; {len(rows):,} of them are drawn.")

    def draw(axes: Axes) -> None:
        classes = Classes(flat.classes)
        frame.apply(axes)
        plane.draw_regions(axes, frame, answers, classes)
        plane.draw_classes(axes, trial.points[rows], trial.targets[rows], classes)
        classes.add_legend(axes, "")
        caption(axes, *small_print)

    return draw


def accuracy(
    knn: KNN,
    weights: FeatureWeights | None = None,
    *,
    k_max: int = 50,
    method: Method = Method.LEAVE_ONE_OUT,
    context: Context,
) -> Drawing:
    instances = Instances(knn, weights, context)
    total = len(instances.labels)
    correct = scores_for_every_k(instances, instances.labels, correct_for_every_k, method, k_max)
    if knn.prunings and method is Method.LEAVE_ONE_OUT:
        method = Method.TEN_FOLD  # as validation has it
    rows = counted(total, "instance") + (", pruned in each fold" if knn.prunings else "")

    def draw(axes: Axes) -> None:
        by_vote = zip(Vote, 100 * correct / total, strict=True)
        charts.draw_accuracy(axes, {_words(vote).capitalize(): scores for vote, scores in by_vote})
        caption(axes, f"{method.capitalize()} validation of {rows}; {_distance(knn, weights)}.")

    return draw


def _thinned(labels: Ints) -> Ints:
    """Every so many rows of each class, as a crowd of points would bury the regions."""
    step = math.ceil(len(labels) / MOST_POINTS_ON_REGIONS)
    return np.concatenate([np.flatnonzero(labels == it)[::step] for it in np.unique(labels)])


def _features(names: Sequence[str], patterns: PatternList) -> str:
    noun = "" if patterns.columns else "feature " if len(names) == 1 else "features "
    return noun + listed(names, most=6)


def _distance(knn: KNN, weights: FeatureWeights | None) -> str:
    weighted = "" if weights is None else "weighted "
    scale = "" if knn.scale == "none" else f", {knn.scale} scale"
    return f"{weighted}{knn.metric.capitalize()} distance{scale}"


def _words(choice: str) -> str:
    return choice.replace("-", " ")
