"""Matrix, and PatternList as the kind of matrix that it is in Praat."""

from __future__ import annotations

import math

from knnpraat.arrays import LARGEST_MAGNITUDE
from knnpraat.commands.declaration import command
from knnpraat.commands.praat.checks import Natural, answer, cell, storable
from knnpraat.commands.praat.table_of_real_editing import computed
from knnpraat.commands.settings import Formula
from knnpraat.errors import KnnPraatError
from knnpraat.objects import Categories, Matrix, PatternList, TableOfReal
from knnpraat.results import Report
from knnpraat.wording import counted, number_text


@command("Get number of rows")
def get_number_of_rows(matrix: Matrix) -> Report:
    """Count the rows."""
    return answer(matrix.values.shape[0], " rows")


@command("Get number of columns")
def get_number_of_columns(matrix: Matrix) -> Report:
    """Count the columns."""
    return answer(matrix.values.shape[1], " columns")


@command("Get value in cell")
def get_value_in_cell(matrix: Matrix, *, row: Natural, column: Natural) -> Report:
    """Give the number in a cell."""
    number = matrix.values.item(cell(matrix.values.shape, row, column))
    return answer(number, f" (value in column {column} of row {row})")


@command("Set value", edits=True)
def set_matrix_value(matrix: Matrix, *, row: Natural, column: Natural, value: float) -> None:
    """Put a number in a cell."""
    matrix.values[cell(matrix.values.shape, row, column)] = _defined(value)


@command("Formula", changes=True)
def apply_formula_to_matrix(matrix: Matrix, *, formula: Formula) -> Matrix:
    """Compute every cell, row by row."""
    return computed(matrix, formula)


@command("To PatternList", "To Pattern", makes="{matrix}")
def to_pattern_list(matrix: Matrix, *, join: Natural = 1) -> PatternList:
    """Make a pattern of each row, or of every so many rows joined."""
    rows = len(matrix.values)
    if rows % join:
        raise KnnPraatError(
            "Number of rows should be a multiple of join factor, "
            f"and {rows} is no multiple of {number_text(join)}."
        )
    return PatternList(matrix.values.reshape(rows // join, -1))


@command("To TableOfReal", makes="{matrix}")
def matrix_to_table_of_real(matrix: Matrix) -> TableOfReal:
    """Copy the numbers into a table without labels."""
    return TableOfReal(matrix.values)


@command("Get number of patterns")
def get_number_of_patterns(patterns: PatternList) -> Report:
    """Count the rows."""
    return answer(len(patterns), " (number of patterns)")


@command("Get pattern size")
def get_pattern_size(patterns: PatternList) -> Report:
    """Count the features."""
    return answer(patterns.width, " (pattern size)")


@command("Get value")
def get_pattern_value(patterns: PatternList, *, row: Natural, column: Natural) -> Report:
    """Give the number in a cell. As in Praat, a cell that is not there is undefined."""
    there = row <= len(patterns) and column <= patterns.width
    return answer(patterns.values.item(row - 1, column - 1) if there else math.nan)


@command("Set value", edits=True)
def set_pattern_value(
    patterns: PatternList, *, row: Natural, column: Natural, value: float
) -> None:
    """Put a number in a cell."""
    at = cell(patterns.values.shape, row, column)
    if abs(_defined(value)) > LARGEST_MAGNITUDE:
        raise KnnPraatError(
            f"Distances need magnitudes of at most {LARGEST_MAGNITUDE:g}, not {value:g}."
        )
    name = patterns.columns[column - 1] if patterns.columns else ""
    if name in patterns.levels and value not in range(len(patterns.levels[name])):
        raise KnnPraatError(
            f'"{name}" is nominal: it takes the number of one of its words, '
            f"from 0 to {len(patterns.levels[name]) - 1}, not {number_text(value)}."
        )
    patterns.editable_values()[at] = value


@command("Formula", changes=True)
def apply_formula_to_patterns(patterns: PatternList, *, formula: Formula) -> PatternList:
    """Compute every cell, row by row."""
    return computed(patterns, formula)


@command("To Matrix", makes="{patterns}")
def to_matrix(patterns: PatternList) -> Matrix:
    """Copy the numbers into a Matrix."""
    return Matrix(patterns.values, [1, patterns.width, 1, 1], [1, len(patterns), 1, 1])


@command("To TableOfReal", makes="{categories}_{patterns}")
def patterns_to_table_of_real(patterns: PatternList, categories: Categories) -> TableOfReal:
    """Join numbers and their labels into one table."""
    if len(patterns) != len(categories):
        raise KnnPraatError(
            "Number of rows and number of categories should be equal, but there are "
            f"{counted(len(patterns), 'row')} and {counted(len(categories), 'label')}."
        )
    return TableOfReal(patterns.values, categories.labels, patterns.feature_names)


def _defined(value: float) -> float:
    if math.isnan(storable(value)):
        raise KnnPraatError('The new value is undefined. Only "Formula" can leave a cell so.')
    return value
