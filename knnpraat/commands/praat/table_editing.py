"""Changing a Table: its cells, its rows and columns, and their order."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from knnpraat.commands.declaration import command
from knnpraat.commands.praat.checks import Natural, place, removable
from knnpraat.commands.praat.columns import column_index, column_numbers
from knnpraat.commands.setting_types import Seed
from knnpraat.commands.settings import Formula
from knnpraat.errors import KnnPraatError
from knnpraat.objects import Table
from knnpraat.wording import counted, number_text


@command("Set string value", edits=True)
def set_string_value(table: Table, *, row: Natural, column: str, value: str) -> None:
    """Put a text in a cell."""
    _write(table, row, column, value)


@command("Set numeric value", edits=True)
def set_numeric_value(table: Table, *, row: Natural, column: str, value: float) -> None:
    """Put a number in a cell."""
    _write(table, row, column, number_text(value))


@command("Append row", edits=True)
def append_row(table: Table) -> None:
    """Add an empty row at the bottom."""
    table.rows.append([""] * len(table.columns))


@command("Insert row", edits=True)
def insert_row(table: Table, *, position: Natural) -> None:
    """Add an empty row, which gets this number."""
    table.rows.insert(_opening(position, len(table.rows), "row"), [""] * len(table.columns))


@command("Remove row", edits=True)
def remove_row(table: Table, *, row: Natural) -> None:
    """Take out a row."""
    del table.rows[removable(row, len(table.rows), "row")]


@command("Append column", changes=True)
def append_column(table: Table, *, label: str) -> Table:
    """Add an empty column at the right."""
    return insert_column(table, position=len(table.columns) + 1, label=label)


@command("Insert column", changes=True)
def insert_column(table: Table, *, position: Natural, label: str) -> Table:
    """Add an empty column, which gets this number."""
    at = _opening(position, len(table.columns), "column")
    columns = [*table.columns[:at], label, *table.columns[at:]]
    return Table(columns, [[*row[:at], "", *row[at:]] for row in table.rows])


@command("Remove column", changes=True)
def remove_column(table: Table, *, column: str) -> Table:
    """Take out a column."""
    at = removable(column_index(table, column) + 1, len(table.columns), "column")
    columns, *rows = (row[:at] + row[at + 1 :] for row in (table.columns, *table.rows))
    return Table(columns, rows)


@command("Set column label (index)", changes=True)
def set_column_label(table: Table, *, column: Natural, label: str) -> Table:
    """Rename the column that has this number."""
    columns = list(table.columns)
    columns[place(column, len(columns), "column")] = label
    return Table(columns, table.rows)


@command("Set column label (label)", changes=True)
def replace_column_label(table: Table, *, old_label: str, new_label: str) -> Table:
    """Rename the column that has this name."""
    return set_column_label(table, column=column_index(table, old_label) + 1, label=new_label)


@command("Formula", changes=True)
def apply_formula(table: Table, *, column: str, formula: Formula) -> Table:
    """Compute every cell of a column."""
    return apply_formula_to_range(table, from_column=column, to_column=column, formula=formula)


@command("Formula (column range)", changes=True)
def apply_formula_to_range(
    table: Table, *, from_column: str, to_column: str, formula: Formula
) -> Table:
    """Compute every cell of neighbouring columns, row by row."""
    columns = range(column_index(table, from_column), column_index(table, to_column) + 1)
    changed = table.copy()
    for number, row in enumerate(changed.rows, 1):
        for column in columns:
            result = formula(changed, number, column + 1)
            row[column] = result if isinstance(result, str) else number_text(result)
    return changed


@command("Sort rows", changes=True)
def sort_rows(table: Table, *, columns: Sequence[str]) -> Table:
    """Order the rows by one or more columns. Undefined values go last."""
    keys = [column_numbers(table, column_index(table, label)) for label in columns]
    if not keys:
        raise KnnPraatError("Name at least one column to sort by.")
    return Table(table.columns, [table.rows[row] for row in np.lexsort(keys[::-1])])


@command("Randomize rows", changes=True)
def randomize_rows(table: Table, *, seed: Seed = 0) -> Table:
    """Put the rows in a random order."""
    order = np.random.RandomState(seed).permutation(len(table.rows))
    return Table(table.columns, [table.rows[row] for row in order])


def _write(table: Table, row: int, column: str, text: str) -> None:
    table.rows[place(row, len(table.rows), "row")][column_index(table, column)] = text


def _opening(position: int, count: int, noun: str) -> int:
    if position > count + 1:
        raise KnnPraatError(
            f"Cannot insert {noun} {number_text(position)}: the Table has "
            f"{counted(count, noun)}, so the position can be at most {count + 1}."
        )
    return position - 1
