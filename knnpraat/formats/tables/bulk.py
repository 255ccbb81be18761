"""Long, regular tables in one pass of `numpy.loadtxt`."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from itertools import count
from typing import NamedTuple

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.formats.tables.numbers import MISSING

_Converter = Callable[[str], float]
_WHOLLY_QUOTED = re.compile(r' *"([^"]*)"')


class Bulk(NamedTuple):
    numbers: dict[int, Floats]
    texts: dict[int, tuple[list[str], Ints]]  # the distinct cells, and each row's place among them


def read_bulk(
    lines: list[str], delimiter: str | None, width: int, numeric: Collection[int], quotes: bool
) -> Bulk | None:
    """None if anything is irregular: that is for the careful reader, which can name the line."""
    for to_number in (None, _number_or_gap):  # the second is slower, and takes missing values
        with suppress(ValueError):
            bulk = _load(lines, delimiter, width, dict.fromkeys(numeric, to_number))
            if quotes:
                for words, _ in bulk.texts.values():
                    words[:] = map(_unquoted, words)
            return None if to_number and _may_have_empty_row(bulk) else bulk
    return None


def _load(
    lines: list[str], delimiter: str | None, width: int, numeric: dict[int, _Converter | None]
) -> Bulk:
    # Each new word gets the next number, so that a column of text fits in the same array.
    codes = {
        at: defaultdict[str, int](count().__next__) for at in range(width) if at not in numeric
    }
    converters: dict[int | str, _Converter] = {at: known.__getitem__ for at, known in codes.items()}
    converters |= {at: converter for at, converter in numeric.items() if converter}
    table = np.loadtxt(
        lines, delimiter=delimiter, comments=None, converters=converters, encoding=None, ndmin=2
    )
    if table.shape != (len(lines), width):
        raise ValueError("empty lines, or trailing separators")
    texts = {at: (list(known), table[:, at].astype(np.int64)) for at, known in codes.items()}
    columns = np.asfortranarray(table)
    return Bulk({at: columns[:, at] for at in numeric}, texts)


def _number_or_gap(cell: str) -> float:
    try:
        number = float(cell)
    except ValueError:
        if cell.strip() in MISSING:
            return math.nan
        raise
    if "_" in cell or not cell.isascii():  # numbers to Python alone
        raise ValueError(cell)
    return number


def _unquoted(cell: str) -> str:
    if '"' not in cell:
        return cell
    if match := _WHOLLY_QUOTED.fullmatch(cell):
        return match[1]
    raise ValueError(cell)


def _may_have_empty_row(bulk: Bulk) -> bool:
    blanks = [np.isnan(values) for values in bulk.numbers.values()]
    for words, codes in bulk.texts.values():
        blanks.append(np.array([not word.strip() for word in words])[codes])
    return bool(np.all(blanks, axis=0).any())
