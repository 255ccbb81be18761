"""Long, regular tables read a block of rows at a time."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from functools import partial, reduce
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.formats.tables.cells import Cells
from knnpraat.formats.tables.lines import Lines
from knnpraat.formats.tables.numbers import MISSING
from knnpraat.objects.labels import pick

_Converters = dict[int | str, Callable[[str], float]]
# Much of the work holds the interpreter, so more would only wait.
_THREADS = 2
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
    blocks, load = lines.blocks(), partial(_load_block, style, width, numeric)
    try:
        with ThreadPoolExecutor(_THREADS) as pool:
            while batch := list(islice(blocks, 4 * _THREADS)):
                for rows, words in pool.map(load, batch):
                    for at, met in words.items():
                        renumbered = np.array([codes[at][word] for word in met])
                        rows[:, at] = renumbered[rows[:, at].astype(np.int64)]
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


def _load_block(
    style: Style, width: int, numeric: Collection[int], block: str
) -> tuple[Floats, dict[int, dict[str, int]]]:
    """The rows, and the block's own numbering of the words in each column of text."""
    words = {at: _numbering() for at in range(width) if at not in numeric}
    plain: _Converters = {at: met.__getitem__ for at, met in words.items()}
    if (rows := _load_simple(block, style, width, plain)) is not None:
        return rows, words
    try:
        return _load(block, style, width, plain), words
    except ValueError:
        return _load(block, style, width, plain | dict.fromkeys(numeric, _number_or_gap)), words


def _load_simple(block: str, style: Style, width: int, words: _Converters) -> Floats | None:
    """None unless the rows are simple and most numbers short; `loadtxt` takes those others."""
    if style.delimiter is None or not style.delimiter.isascii() or width == 1:
        return None
    cells = Cells.of(style.swapped(block), style.swapped(style.delimiter), width, style.quotes)
    numeric = [at for at in range(width) if at not in words]
    if cells is None or not (numbers := cells.only(numeric)).are_mostly_short():
        return None
    values = numbers.decimals()
    others = np.isnan(values)
    values[others] = list(map(_number_or_gap, numbers.only(others).texts()))
    columns = np.empty(cells.starts.shape)
    columns[numeric] = values
    for at in set(range(width)).difference(numeric):
        columns[at] = list(map(words[at], cells.only(at).texts()))
    return columns.T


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
