"""Praat's Info: a description of any object, in the lines that scripts search for."""

from __future__ import annotations

import math
import time
from collections.abc import Mapping

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.commands.declaration import command
from knnpraat.commands.praat.checks import text_answer
from knnpraat.commands.praat.matrices import to_matrix
from knnpraat.commands.praat.table_of_real_queries import get_fraction_correct
from knnpraat.context import DEFAULT_CONTEXT, Context
from knnpraat.objects import (
    KNN,
    Categories,
    Configuration,
    Confusion,
    FeatureWeights,
    Matrix,
    PatternList,
    PraatObject,
    Strings,
    Table,
    TableOfReal,
)
from knnpraat.results import Report
from knnpraat.wording import number_text


@command("Info")
def info(item: PraatObject, *, context: Context = DEFAULT_CONTEXT) -> Report:
    """Describe an object."""
    lines = [f"Object id: {id}" for id in context.ids]
    if isinstance(item, Confusion):  # Praat gives neither its type nor its name
        lines += _confusion(item)
    else:
        names = (f"Object name: {name}" for name in context.names)
        lines += [f"Object type: {item.type_name}", *names, f"Date: {time.ctime()}", ""]
        lines += _lines(_facts(item))
    return text_answer("\n".join(lines) + "\n")


def _facts(item: PraatObject) -> Mapping[str, float | str]:
    match item:
        case KNN():
            return {"Size of instancebase": item.size}
        case FeatureWeights():
            return {"Number of weights": len(item)}
        case PatternList():
            return _matrix(to_matrix(item))
        case Matrix():
            return _matrix(item)
        case Categories(labels):
            unique = len(set(labels))
            return {"Number of strings": len(labels), "Number of unique categories": unique}
        case Strings(strings):
            return _strings(strings)
        case Configuration(values):
            points, axes = values.shape
            return {"Number of points": points, "Number of dimensions": axes, "Metric": item.metric}
        case Table(columns, rows):
            return {"Number of rows": len(rows), "Number of columns": len(columns)}
        case TableOfReal(values):
            return {"Number of rows": values.shape[0], "Number of columns": values.shape[1]}
    return {}


def _matrix(matrix: Matrix) -> dict[str, float | str]:
    rows, columns = matrix.values.shape
    return {
        **_axis("x", matrix.x_axis, "columns", columns),
        **_axis("y", matrix.y_axis, "rows", rows),
        "Minimum value": np.fmin.reduce(matrix.values, axis=None, initial=math.nan),
        "Maximum value": np.fmax.reduce(matrix.values, axis=None, initial=math.nan),
    }


def _axis(letter: str, axis: list[float], noun: str, count: int) -> dict[str, float | str]:
    low, high, step, first = axis
    return {
        f"{letter}min": low,
        f"{letter}max": high,
        f"Number of {noun}": count,
        f"d{letter}": f"{number_text(step)} (-> sampling rate {number_text(_ratio(1, step))} )",
        f"{letter}1": first,
    }


def _strings(strings: list[str]) -> dict[str, float | str]:
    lengths = [len(text) for text in strings]
    return {
        "Number of strings": len(strings),
        "Total length": f"{sum(lengths)} characters",
        "Shortest string": f"{min(lengths, default=0)} characters",
        "Longest string": f"{max(lengths, default=0)} characters",
    }


def _confusion(confusion: Confusion) -> list[str]:
    """Spelled as Praat spells it, "colums" and a stray semicolon included."""
    counts = confusion.values
    both, y, x = map(_entropy, (counts.ravel(), counts.sum(axis=1), counts.sum(axis=0)))
    y_given_x, x_given_y = both - x, both - y
    return [
        *_lines({"Number of rows": counts.shape[0], "Number of colums": counts.shape[1]}),
        "Entropies (y is row variable):",
        *_lines({"  Total": both, "  Y": y, "  X": x}),
        *_lines({"  Y given x": y_given_x, "  X given y": x_given_y}),
        f"  Dependency of y on x; {number_text(_ratio(y - y_given_x, y))}",
        f"  Dependency of x on y: {number_text(_ratio(x - x_given_y, x))}",
        f"  Symmetrical dependency: {number_text(_ratio(2 * (x + y - both), x + y))}",
        f"  Total number of entries: {number_text(np.floor(counts.sum()))}",
        f" Fraction correct: {number_text(get_fraction_correct(confusion).value)}",
    ]


def _entropy(counts: Floats) -> float:
    if not counts.sum() > 0:
        return math.nan
    shares = counts[counts > 0] / counts.sum()
    return 0.0 - math.fsum(shares * np.log2(shares))  # a bare minus sign would give -0


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else math.nan


def _lines(facts: Mapping[str, float | str]) -> list[str]:
    return [f"{key}: {it if isinstance(it, str) else number_text(it)}" for key, it in facts.items()]
