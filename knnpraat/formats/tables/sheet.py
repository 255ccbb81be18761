"""A table that has been found in a file, before its columns have roles."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from knnpraat.arrays import Floats
from knnpraat.errors import KnnPraatError
from knnpraat.wording import counted

# The layout of a file, and the notation of its numbers, are judged by this many rows.
SAMPLE_SIZE = 500
# A column is kept in blocks, each one string: ten million cells apart would take a gigabyte.
_BLOCK_SIZE = 512
_JOINT = "\0"
# pandas and readr give such a heading to row names that they have read and written again.
_NO_HEADING = ("", "Unnamed: 0", "...1")


class Hints(NamedTuple):
    """What the user said about a file. None leaves it to be found out."""

    sheet: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    skip: int | None = None
    header: bool | None = None
    # The columns that they asked for by name: a row that holds these is the header.
    names: Collection[str] = ()


class Row(NamedTuple):
    line: int  # from 1
    cells: list[str]


class Layout(NamedTuple):
    headings: list[str] | None
    width: int
    sample: list[Row]  # the first rows of data
    passed_over: int  # lines of text above the table


@dataclass
class Sheet:
    source: str
    layout: Layout
    body: Iterator[Row]  # all rows of data, read when they are first needed
    delimiter: str = ","
    notes: list[str] = field(default_factory=list)

    @property
    def headings(self) -> list[str] | None:
        return self.layout.headings

    @property
    def width(self) -> int:
        return self.layout.width

    @property
    def has_row_names(self) -> bool:
        """R and pandas write them in a first column without a heading."""
        return self.headings is not None and self.headings[0] in _NO_HEADING

    @cached_property
    def names(self) -> list[str]:
        """A distinct name for each column."""
        headings = enumerate(self.headings or [""] * self.width, start=1)
        return distinct(heading or f"column {number}" for number, heading in headings)

    @property
    def lines(self) -> Sequence[int]:
        """The line on which each row starts."""
        return self._packed[0]

    def sample(self, column: int) -> list[str]:
        return [cells[column] for _, cells in self.layout.sample if column < len(cells)]

    def texts(self, column: int) -> list[str]:
        blocks = self._packed[1][column]
        return _JOINT.join(blocks).split(_JOINT) if blocks else []

    def read_in_bulk(self, columns: Collection[int], decimal_commas: bool) -> dict[int, Floats]:
        """These columns as numbers, where the format has a fast way and the file allows it."""
        return {}

    @cached_property
    def _packed(self) -> tuple[list[int], list[list[str]]]:
        lines: list[int] = []
        columns: list[list[str]] = [[] for _ in range(self.width)]
        while block := list(islice(self.body, _BLOCK_SIZE)):
            lines += [row.line for row in block]
            by_column = zip(*map(self._fitted, block), strict=True)
            for blocks, cells in zip(columns, by_column, strict=True):
                blocks.append(_JOINT.join(cells))
        return lines, columns

    def _fitted(self, row: Row) -> list[str]:
        line, cells = row
        width = self.layout.width
        if len(cells) == width:
            return cells
        if len(cells) < width or any(cells[width:]):
            raise KnnPraatError(
                f"{self.source}, line {line}: expected {counted(width, 'cell')}, as the table "
                f"has, but found {len(cells)}. Mend that line, or say how the file is laid out "
                "with --delimiter or --skip."
            )
        return cells[:width]


def folded(name: str) -> str:
    """Names of columns match whatever their letter case and spacing."""
    return " ".join(name.casefold().split())


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with `_2`, `_3` and so on after those that came before."""
    names = list(names)
    taken, copies = set(names), dict.fromkeys(names, 0)
    for place, name in enumerate(names):
        copies[name] += 1
        if copies[name] > 1:
            while f"{name}_{copies[name]}" in taken:
                copies[name] += 1
            names[place] = f"{name}_{copies[name]}"
            taken.add(names[place])
    return names
