"""Objects as the plots take them: a function for each kind of picture."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from knnpraat.arrays import LARGEST_MAGNITUDE, Bools, Floats, Ints
from knnpraat.commands.bridge import remarks
from knnpraat.commands.bridge.axes import frame_for, two_features
from knnpraat.commands.bridge.columns import require_label_per_row
from knnpraat.commands.bridge.instances import Instances
from knnpraat.commands.clustering import to_configuration
from knnpraat.commands.context import Context
from knnpraat.commands.optimization import scores_for_every_k
from knnpraat.commands.results import Report
from knnpraat.engine.classification import classify, correct_for_every_k
from knnpraat.engine.validation import Method
from knnpraat.engine.vote import Vote
from knnpraat.errors import KnnPraatError
from knnpraat.objects import (
    KNN,
    Categories,
    Configuration,
    Confusion,
    Dissimilarity,
    FeatureWeights,
    PatternList,
)
from knnpraat.objects.labels import encode, pick, present
from knnpraat.plots import charts, heat_map, plane
from knnpraat.plots.canvas import Drawing, caption
from knnpraat.plots.classes import Classes
from knnpraat.plots.plane import Frame
from knnpraat.wording import counted, listed

MOST_CLASSES = 500
MOST_NAMED_POINTS = 200
MOST_POINTS_ON_REGIONS = 3000
# Regions have a grid of up to this side, and a coarser one where k would make that slow.
_FINEST_GRID, _COARSEST_GRID, _MOST_BALLOTS = 600, 100, 10**7


def scatter(
    patterns: PatternList,
    categories: Categories | None = None,
    *,
    x: str = "",
    y: str = "",
    context: Context,
) -> Drawing:
    pair = two_features(patterns, x, y)
    points, categories = _usable(pair, categories, context)
    frame = frame_for(pair, points, named=bool(patterns.columns))
    return partial(_draw_cloud, frame=frame, points=points, categories=categories)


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
    _require_few(len(whole.classes))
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


def confusion(table: Confusion, *, context: Context) -> Drawing:
    counts, rows, columns = table.values, table.row_labels, table.column_labels
    _require_few(max(counts.shape))
    if not counts.size or not np.all((counts >= 0) & (counts <= LARGEST_MAGNITUDE)):
        raise KnnPraatError(
            "A heat map needs counts of 0 or more, and this Confusion has none, or has a negative "
            "or undefined one. `show` prints its cells."
        )
    # A class that was never the answer gets an empty column, which keeps the diagonal straight.
    if set(columns) < set(rows) and len({*rows}) + len({*columns}) == sum(counts.shape):
        square = np.zeros((len(rows), len(rows)))
        square[:, [rows.index(label) for label in columns]] = counts
        counts, columns = square, rows
    return partial(heat_map.draw_confusion, counts=counts, rows=rows, columns=columns)


def bars(weights: FeatureWeights, *, context: Context) -> Drawing:
    names = weights.columns or [f"feature {number + 1}" for number in range(len(weights))]
    return partial(charts.draw_weights, weights=weights.weights, names=names)


def mds_map(
    items: Configuration | Dissimilarity,
    categories: Categories | None = None,
    *,
    x: str = "",
    y: str = "",
    context: Context,
) -> Drawing:
    if categories is not None and len(categories) != len(items.values):
        raise KnnPraatError(
            f"The {items.type_name} has {counted(len(items.values), 'item')} and the Categories "
            f"has {counted(len(categories), 'label')}; each item needs exactly one label."
        )
    stresses: list[Report] = []
    if isinstance(items, Dissimilarity):
        items = to_configuration(items, context=context._replace(report=stresses.append))
    if categories is None and _are_classes(items.row_labels):
        categories = Categories(items.row_labels)
    pair = two_features(_dimensions(items), x, y)
    points, categories = _usable(pair, categories, context)
    names = [] if categories else _point_names(items.row_labels, pair.complete, context)
    frame = Frame.around(points, pair.feature_names).to_scale()

    def draw(axes: Axes) -> None:
        _draw_cloud(axes, frame, points, categories, names)
        caption(axes, *(f"Monotone MDS; stress-1 = {it.value:.3f}." for it in stresses))

    return draw


PICTURES: dict[str, Callable[..., Drawing]] = {
    "scatter": scatter,
    "regions": regions,
    "accuracy": accuracy,
    "confusion": confusion,
    "weights": bars,
    "map": mds_map,
}


def _draw_cloud(
    axes: Axes,
    frame: Frame,
    points: Floats,
    categories: Categories | None,
    names: Sequence[str] = (),
) -> None:
    frame.apply(axes)
    if categories is None:
        plane.draw_points(axes, points, names)
        return
    labels, numbers = encode(categories.labels)
    _require_few(len(labels))
    classes = Classes(labels)
    plane.draw_classes(axes, points, numbers, classes)
    classes.add_legend(axes, categories.column or "")


def _usable(
    pair: PatternList, categories: Categories | None, context: Context
) -> tuple[Floats, Categories | None]:
    usable = pair.complete
    if categories is not None:
        require_label_per_row(pair, categories)
        usable &= present(categories.labels)
    remarks.require_usable(usable, "Left out", context)
    return pair.values[usable], categories and categories.take(np.flatnonzero(usable))


def _thinned(labels: Ints) -> Ints:
    """Every so many rows of each class, as a crowd of points would bury the regions."""
    step = math.ceil(len(labels) / MOST_POINTS_ON_REGIONS)
    return np.concatenate([np.flatnonzero(labels == it)[::step] for it in np.unique(labels)])


def _are_classes(labels: Sequence[str]) -> bool:
    """Rather than names, which seldom repeat."""
    return bool(present(labels).all()) and len(set(labels)) <= min(len(labels) / 2, MOST_CLASSES)


def _point_names(labels: Sequence[str], drawn: Bools, context: Context) -> list[str]:
    if not any(labels):
        return []
    if drawn.sum() > MOST_NAMED_POINTS:
        context.note(
            f"The names of {drawn.sum()} points would hide the map, so they are left out. "
            "Give a Categories too, to mark the points by class."
        )
        return []
    return pick(labels, np.flatnonzero(drawn))


def _require_few(classes: int) -> None:
    if classes > MOST_CLASSES:
        raise KnnPraatError(
            f"A picture can show up to {MOST_CLASSES} classes, and these labels have {classes}. "
            "If they are measurements or names, plot the points without them."
        )


def _dimensions(configuration: Configuration) -> PatternList:
    """A map of one dimension lies along a line."""
    values, names = configuration.values, configuration.column_labels
    if not all(names) or len(set(names)) < len(names):
        names = [f"dimension {number + 1}" for number in range(len(names))]
    if len(names) == 1:
        return PatternList(np.pad(values, [(0, 0), (0, 1)]), [*names, ""])
    return PatternList(values, names)


def _features(names: Sequence[str], patterns: PatternList) -> str:
    noun = "" if patterns.columns else "feature " if len(names) == 1 else "features "
    return noun + listed(names, most=6)


def _distance(knn: KNN, weights: FeatureWeights | None) -> str:
    weighted = "" if weights is None else "weighted "
    scale = "" if knn.scale == "none" else f", {knn.scale} scale"
    return f"{weighted}{knn.metric.capitalize()} distance{scale}"


def _words(choice: str) -> str:
    return choice.replace("-", " ")
