"""Each type's fields in Praat's files, and how its objects and records are converted."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.errors import KnnPraatError
from knnpraat.formats.praat.fields import (
    Count,
    Field,
    LabelledGrid,
    Labels,
    Numbers,
    Part,
    Record,
    Rows,
    Texts,
)
from knnpraat.objects import (
    KNN,
    Categories,
    Configuration,
    Confusion,
    Dissimilarity,
    FeatureWeights,
    Matrix,
    PatternList,
    PraatObject,
    Strings,
    Table,
    TableOfReal,
)
from knnpraat.wording import counted

COLLECTION = "Collection"
FORMER_NAMES = {"Pattern": "PatternList"}


class Layout(NamedTuple):
    fields: tuple[Field, ...]
    to_record: Callable[[Any], Record]
    from_record: Callable[[Record], PraatObject]
    version: int = 0  # follows the class name, as in "Matrix 2"


# A Matrix keeps each axis in this order: minimum, maximum, step, first.
_X = ("xmin", "xmax", "dx", "x1")
_Y = ("ymin", "ymax", "dy", "y1")
_MATRIX = (
    *(Numbers("xmin"), Numbers("xmax"), Count("nx", least=1), Numbers("dx"), Numbers("x1")),
    *(Numbers("ymin"), Numbers("ymax"), Count("ny", least=1), Numbers("dy"), Numbers("y1")),
    Numbers("z", ("ny", "nx")),
)
_CATEGORIES = (Count("size"), Labels("item", "size"))
_TABLE_OF_REAL = (LabelledGrid("data"),)


def _grid_record(values: Floats, x_axis: list[float], y_axis: list[float]) -> Record:
    rows, columns = values.shape
    axes = dict(zip((*_X, *_Y), (*x_axis, *y_axis), strict=True))
    return {**axes, "nx": columns, "ny": rows, "z": values}


def _patterns_record(patterns: PatternList) -> Record:
    return _grid_record(patterns.values, [1, patterns.width, 1, 1], [1, len(patterns), 1, 1])


def _labels_record(labels: list[str]) -> Record:
    return {"size": len(labels), "item": labels}


def _knn_record(knn: KNN) -> Record:
    kept = knn if knn.kept.all() else knn.take(np.flatnonzero(knn.kept))
    return {
        "nInstances": kept.size,
        "input": kept.patterns and _patterns_record(kept.patterns),
        "output": kept.patterns and _labels_record(kept.labels),
    }


def _knn(record: Record) -> KNN:
    patterns = record["input"] and PatternList(record["input"]["z"])
    labels = record["output"]["item"] if record["output"] else []
    if not record["nInstances"] == len(patterns or ()) == len(labels):
        raise KnnPraatError(
            f"The KNN announces {counted(record['nInstances'], 'instance')}, but has "
            f"{counted(len(patterns or ()), 'pattern')} and {counted(len(labels), 'label')}."
        )
    return KNN(patterns, labels)


def _weights_record(weights: FeatureWeights) -> Record:
    table = TableOfReal(weights.weights[np.newaxis], column_labels=weights.columns or [])
    return {"fweights": {"data": table}}


def _weights(record: Record) -> FeatureWeights:
    table = record["fweights"] and record["fweights"]["data"]
    if (rows := len(table.values) if table else 0) != 1:
        raise KnnPraatError(f"A FeatureWeights needs one row of weights, and this has {rows}.")
    return FeatureWeights(
        table.values[0], table.column_labels if any(table.column_labels) else None
    )


def _contents(record: Record) -> tuple[Floats, list[str], list[str]]:
    table = record["data"]
    return table.values, table.row_labels, table.column_labels


def _table_of_real(kind: type[TableOfReal]) -> Layout:
    return Layout(_TABLE_OF_REAL, lambda it: {"data": it}, lambda record: kind(*_contents(record)))


LAYOUTS = {
    "KNN": Layout(
        (Count("nInstances"), Part("input", _MATRIX), Part("output", _CATEGORIES)),
        _knn_record,
        _knn,
    ),
    "FeatureWeights": Layout((Part("fweights", _TABLE_OF_REAL),), _weights_record, _weights),
    "PatternList": Layout(
        _MATRIX, _patterns_record, lambda record: PatternList(record["z"]), version=2
    ),
    "Matrix": Layout(
        _MATRIX,
        lambda it: _grid_record(it.values, it.x_axis, it.y_axis),
        lambda record: Matrix(record["z"], [record[x] for x in _X], [record[y] for y in _Y]),
        version=2,
    ),
    "Categories": Layout(
        _CATEGORIES, lambda it: _labels_record(it.labels), lambda record: Categories(record["item"])
    ),
    "Strings": Layout(
        (Count("numberOfStrings"), Texts("strings", "numberOfStrings")),
        lambda it: {"numberOfStrings": len(it.strings), "strings": it.strings},
        lambda record: Strings(record["strings"]),
    ),
    "Table": Layout(
        (
            Count("numberOfColumns"),
            Texts("columnHeaders", "numberOfColumns", member="label"),
            Rows("rows", columns="numberOfColumns"),
        ),
        lambda it: {
            "numberOfColumns": len(it.columns),
            "columnHeaders": it.columns,
            "rows": it.rows,
        },
        lambda record: Table(record["columnHeaders"], record["rows"]),
    ),
    "TableOfReal": _table_of_real(TableOfReal),
    "Dissimilarity": _table_of_real(Dissimilarity),
    "Confusion": _table_of_real(Confusion),
    "Configuration": Layout(
        (*_TABLE_OF_REAL, Count("metric"), Numbers("w", ("numberOfColumns",))),
        lambda it: {"data": it, "metric": it.metric, "w": it.axis_weights},
        lambda record: Configuration(*_contents(record), record["metric"], record["w"]),
    ),
}
