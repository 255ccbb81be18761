"""New objects from a Table: some of its rows, several tables joined, or its numbers."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from knnpraat.commands.declaration import command
from knnpraat.commands.praat.checks import number_of, storable, with_suffix
from knnpraat.commands.praat.columns import column_index, column_numbers
from knnpraat.commands.praat.criteria import (
    NumberCriterion,
    TextCriterion,
    matching_numbers,
    matching_texts,
)
from knnpraat.commands.settings import Formula
from knnpraat.context import DEFAULT_CONTEXT, Context
from knnpraat.errors import KnnPraatError
from knnpraat.objects import Table, TableOfReal
from knnpraat.results import Named
from knnpraat.wording import counted, listed


@command("Extract rows where", makes="{table}_formula")
def extract_rows_where(
    table: Table, *, condition: Formula, context: Context = DEFAULT_CONTEXT
) -> Table:
    """Copy the rows for which a formula is not 0."""
    rows = [row for row in range(len(table.rows)) if storable(condition(table, row + 1, 1))]
    return _extracted(table, rows, context)


@command(
    "Extract rows where column (number)",
    "Extract rows where column",
    "Select rows where column",
    makes="{table}",
)
def extract_rows_by_number(
    table: Table,
    *,
    column: str,
    criterion: NumberCriterion,
    number: float,
    context: Context = DEFAULT_CONTEXT,
) -> Named:
    """Copy the rows whose number in a column passes a test."""
    if not math.isfinite(number):
        raise KnnPraatError('The number to compare with is undefined. Use "Extract rows where".')
    numbers = column_numbers(table, column_index(table, column), context)
    extracted = _extracted(table, matching_numbers(numbers, criterion, number), context)
    return with_suffix(extracted, f"“{column}”_{math.floor(number + 0.5)}", context)


@command("Extract rows where column (text)", makes="{table}")
def extract_rows_by_text(
    table: Table,
    *,
    column: str,
    criterion: TextCriterion,
    text: str,
    context: Context = DEFAULT_CONTEXT,
) -> Named:
    """Copy the rows whose text in a column passes a test."""
    index = column_index(table, column)
    rows = matching_texts([row[index] for row in table.rows], criterion, text)
    return with_suffix(_extracted(table, rows, context), text, context)


@command("Append", makes="appended")
def append_tables(*tables: Table) -> Table:
    """Join tables that have the same columns, one below the other."""
    columns = tables[0].columns
    for table in tables:
        if table.columns != columns:
            raise KnnPraatError(
                f"The columns do not match: one Table has {listed(columns)}, "
                f"and another {listed(table.columns)}."
            )
    return Table(columns, [row for table in tables for row in table.rows])


@command("Down to TableOfReal", makes="{table}")
def down_to_table_of_real(
    table: Table, *, label_column: str = "", context: Context = DEFAULT_CONTEXT
) -> TableOfReal:
    """Turn the cells into numbers, but for one column that gives the row labels."""
    labels = number_of(label_column, table.columns) - 1 if label_column else -1
    if label_column and labels < 0:
        context.note(f'There is no column "{label_column}". As in Praat, the rows get no labels.')
    columns = [column for column in range(len(table.columns)) if column != labels]
    if not (columns and table.rows):
        raise KnnPraatError(
            f"Cannot create cell-less table: the Table has {counted(len(table.rows), 'row')} "
            f"and {counted(len(columns), 'column')} besides the labels."
        )
    return TableOfReal(
        np.column_stack([column_numbers(table, column, context) for column in columns]),
        [row[labels] for row in table.rows] if labels >= 0 else [],
        [table.columns[column] for column in columns],
    )


def _extracted(table: Table, rows: Iterable[int], context: Context) -> Table:
    extracted = Table(table.columns, [table.rows[row] for row in rows])
    if not extracted.rows:
        context.note("No row matches the criterion, so the new Table is empty.")
    return extracted
