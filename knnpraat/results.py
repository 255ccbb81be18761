"""What commands tell: plain data that each front end renders in its own way."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from knnpraat.notebook import html_block, html_table
from knnpraat.objects import PraatObject
from knnpraat.wording import printable

# The metadata of a field of a `Report` that is for people, or for Python alone.
NOT_IN_JSON = {"json": False}
_LONGEST_SUMMARY, _MOST_ROWS = 200, 100


class Grid(NamedTuple):
    """A table for people to read."""

    headings: Sequence[str]
    rows: Iterable[Sequence[str]]
    title: str = ""

    def columns(self) -> list[Sequence[str]]:
        """Each with its heading first, and fit to print."""
        rows = (map(printable, row) for row in (self.headings, *self.rows))
        return list(zip(*rows, strict=True))

    def text(self) -> str:
        padded = map(_padded, self.columns())
        return "\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True))

    def html(self) -> str:
        rows = list(self.rows)
        return html_table(self.headings, rows[:_MOST_ROWS], len(rows), self.title)


def holds_numbers(column: Sequence[str]) -> bool:
    return not any(cell.strip("0123456789.+-e% ?<") or cell == "e" for cell in column[1:])


def _padded(column: Sequence[str]) -> list[str]:
    if all(map(str.isascii, column)):
        widths = list(map(len, column))
    else:
        from rich.cells import cell_len

        widths = list(map(cell_len, column))
    widest, flush_right = max(widths), holds_numbers(column)
    pairs = zip((" " * (widest - width) for width in widths), column, strict=True)
    return [gap + cell if flush_right else cell + gap for gap, cell in pairs]


class Named(NamedTuple):
    """A new object that brings its own name, as those in a file do."""

    name: str
    object: PraatObject


@dataclass
class Report:
    """A query's answer. A script gets `value` or `text`; a subclass's fields go into `--json`."""

    value: Any
    text: str = field(metadata=NOT_IN_JSON)
    grids: Sequence[Grid] = field(default=(), kw_only=True, repr=False, metadata=NOT_IN_JSON)
    # The data frame that Python gave the command, if any.
    frame: Any = field(default=None, kw_only=True, compare=False, metadata=NOT_IN_JSON)

    def __init_subclass__(cls) -> None:
        # `dataclass` would write one that prints every field, unless the class has its own.
        cls.__repr__ = Report.__repr__  # type: ignore[method-assign]

    def as_json(self) -> dict[str, Any]:
        names = [entry.name for entry in fields(self) if entry.metadata != NOT_IN_JSON]
        return {name: item for name in names if (item := getattr(self, name)) is not None}

    def __str__(self) -> str:
        return self.text

    @property
    def summary(self) -> str:
        """In one short line."""
        line = " ".join(self.text.split())
        return line if len(line) <= _LONGEST_SUMMARY else f"{line[:_LONGEST_SUMMARY]}..."

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {printable(self.summary)}>"

    def _repr_html_(self) -> str:
        return html_block(self.text, (grid.html() for grid in self.grids))
