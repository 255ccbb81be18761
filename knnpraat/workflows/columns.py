"""The columns of the tables in a text, to tell measurements from labels and counts."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

# Two spaces stand for the gaps in a table that is laid out for the eye.
_DELIMITERS = ("\t", "  ", ";", ",", " ")
_PROSE = re.compile(r"[:=] |[^\W\d]\.$")
_FRACTION = re.compile(r"(?<![\w.])[0-9]*(?:\.[0-9]*[1-9]|(?:\.0*)?[eE]-[0-9])")
_SIGNED_ZERO = re.compile(r"-(?=0\.0+$)")


def lines_with_other_labels(wanted: list[str], got: list[str], one_table: bool) -> set[int]:
    """The places of the lines that differ in a column without a fraction on either side.

    Such a column holds labels or whole numbers, for which no tolerance is meant.
    """
    places = set()
    for delimiter, rows in _tables(wanted[: len(got)], one_table):
        pairs = [(_cells(wanted[row], delimiter), _cells(got[row], delimiter)) for row in rows]
        measured = {
            column
            for pair in pairs
            for cells in pair
            for column, cell in enumerate(cells)
            if _FRACTION.search(cell)
        }
        for row, pair in zip(rows, pairs, strict=True):
            for column, (one, other) in enumerate(zip(*pair, strict=False)):
                exact = column not in measured
                if exact and _SIGNED_ZERO.sub("", one) != _SIGNED_ZERO.sub("", other):
                    places.add(row)
    return places


def _tables(lines: Sequence[str], one_table: bool) -> Iterator[tuple[str, range]]:
    """Each run of lines with equally many cells, and what parts those."""
    if one_table:
        yield next((it for it in "\t;," if it in lines[0]), "\t"), range(len(lines))
        return
    start = 0
    while start < len(lines):
        delimiter = next((it for it in _DELIMITERS if it in lines[start].strip(" ")), " ")
        width, end = _width(lines[start], delimiter), start + 1
        while width and end < len(lines) and _width(lines[end], delimiter) == width:
            end += 1
        if end - start > 1 or delimiter == "\t":
            yield delimiter, range(start, end)
        start = end


def _width(line: str, delimiter: str) -> int:
    return 0 if delimiter == " " and _PROSE.search(line) else len(_cells(line, delimiter))


def _cells(line: str, delimiter: str) -> list[str]:
    if delimiter[0] == " ":
        return re.split(f"{delimiter}+", line.strip(" "))
    if '"' in line:
        with suppress(csv.Error):
            return next(csv.reader([line], delimiter=delimiter))
    return line.split(delimiter)
