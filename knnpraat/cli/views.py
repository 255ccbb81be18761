"""What `show` says about each type of object."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import singledispatch
from typing import Any, NamedTuple

import numpy as np

from knnpraat.commands.confusion import confusion_grids
from knnpraat.commands.results import Grid
from knnpraat.objects import (
    KNN,
    Categories,
    Confusion,
    FeatureWeights,
    Matrix,
    PatternList,
    PraatObject,
    Strings,
    Table,
    TableOfReal,
)
from knnpraat.objects.labels import pick
from knnpraat.wording import numerals


class View(NamedTuple):
    """The contents are made on demand, as they can be large."""

    grids: Callable[[], Sequence[Grid]]
    document: Callable[[], dict[str, Any]]


@singledispatch
def view(item: PraatObject) -> View:
    raise TypeError(f"{item.type_name} has no view")


def _cell(value: str | float) -> str:
    if isinstance(value, str):
        return value
    return "?" if math.isnan(value) else f"{value:.10g}"


def _numbered(headings: Sequence[str], rows: Iterable[Iterable[Any]]) -> list[Grid]:
    cells = ([str(number), *map(_cell, row)] for number, row in enumerate(rows, 1))
    return [Grid(["Row", *headings], cells)]


def _pattern_rows(patterns: PatternList) -> Iterator[list[Any]]:
    words = {column: patterns.words(column) for column in np.flatnonzero(patterns.nominal).tolist()}
    for row, values in enumerate(patterns.values):
        cells = values.tolist()
        for column, texts in words.items():
            cells[column] = texts[row] or math.nan
        yield cells


@view.register
def _(patterns: PatternList) -> View:
    beside = {"Name": patterns.row_names, "Group": patterns.groups}
    present = {heading: texts for heading, texts in beside.items() if texts}
    rows = (
        [*(texts[row] for texts in present.values()), *cells]
        for row, cells in enumerate(_pattern_rows(patterns))
    )
    return View(
        lambda: _numbered([*present, *patterns.feature_names], rows),
        lambda: {
            "columns": patterns.feature_names,
            "values": list(_pattern_rows(patterns)),
            "groups": patterns.groups,
            "row_names": patterns.row_names,
            "normalization": patterns.normalization,
        },
    )


@view.register
def _(categories: Categories) -> View:
    labels = categories.labels
    return View(
        lambda: _numbered(["Label"], zip(labels)),
        lambda: {"labels": labels},
    )


@view.register
def _(knn: KNN) -> View:
    classes = dict(sorted(Counter(pick(knn.labels, np.flatnonzero(knn.kept))).items()))
    rows = [[label, str(count)] for label, count in classes.items()]
    return View(
        lambda: [Grid(["Class", "Instances"], rows)] if rows else [],
        lambda: {
            "size": knn.size,
            "columns": knn.patterns.feature_names if knn.patterns else [],
            "classes": classes,
            "scale": knn.scale,
            "metric": knn.metric,
            "defaults": knn.defaults,
            "tuned": knn.tuned,
            "incomplete": "fill" if knn.fills_gaps else "skip",
        },
    )


@view.register
def _(weights: FeatureWeights) -> View:
    names = weights.columns or numerals(len(weights))
    ranked = np.argsort(-np.abs(weights.weights), kind="stable")
    rows = [[str(at), names[it], f"{weights.weights[it]:.6g}"] for at, it in enumerate(ranked, 1)]
    return View(
        lambda: [Grid(["Rank", "Feature", "Weight"], rows)],
        lambda: {"weights": weights.weights.tolist(), "columns": names},
    )


@view.register
def _(table: TableOfReal) -> View:
    rows = ([label, *row] for label, row in zip(table.row_labels, table.values, strict=True))
    return View(
        lambda: (
            confusion_grids(table)
            if isinstance(table, Confusion)
            else _numbered(["Label", *table.column_labels], rows)
        ),
        lambda: {
            "columns": table.column_labels,
            "rows": table.row_labels,
            "values": table.values.tolist(),
        },
    )


@view.register
def _(matrix: Matrix) -> View:
    columns = numerals(matrix.values.shape[1])
    return View(
        lambda: _numbered(columns, matrix.values),
        lambda: {"columns": columns, "values": matrix.values.tolist()},
    )


@view.register
def _(table: Table) -> View:
    return View(
        lambda: _numbered(table.columns, table.rows),
        lambda: {"columns": table.columns, "values": table.rows},
    )


@view.register
def _(strings: Strings) -> View:
    return View(
        lambda: _numbered(["String"], zip(strings.strings)),
        lambda: {"labels": strings.strings},
    )
