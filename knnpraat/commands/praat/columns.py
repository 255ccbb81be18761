"""How Praat finds a Table's columns, reads their cells as numbers, and sums them up."""

from __future__ import annotations

import math
import re

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.commands.context import Context
from knnpraat.errors import KnnPraatError, suggestion
from knnpraat.objects import NO_LABEL, Table
from knnpraat.objects.labels import encode
from knnpraat.wording import UNDEFINED, listed

_NUMBER = re.compile(r"\s*([-+]?\d+\.?\d*(?:[eE][-+]?\d+)?)(%?)\s*", re.ASCII)
_GAPS = frozenset({"", NO_LABEL, UNDEFINED})


def column_index(table: Table, label: str) -> int:
    if label not in table.columns:
        hint = suggestion(label, table.columns) or f" It has {listed(table.columns)}."
        raise KnnPraatError(f'In this Table there is no column named "{label}".{hint}')
    return table.columns.index(label)


def leading_number(text: str) -> float:
    """The number that a text starts with; NaN if there is none."""
    found = _NUMBER.match(text)
    if found is None:
        return math.nan
    number = float(found[1]) * (0.01 if found[2] else 1)
    return number if math.isfinite(number) else math.nan


def column_numbers(table: Table, column: int, context: Context | None = None) -> Floats:
    """A column as numbers. If any cell holds text, each cell counts as its alphabetical rank."""
    cells = [row[column] for row in table.rows]
    distinct, codes = encode(cells)
    words = (it for it in distinct if not _NUMBER.fullmatch(it) and it.strip() not in _GAPS)
    word = next(words, None)
    if word is None:
        return np.array([leading_number(it) for it in distinct], dtype=np.float64)[codes]
    if context:
        context.note(
            f'Column "{table.columns[column]}" holds text, such as "{word}". As in Praat, '
            "each of its cells counts as its rank in alphabetical order."
        )
    return (codes + 1).astype(np.float64)


def mean(numbers: Floats) -> float:
    return _sum_divided(numbers, len(numbers))


def standard_deviation(numbers: Floats) -> float:
    with np.errstate(over="ignore"):
        squares = (numbers - mean(numbers)) ** 2
    return math.sqrt(_sum_divided(squares, len(numbers) - 1))


def _sum_divided(terms: Floats, divisor: int) -> float:
    """Rounded only once. Praat sums in extended precision, and scripts print all 17 digits."""
    from fractions import Fraction

    if divisor < 1 or not np.isfinite(terms).all():
        return math.nan
    try:
        total = math.fsum(terms)
    except OverflowError:
        return math.nan
    lost = math.fsum(np.append(terms, -total))
    return float((Fraction(total) + Fraction(lost)) / divisor)
