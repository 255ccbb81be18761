"""Questions about a TableOfReal, and those that only a Confusion can answer."""

from __future__ import annotations

import math

import numpy as np

from knnpraat.commands.declaration import command
from knnpraat.commands.praat.checks import Natural, answer, cell, number_of, place, text_answer
from knnpraat.commands.praat.columns import mean
from knnpraat.errors import KnnPraatError
from knnpraat.objects import Confusion, TableOfReal
from knnpraat.results import Report
from knnpraat.wording import listed


@command("Get value")
def get_value(table: TableOfReal, *, row: Natural, column: Natural) -> Report:
    """Give the number in a cell."""
    number = table.values.item(cell(table.values.shape, row, column))
    return answer(number, f" (value in column {column} of row {row})")


@command("Get number of rows")
def get_number_of_rows(table: TableOfReal) -> Report:
    """Count the rows."""
    return answer(len(table.row_labels), " rows")


@command("Get number of columns")
def get_number_of_columns(table: TableOfReal) -> Report:
    """Count the columns."""
    return answer(len(table.column_labels), " columns")


@command("Get row label")
def get_row_label(table: TableOfReal, *, row: Natural) -> Report:
    """Give the label of a row."""
    return text_answer(table.row_labels[place(row, len(table.row_labels), "row")])


@command("Get column label")
def get_column_label(table: TableOfReal, *, column: Natural) -> Report:
    """Give the label of a column."""
    return text_answer(table.column_labels[place(column, len(table.column_labels), "column")])


@command("Get row index")
def get_row_index(table: TableOfReal, *, label: str) -> Report:
    """Give the number of the first row with this label, or 0."""
    return answer(number_of(label, table.row_labels) if label else 0, f" (index of row {label})")


@command("Get column index")
def get_column_index(table: TableOfReal, *, label: str) -> Report:
    """Give the number of the first column with this label, or 0."""
    number = number_of(label, table.column_labels) if label else 0
    return answer(number, f" (index of column {label})")


@command("Get column mean (index)")
def get_column_mean(table: TableOfReal, *, column: Natural) -> Report:
    """Give the mean of the column that has this number."""
    numbers = table.values[:, place(column, len(table.column_labels), "column")]
    return answer(mean(numbers), f" (mean of column {column})")


@command("Get column mean (label)")
def get_column_mean_by_label(table: TableOfReal, *, label: str) -> Report:
    """Give the mean of the column that has this label."""
    numbers = table.values[:, _labelled(label, table.column_labels, "column")]
    return answer(mean(numbers), f" (mean of column {label})")


@command("Get fraction correct")
def get_fraction_correct(confusion: Confusion) -> Report:
    """Give the share of the answers that equal the true class."""
    agreeing = np.equal.outer(
        np.array(confusion.row_labels, object), np.array(confusion.column_labels, object)
    )
    total = float(confusion.values.sum())
    fraction = float(confusion.values[agreeing].sum()) / total if total else math.nan
    return answer(fraction, " (fraction correct)")


@command("Get value (labels)")
def get_value_by_labels(confusion: Confusion, *, stimulus: str, response: str) -> Report:
    """Give how often this true class got this answer."""
    row = _labelled(stimulus, confusion.row_labels, "row")
    column = _labelled(response, confusion.column_labels, "column")
    return answer(confusion.values.item(row, column), f' (["{stimulus}", "{response}"])')


@command("Get stimulus sum")
def get_stimulus_sum(confusion: Confusion, *, stimulus: str) -> Report:
    """Give how often this class was the true one."""
    counts = confusion.values[_labelled(stimulus, confusion.row_labels, "row")]
    return answer(float(counts.sum()), " (stimulus sum)")


@command("Get response sum")
def get_response_sum(confusion: Confusion, *, response: str) -> Report:
    """Give how often this class was the answer."""
    counts = confusion.values[:, _labelled(response, confusion.column_labels, "column")]
    return answer(float(counts.sum()), " (response sum)")


@command("Get grand sum")
def get_grand_sum(confusion: Confusion) -> Report:
    """Give the number of answers."""
    return answer(float(confusion.values.sum()), "(grand sum)")  # Praat leaves out the space


def _labelled(label: str, labels: list[str], noun: str) -> int:
    if label not in labels:
        known = listed(f'"{it}"' for it in labels)
        raise KnnPraatError(f'There is no "{label}" {noun} label. The labels are {known}.')
    return labels.index(label)
