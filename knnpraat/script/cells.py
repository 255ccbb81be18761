"""What a formula can see of an object: its cells, its size and its labels."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy as np

from knnpraat.commands.praat.columns import column_index, leading_number
from knnpraat.errors import KnnPraatError
from knnpraat.objects import Matrix, PatternList, Strings, Table, TableOfReal
from knnpraat.script.parselmouth.objects import Foreign
from knnpraat.script.state import Cell
from knnpraat.script.syntax import BETWEEN_CELLS
from knnpraat.script.values import Kind, Value, require, whole
from knnpraat.wording import counted

_AXIS_FIELDS = {"xmin": 0, "xmax": 1, "dx": 2, "ymin": 0, "ymax": 1, "dy": 2}
_SIZES = {"nrow": 0, "ncol": 1, "ny": 0, "nx": 1}
# The names that mean something else inside a formula than outside.
FORMULA_NAMES = frozenset({"self", "self$", "row", "col", "x", "y", *_AXIS_FIELDS, *_SIZES})


def formula_name(name: str, cell: Cell) -> Value | None:
    """None where the name says nothing about this kind of object, and so is a variable."""
    if name in ("self", "self$"):
        return part(cell.target, name.removeprefix("self"), [], cell)
    if name in ("row", "col"):
        return float(cell.row if name == "row" else cell.column)
    if name not in ("nrow", "ncol") and not isinstance(cell.target, Matrix | PatternList):
        return None
    if name in ("x", "y"):
        _, _, step, first = _axis(cell.target, name)
        return first + step * ((cell.column if name == "x" else cell.row) - 1)
    return part(cell.target, name, [], cell)


def part(item: Any, attribute: str, indexes: list[Any], current: Cell | None) -> Value:
    if type(item) is Foreign:
        from knnpraat.script.parselmouth.cells import foreign_part

        return foreign_part(item, attribute, indexes, current)
    if isinstance(item, Strings) and attribute == "$" and len(indexes) == 1:
        number = whole(indexes[0], "The index")
        return item.strings[number - 1] if 1 <= number <= len(item.strings) else ""
    if attribute == BETWEEN_CELLS and isinstance(item, Matrix):
        return _interpolated(item, indexes, current)
    if attribute == BETWEEN_CELLS:
        raise KnnPraatError(
            f"The cells of a {type(item).__name__} take square brackets: [row, column]."
        )
    if attribute in ("", "$"):
        return _cell(item, *_position(item, indexes, current), textual=attribute == "$")
    if attribute in _SIZES:
        return float(_shape(item)[_SIZES[attribute]])
    if attribute in _AXIS_FIELDS and isinstance(item, Matrix | PatternList):
        return _axis(item, "y" if "y" in attribute else "x")[_AXIS_FIELDS[attribute]]
    if attribute in ("row$", "col$") and len(indexes) == 1:
        labels, number = _labels(item, attribute), whole(indexes[0], "The index")
        return labels[number - 1] if 1 <= number <= len(labels) else ""
    raise KnnPraatError(f'A {type(item).__name__} has no attribute "{attribute}".')


def _interpolated(matrix: Matrix, point: list[Any], current: Cell | None) -> float:
    """Linearly between the four cells around (x, y), which default to the current cell's."""
    if len(point) > 2 or (len(point) < 2 and current is None and len(matrix.values) > 1):
        raise KnnPraatError(f"A point needs an x and a y, but got {counted(len(point), 'number')}.")
    places = [float(current.column), float(current.row)] if current else [1.0, 1.0]
    for side, coordinate in enumerate(point):
        _, _, step, first = _axis(matrix, "xy"[side])
        places[side] = (require(Kind.NUMBER, coordinate, "A coordinate") - first) / step + 1
    if not math.isfinite(sum(places)):
        return math.nan
    columns, rows = ([(int(it // 1), 1 - it % 1), (int(it // 1) + 1, it % 1)] for it in places)
    cell: Any = partial(_cell, matrix, textual=False)
    return float(sum(dx * dy * cell(row, column) for row, dy in rows for column, dx in columns))


def _numbers(item: Any) -> Any:
    if isinstance(item, np.ndarray):
        return np.atleast_2d(item)
    if isinstance(item, TableOfReal | Matrix | PatternList):
        return item.values
    raise KnnPraatError(f"A {item.type_name} has no rows and columns for a formula to read.")


def _shape(item: Any) -> tuple[int, ...]:
    if isinstance(item, Table):
        return len(item.rows), len(item.columns)
    return tuple(_numbers(item).shape)


def _axis(item: Matrix | PatternList, name: str) -> list[float]:
    if isinstance(item, Matrix):
        return item.x_axis if name == "x" else item.y_axis
    return [1.0, float(item.width if name == "x" else len(item)), 1.0, 1.0]


def _labels(item: Any, side: str) -> list[str]:
    if isinstance(item, TableOfReal):
        return item.row_labels if side == "row$" else item.column_labels
    if isinstance(item, Table | PatternList) and side == "col$":
        return item.columns or []
    noun = "row" if side == "row$" else "column"
    raise KnnPraatError(f"A {type(item).__name__} has no {noun} labels.")


def _position(item: Any, indexes: list[Any], current: Cell | None) -> tuple[int, int]:
    """Indexes that are left out are those of the cell being computed."""
    if len(indexes) == 2:
        return _number_of(item, indexes[0], "row$"), _number_of(item, indexes[1], "col$")
    if len(indexes) > 2 or current is None:
        given = counted(len(indexes), "index", "indexes")
        raise KnnPraatError(f"A cell needs a row and a column, but got {given}.")
    return current.row, _number_of(item, indexes[0], "col$") if indexes else current.column


def _number_of(item: Any, index: Any, side: str) -> int:
    if not isinstance(index, str):
        return whole(index, "A row or column number")
    if isinstance(item, Table) and side == "col$":
        return column_index(item, index) + 1
    if index not in (labels := _labels(item, side)):
        noun = "row" if side == "row$" else "column"
        raise KnnPraatError(f'This {item.type_name} has no {noun} labelled "{index}".')
    return labels.index(index) + 1


def _cell(item: Any, row: int, column: int, textual: bool) -> Value:
    rows, columns = _shape(item)
    inside = 1 <= row <= rows and 1 <= column <= columns
    if isinstance(item, Table):
        text = item.rows[row - 1][column - 1] if inside else ""
        return text if textual else leading_number(text)
    if textual:
        raise KnnPraatError(f"The cells of a {type(item).__name__} hold numbers, not strings.")
    if inside:
        return float(_numbers(item)[row - 1, column - 1])
    return math.nan if isinstance(item, TableOfReal) else 0.0
