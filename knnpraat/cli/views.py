"""What `show` says about each type of object."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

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
from knnpraat.objects.recipe import Filling
from knnpraat.reporting.score_tables import confusion_matrix, confusion_scores
from knnpraat.results import Grid
from knnpraat.wording import numerals


def grids(item: PraatObject) -> Sequence[Grid]:
    """Return the tables that show an object. Long ones make their rows only when asked."""
    match item:
        case KNN():
            rows = [[label, str(count)] for label, count in _class_sizes(item).items()]
            return [Grid(["Class", "Instances"], rows)] if rows else []
        case FeatureWeights(weights):
            names = item.columns or numerals(len(item))
            ranked = enumerate(np.argsort(-np.abs(weights), kind="stable"), 1)
            rows = [[str(rank), names[it], f"{weights[it]:.6g}"] for rank, it in ranked]
            return [Grid(["Rank", "Feature", "Weight"], rows)]
        case Confusion():
            return [confusion_matrix(item), *confusion_scores(item)]
        case PatternList():
            beside = {"Name": item.row_names, "Group": item.groups}
            given = {heading: texts for heading, texts in beside.items() if texts}
            return _numbered([*given, *item.feature_names], _pattern_rows(item), *given.values())
        case TableOfReal():
            return _numbered(["Label", *item.column_labels], item.values, item.row_labels)
        case Matrix(values):
            return _numbered(numerals(values.shape[1]), values)
        case Table():
            return _numbered(item.columns, item.rows)
        case Categories(labels):
            return _numbered(["Label"], zip(labels))
        case Strings(strings):
            return _numbered(["String"], zip(strings))
    raise TypeError(f"{item.type_name} cannot be shown")


def document(item: PraatObject) -> dict[str, Any]:
    """Return an object's contents for `show --json`."""
    match item:
        case KNN():
            return {
                "size": item.size,
                "columns": item.patterns.feature_names if item.patterns else [],
                "classes": _class_sizes(item),
                "scale": item.predictor.scale,
                "metric": item.predictor.metric,
                "defaults": item.defaults,
                "tuned": item.tuned,
                "blend": [vars(member) for member in item.blend],
                "incomplete": "fill" if item.step(Filling) else "skip",
            }
        case FeatureWeights(weights):
            return {"weights": weights.tolist(), "columns": item.columns or numerals(len(item))}
        case PatternList():
            return {
                "columns": item.feature_names,
                "values": list(_pattern_rows(item)),
                "groups": item.groups,
                "row_names": item.row_names,
                "normalization": item.normalization,
            }
        case TableOfReal(values, row_labels, column_labels):
            return {"columns": column_labels, "rows": row_labels, "values": values.tolist()}
        case Matrix(values):
            return {"columns": numerals(values.shape[1]), "values": values.tolist()}
        case Table():
            return {"columns": item.columns, "values": item.rows}
        case Categories(texts) | Strings(texts):
            return {"labels": texts}
    raise TypeError(f"{item.type_name} cannot be shown")


def _class_sizes(knn: KNN) -> dict[str, int]:
    return dict(sorted(Counter(pick(knn.labels, np.flatnonzero(knn.kept))).items()))


def _numbered(headings: list[str], rows: Iterable[Iterable[Any]], *labels: list[str]) -> list[Grid]:
    """Make a table in which each row starts with its number and its entry in each of `labels`."""
    cells = (
        [str(number), *texts, *map(_cell, row)]
        for number, (row, *texts) in enumerate(zip(rows, *labels, strict=True), 1)
    )
    return [Grid(["Row", *headings], cells)]


def _cell(value: str | float) -> str:
    if isinstance(value, str):
        return value
    return "?" if math.isnan(value) else f"{value:.10g}"


def _pattern_rows(patterns: PatternList) -> Iterator[list[Any]]:
    """Yield each row's cells, with words in the place of a nominal feature's codes."""
    words = {column: patterns.words(column) for column in np.flatnonzero(patterns.nominal).tolist()}
    for row, values in enumerate(patterns.values):
        cells = values.tolist()
        for column, texts in words.items():
            cells[column] = texts[row] or math.nan
        yield cells
