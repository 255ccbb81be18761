"""Changing a TableOfReal, or a Dissimilarity, Configuration or Confusion."""

from __future__ import annotations

from dataclasses import replace
from itertools import product
from typing import TypeVar

import numpy as np

from knnpraat.commands.declaration import command
from knnpraat.commands.praat.checks import Natural, cell, removable, storable
from knnpraat.commands.praat.columns import mean, standard_deviation
from knnpraat.commands.settings import Formula
from knnpraat.objects import Configuration, Matrix, PatternList, TableOfReal

Numbers = TypeVar("Numbers", TableOfReal, Matrix, PatternList)


@command("Set value", edits=True)
def set_value(table: TableOfReal, *, row: Natural, column: Natural, value: float) -> None:
    """Put a number in a cell."""
    table.values[cell(table.values.shape, row, column)] = storable(value)


@command("Set row label (index)", edits=True)
def set_row_label(table: TableOfReal, *, row: Natural, label: str) -> None:
    """Label a row. As in Praat, a row that is not there is passed over."""
    if row <= len(table.row_labels):
        table.row_labels[row - 1] = label


@command("Set column label (index)", changes=True)
def set_column_label(table: TableOfReal, *, column: Natural, label: str) -> TableOfReal:
    """Label a column. As in Praat, a column that is not there is passed over."""
    labels = [label if at == column else old for at, old in enumerate(table.column_labels, 1)]
    return replace(table, column_labels=labels)


@command("Formula", changes=True)
def apply_formula(table: TableOfReal, *, formula: Formula) -> TableOfReal:
    """Compute every cell, row by row."""
    return computed(table, formula)


@command("Remove row (index)", changes=True)
def remove_row(table: TableOfReal, *, row: Natural) -> TableOfReal:
    """Take out a row."""
    at = removable(row, len(table.row_labels), "row")
    labels = table.row_labels[:at] + table.row_labels[at + 1 :]
    return replace(table, values=np.delete(table.values, at, axis=0), row_labels=labels)


@command("Remove column (index)", changes=True)
def remove_column(table: TableOfReal, *, column: Natural) -> TableOfReal:
    """Take out a column."""
    at = removable(column, len(table.column_labels), "column")
    values = np.delete(table.values, at, axis=1)
    labels = table.column_labels[:at] + table.column_labels[at + 1 :]
    if isinstance(table, Configuration):
        weights = np.delete(table.axis_weights, at)
        return replace(table, values=values, column_labels=labels, axis_weights=weights)
    return replace(table, values=values, column_labels=labels)


@command("Standardize columns", changes=True)
def standardize_columns(table: TableOfReal) -> TableOfReal:
    """Turn each column into z-scores. One whose values are all equal becomes undefined."""
    if len(table.values) == 1:
        return replace(table, values=np.zeros_like(table.values))
    scores = [(it - mean(it)) / (standard_deviation(it) or np.nan) for it in table.values.T]
    return replace(table, values=np.column_stack(scores))


def computed(numbers: Numbers, formula: Formula) -> Numbers:
    """A copy with each cell computed in turn, so that the formula sees the cells before it."""
    changed = numbers.copy()
    values = changed.editable_values() if isinstance(changed, PatternList) else changed.values
    rows, columns = values.shape
    for row, column in product(range(rows), range(columns)):
        values[row, column] = storable(formula(changed, row + 1, column + 1))
    return changed.copy()  # the constructor checks the new values
