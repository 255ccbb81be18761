"""Questions about a Table."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.commands.declaration import command
from knnpraat.commands.praat.checks import Natural, answer, number_of, place, text_answer
from knnpraat.commands.praat.columns import (
    column_index,
    column_numbers,
    table_mean,
    table_standard_deviation,
    total,
)
from knnpraat.context import DEFAULT_CONTEXT, Context
from knnpraat.errors import KnnPraatError
from knnpraat.objects import NO_LABEL, Table
from knnpraat.results import Report


@command("Get value")
def get_value(table: Table, *, row: Natural, column: str) -> Report:
    """Give the text in a cell."""
    cells = table.rows[place(row, len(table.rows), "row")]
    return text_answer(cells[column_index(table, column)])


@command("Get number of rows")
def get_number_of_rows(table: Table) -> Report:
    """Count the rows."""
    return answer(len(table.rows), " rows")


@command("Get number of columns")
def get_number_of_columns(table: Table) -> Report:
    """Count the columns."""
    return answer(len(table.columns), " columns")


@command("Get column label")
def get_column_label(table: Table, *, column: Natural) -> Report:
    """Give the name of a column."""
    return text_answer(table.columns[place(column, len(table.columns), "column")])


@command("Get column index")
def get_column_index(table: Table, *, label: str) -> Report:
    """Give the number of the column with this name, or 0."""
    return answer(number_of(label, table.columns), f" (index of column {label})")


@command("Search column")
def search_column(table: Table, *, column: str, value: str) -> Report:
    """Give the number of the first row that has this text in the column, or 0."""
    index = column_index(table, column)
    found = (number for number, row in enumerate(table.rows, 1) if row[index] == value)
    # Praat does not close the parenthesis.
    return answer(next(found, 0), f" (first row in which {column} is {value}")


@command("List")
def list_table(table: Table, *, include_row_numbers: bool = True) -> Report:
    """Print the whole table, with tabs between its cells."""
    lines = ["\t".join(it or NO_LABEL for it in row) for row in (table.columns, *table.rows)]
    if include_row_numbers:
        lines = [f"{number or 'row'}\t{line}" for number, line in enumerate(lines)]
    return text_answer("\n".join(lines) + "\n")


def _declare_statistic(title: str, compute: Callable[[Floats], float]) -> None:
    name = title.removeprefix("Get ")

    @command(title)
    def get_statistic(table: Table, *, column: str, context: Context = DEFAULT_CONTEXT) -> Report:
        """Sum up a column in one number. Every cell must be defined."""
        numbers = column_numbers(table, column_index(table, column), context)
        if len(gaps := np.flatnonzero(np.isnan(numbers))):
            raise KnnPraatError(
                f"Cannot compute the {name}: the cell in row {gaps[0] + 1} of column “{column}” is "
                "undefined. Extract the rows that have a value first."
            )
        number = float(compute(numbers)) if len(numbers) else math.nan
        return answer(number, f" ({name} of {column})")


_declare_statistic("Get sum", total)
_declare_statistic("Get mean", table_mean)
_declare_statistic("Get standard deviation", table_standard_deviation)
_declare_statistic("Get minimum", np.min)
_declare_statistic("Get maximum", np.max)
