"""Long, regular tables read by `numpy.loadtxt`."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import reduce
from itertools import count
from typing import NamedTuple

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.formats.tables.numbers import MISSING

_Converters = dict[int | str, Callable[[str], float]]
# Few enough lines to stay in the processor's cache, and for a gap to slow down little else.
_BLOCK_SIZE = 1024
_WHOLLY_QUOTED = re.compile(r' *"([^"]*)"')


class Bulk(NamedTuple):
    numbers: dict[int, Floats]
    texts: dict[int, tuple[list[str], Ints]]  # the distinct cells, and each row's place among them


def read_bulk(
    lines: list[str], delimiter: str | None, width: int, numeric: Collection[int], quotes: bool
) -> Bulk | None:
    """None if anything is irregular: that is for the careful reader, which can name the line."""
    # Each new word gets the next number, so that columns of text fit in the same array.
    others = (at for at in range(width) if at not in numeric)
    codes = {at: defaultdict[str, int](count().__next__) for at in others}
    plain: _Converters = {at: known.__getitem__ for at, known in codes.items()}
    with_gaps: _Converters = {**plain, **dict.fromkeys(numeric, _number_or_gap)}
    columns = np.empty((width, len(lines)))
    try:
        for start in range(0, len(lines), _BLOCK_SIZE):
            block = slice(start, start + _BLOCK_SIZE)
            try:
                columns[:, block] = _load(lines[block], delimiter, width, plain)
            except ValueError:
                columns[:, block] = _load(lines[block], delimiter, width, with_gaps)
        words = {
            at: list(map(_unquoted, known) if quotes else known) for at, known in codes.items()
        }
    except ValueError:
        return None
    texts = {at: (words[at], columns[at].astype(np.int64)) for at in words}
    bulk = Bulk({at: columns[at] for at in numeric}, texts)
    return None if _may_have_empty_row(bulk) else bulk


def _load(lines: list[str], delimiter: str | None, width: int, converters: _Converters) -> Floats:
    if not lines[0].strip():  # loadtxt would warn if all were so
        raise ValueError("an empty line")
    rows = np.loadtxt(
        lines, delimiter=delimiter, comments=None, converters=converters, encoding=None, ndmin=2
    )
    if rows.shape != (len(lines), width):
        raise ValueError("empty lines, or trailing separators")
    return rows.T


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
    return bool(reduce(np.logical_and, blanks).any())
