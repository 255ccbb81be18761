"""New objects from a TableOfReal: a part of it, several joined, or another type."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from knnpraat.arrays import Ints
from knnpraat.commands.declaration import command
from knnpraat.commands.praat.checks import Count, place, require_size, storable, with_suffix
from knnpraat.commands.praat.criteria import TextCriterion, matching_texts
from knnpraat.commands.settings import Formula
from knnpraat.context import DEFAULT_CONTEXT, Context
from knnpraat.errors import KnnPraatError
from knnpraat.objects import NO_LABEL, Categories, Matrix, PatternList, Table, TableOfReal
from knnpraat.objects.labels import pick
from knnpraat.results import Named
from knnpraat.wording import counted, listed, number_text

_RANGE = re.compile(r"(\d{1,15})(?::(\d{1,15}))?", re.ASCII)


@command("Extract row ranges", "Extract rows by number", makes="{table}_rows")
def extract_row_ranges(table: TableOfReal, *, ranges: str) -> TableOfReal:
    """Copy rows by number, as in "1 3:5 9:7"."""
    height, width = table.values.shape
    return _rows(table, _expanded(ranges, height, width, "row"))


@command("Extract column ranges", "Extract columns by number", makes="{table}_cols")
def extract_column_ranges(table: TableOfReal, *, ranges: str) -> TableOfReal:
    """Copy columns by number, as in "1 3:5 9:7"."""
    height, width = table.values.shape
    columns = _expanded(ranges, width, height, "column")
    labels = pick(table.column_labels, columns)
    return TableOfReal(table.values[:, columns], table.row_labels, labels)


@command("Extract rows where", makes="{table}_rows")
def extract_rows_where(table: TableOfReal, *, condition: Formula) -> TableOfReal:
    """Copy the rows in which a formula is not 0 for at least one cell."""
    rows, columns = (range(1, count + 1) for count in table.values.shape)
    passing = [any(storable(condition(table, row, column)) for column in columns) for row in rows]
    return _rows(table, np.flatnonzero(passing))


@command("Extract rows where label", makes="{table}")
def extract_rows_where_label(
    table: TableOfReal, *, criterion: TextCriterion, text: str, context: Context = DEFAULT_CONTEXT
) -> Named:
    """Copy the rows whose label passes a test."""
    rows = matching_texts(table.row_labels, criterion, text)
    return with_suffix(_rows(table, rows), text, context)


@command("Append", makes="appended")
def append_tables(*tables: TableOfReal) -> TableOfReal:
    """Join tables one below the other. As in Praat, the last one gives the column labels."""
    widths = dict.fromkeys(len(table.column_labels) for table in tables)
    if len(widths) > 1:
        raise KnnPraatError(f"Numbers of columns do not match: the tables have {listed(widths)}.")
    return replace(
        tables[-1],
        values=np.vstack([table.values for table in tables]),
        row_labels=[label for table in tables for label in table.row_labels],
    )


@command(
    "To PatternList and Categories",
    "To Pattern and Categories",
    "Split into Pattern and Categories",
    makes="{table}",
)
def to_pattern_list_and_categories(
    table: TableOfReal,
    *,
    from_row: Count = 0,
    to_row: Count = 0,
    from_column: Count = 0,
    to_column: Count = 0,
) -> tuple[PatternList, Categories]:
    """Split a table into its numbers and its row labels. A 0 stands for the table's edge."""
    rows = _span(from_row, to_row, len(table.row_labels), "row")
    columns = _span(from_column, to_column, len(table.column_labels), "column")
    # Named features would be matched by name, and scripts count on Praat's matching by position.
    patterns = PatternList(table.values[rows, columns])
    return patterns, Categories([label or NO_LABEL for label in table.row_labels[rows]])


@command("To TableOfReal", makes="{table}")
def to_table_of_real(table: TableOfReal) -> TableOfReal:
    """Copy a Dissimilarity, Configuration or Confusion as a plain table."""
    return TableOfReal(table.values, table.row_labels, table.column_labels)


@command("To Matrix", makes="{table}")
def to_matrix(table: TableOfReal) -> Matrix:
    """Copy the numbers without their labels."""
    return Matrix(table.values)


@command("To Table", makes="{table}")
def to_table(table: TableOfReal, *, label_column: str = "rowLabel") -> Table:
    """Copy the table as text, with the row labels in a first column of this name."""
    rows = zip(table.row_labels, table.values.tolist(), strict=True)
    return Table(
        [label_column, *(label or NO_LABEL for label in table.column_labels)],
        [[label or NO_LABEL, *map(number_text, numbers)] for label, numbers in rows],
    )


def _rows(table: TableOfReal, rows: Ints) -> TableOfReal:
    if len(rows) == 0:
        raise KnnPraatError("No row matches this criterion, and a TableOfReal cannot be empty.")
    return TableOfReal(table.values[rows], pick(table.row_labels, rows), table.column_labels)


def _expanded(ranges: str, count: int, breadth: int, noun: str) -> Ints:
    """The indices that ranges stand for, among `count` rows or columns of `breadth` cells."""
    indices: list[int] = []
    for word in re.sub(r"\s*:\s*", ":", ranges).split() or [""]:
        found = _RANGE.fullmatch(word)
        if found is None:
            raise KnnPraatError(f'"{word}" is no range of {noun}s. Write them as in "1 3:5".')
        first, last = (place(int(number), count, noun) for number in found.groups(found[1]))
        indices += range(first, last + 1) if first <= last else range(first, last - 1, -1)
        require_size(len(indices), breadth)
    return np.array(indices, dtype=np.int64)


def _span(first: int, last: int, count: int, noun: str) -> slice:
    first, last = first or 1, last or count
    if not first <= last <= count:
        raise KnnPraatError(
            f"Invalid {noun} selection: from {number_text(first)} to {number_text(last)}, "
            f"in a table of {counted(count, noun)}."
        )
    return slice(first - 1, last)
