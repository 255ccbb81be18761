"""Long, regular tables read a block of rows at a time."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import reduce
from itertools import count
from typing import NamedTuple

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.formats.tables.lines import Lines
from knnpraat.objects.labels import pick
from knnpraat.objects.numbers import MISSING

_Converters = dict[int | str, Callable[[str], float]]
_SWAPPED_MARKS = bytes.maketrans(b",.", b".,")


class Style(NamedTuple):
    delimiter: str | None  # None: runs of spaces
    quotes: bool
    decimal_commas: bool

    def swapped(self, text: str) -> str:
        """loadtxt knows decimal points only, so commas trade places with points, and back."""
        return text.encode().translate(_SWAPPED_MARKS).decode() if self.decimal_commas else text


class Bulk(NamedTuple):
    rows: int
    numbers: dict[int, Floats]
    texts: dict[int, tuple[list[str], Ints]]  # the distinct cells, and each row's place among them


def read_bulk(lines: Lines, style: Style, width: int, numeric: Collection[int]) -> Bulk | None:
    """None if anything is irregular: that is for the careful reader, which can name the line."""
    codes = {at: _numbering() for at in range(width) if at not in numeric}
    columns, filled = np.empty((width, lines.count())), 0
    try:
        for block in lines.blocks():
            rows = _load_block(block, style, width, codes)
            columns[:, filled : filled + len(rows)] = rows.T
            filled += len(rows)
    except ValueError:
        return None
    texts = {
        at: (style.swapped("\n".join(known)).split("\n"), columns[at].astype(np.int64))
        for at, known in codes.items()
    }
    bulk = Bulk(filled, {at: columns[at] for at in numeric}, texts)
    return None if _may_have_empty_row(bulk) else bulk


def _numbering() -> dict[str, int]:
    """Each new word gets the next number, so that columns of text fit in an array too."""
    return defaultdict(count().__next__)


def _load_block(block: str, style: Style, width: int, codes: dict[int, dict[str, int]]) -> Floats:
    """The block as (rows, columns), with each cell of text replaced by its code."""
    words: _Converters = {at: known.__getitem__ for at, known in codes.items()}
    try:
        return _load(block, style, width, words)
    except ValueError:
        return _load(block, style, width, dict.fromkeys(range(width), _number_or_gap) | words)


def _load(block: str, style: Style, width: int, converters: _Converters) -> Floats:
    quoted = style.quotes and '"' in block
    if not block.strip() or (quoted and not _is_well_quoted(block, style.delimiter or " \t")):
        raise ValueError("loadtxt would warn of this, or let it pass")
    lines = style.swapped(block).split("\n")
    rows = np.loadtxt(
        lines,
        delimiter=style.delimiter and style.swapped(style.delimiter),
        quotechar='"' if quoted else None,
        comments=None,
        converters=converters,
        encoding=None,
        ndmin=2,
    )
    if rows.shape != (len(lines), width):
        raise ValueError("empty lines, trailing separators, or a line break in a cell")
    return rows


def _is_well_quoted(block: str, delimiters: str) -> bool:
    """Whether quotation marks come in pairs, with a cell's edge or another pair on each side."""
    signs = np.frombuffer(f"\n{block}\n".encode(), np.uint8)
    marks = np.flatnonzero(signs == ord('"'))
    outside = signs[marks[::2] - 1].tobytes() + signs[marks[1::2] + 1].tobytes()
    return len(marks) % 2 == 0 and not outside.translate(None, f'\n"{delimiters}'.encode())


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


def _may_have_empty_row(bulk: Bulk) -> bool:
    blank = reduce(np.logical_and, map(np.isnan, bulk.numbers.values()))
    rows = np.flatnonzero(blank)
    for words, codes in bulk.texts.values():
        rows = rows[[not word.strip() for word in pick(words, codes[rows])]]
    return len(rows) > 0
