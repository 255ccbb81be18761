"""How Praat finds a Table's columns, reads their cells as numbers, and sums them up."""

from __future__ import annotations

import math
import re

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.context import Context
from knnpraat.errors import KnnPraatError, suggestion
from knnpraat.objects import NO_LABEL, Table
from knnpraat.objects.labels import encode
from knnpraat.wording import UNDEFINED, listed

_NUMBER = re.compile(r"\s*([-+]?\d++\.?+\d*+(?:[eE][-+]?\d+|(?![eE])))(%?)\s*", re.ASCII)
_GAPS = frozenset({"", NO_LABEL, UNDEFINED})


def column_index(table: Table, label: str) -> int:
    if label not in table.columns:
        hint = suggestion(label, table.columns) or f" It has {listed(table.columns)}."
        raise KnnPraatError(f'In this Table there is no column named "{label}".{hint}')
    return table.columns.index(label)


def leading_number(text: str) -> float:
    """Return the number that a text starts with, or NaN if there is none."""
    found = _NUMBER.match(text)
    if found is None:
        return math.nan
    number = float(found[1]) * (0.01 if found[2] else 1)
    return number if math.isfinite(number) else math.nan


def column_numbers(table: Table, column: int, context: Context | None = None) -> Floats:
    """Read a column as numbers. If any cell holds text, each counts as its alphabetical rank."""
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


# Scripts print all 17 digits, so the statistics round where Praat rounds. It sums in extended
# precision, and keeps that precision a step longer for a TableOfReal than for a Table.


def table_mean(numbers: Floats) -> float:
    return total(numbers) / len(numbers)


def table_standard_deviation(numbers: Floats) -> float:
    with np.errstate(over="ignore"):
        return _root_mean((numbers - table_mean(numbers)) ** 2, len(numbers) - 1)


def mean(numbers: Floats) -> float:
    from fractions import Fraction

    rounded = total(numbers)
    if math.isnan(rounded) or len(numbers) == 0:
        return math.nan
    lost = total(np.append(numbers, -rounded))
    return float((Fraction(rounded) + Fraction(lost)) / len(numbers))


def standard_deviation(numbers: Floats) -> float:
    with np.errstate(over="ignore", invalid="ignore"):
        offsets = numbers - mean(numbers)
        # Dekker's split into halves of 26 bits, whose products are exact.
        scaled = offsets * (2**27 + 1)
        high = scaled - (scaled - offsets)
        low = offsets - high
        return _root_mean(np.concatenate([high**2, 2 * high * low, low**2]), len(numbers) - 1)


def _root_mean(squares: Floats, divisor: int) -> float:
    return math.sqrt(total(squares) / divisor) if divisor > 0 else math.nan


def total(terms: Floats) -> float:
    """Add up an array exactly. The result is NaN if a term is undefined or the sum overflows."""
    try:
        result = math.fsum(terms.ravel())
    except (OverflowError, ValueError):
        return math.nan
    return result if math.isfinite(result) else math.nan
