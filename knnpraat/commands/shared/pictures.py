"""Objects as the plots take them: a function for each kind of picture."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from knnpraat.arrays import LARGEST_MAGNITUDE, Bools, Floats
from knnpraat.commands.clustering import to_configuration
from knnpraat.commands.context import Context
from knnpraat.commands.results import Report
from knnpraat.commands.shared import remarks
from knnpraat.commands.shared.axes import frame_for, two_features
from knnpraat.commands.shared.rows import labels_for
from knnpraat.errors import KnnPraatError
from knnpraat.objects import (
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
from knnpraat.wording import counted

MOST_CLASSES = 500
MOST_NAMED_POINTS = 200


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


def confusion(table: Confusion, *, context: Context) -> Drawing:
    counts, rows, columns = table.values, table.row_labels, table.column_labels
    require_few(max(counts.shape))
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
    require_few(len(labels))
    classes = Classes(labels)
    plane.draw_classes(axes, points, numbers, classes)
    classes.add_legend(axes, categories.column or "")


def _usable(
    pair: PatternList, categories: Categories | None, context: Context
) -> tuple[Floats, Categories | None]:
    usable = pair.complete
    if categories is not None:
        categories = labels_for(pair, categories)
        usable &= present(categories.labels)
    remarks.require_usable(usable, "Left out", context)
    return pair.values[usable], categories and categories.take(np.flatnonzero(usable))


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


def require_few(classes: int) -> None:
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
