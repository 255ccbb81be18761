"""Praat's tables and matrices."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from knnpraat.arrays import Array, Floats, Ints
from knnpraat.errors import KnnPraatError
from knnpraat.objects.base import own_numbers, own_texts, require_length
from knnpraat.objects.identity import own_ids, row_ids_field
from knnpraat.objects.labels import pick
from knnpraat.objects.tabular import Tabular, text_array
from knnpraat.wording import counted, numerals


@dataclass(eq=False)
class Table(Tabular):
    """Named columns of text cells, row by row."""

    columns: list[str]
    rows: list[list[str]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.columns = own_texts(self.columns)
        self.rows = [own_texts(row) for row in self.rows]
        for row in self.rows:
            require_length(row, len(self.columns), "cell", "column")

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def summary(self) -> str:
        return _size(len(self), len(self.columns))

    def _headings(self) -> list[str]:
        return self.columns

    def _cells(self, rows: slice) -> Array:
        return text_array(self.rows[rows]).reshape(len(self.rows[rows]), len(self.columns))


@dataclass(eq=False)
class TableOfReal(Tabular):
    """Numbers with a label for each row and column. Labels that are left out are empty."""

    values: Floats
    row_labels: list[str] = field(default_factory=list)
    column_labels: list[str] = field(default_factory=list)
    row_ids: Ints = row_ids_field()  # where it holds answers: of the rows that they are for

    if TYPE_CHECKING:  # it takes more than it keeps

        def __init__(
            self,
            values: Iterable[Any],
            row_labels: Iterable[Any] = (),
            column_labels: Iterable[Any] = (),
            *rest: Any,
            **more: Any,
        ): ...

    def __post_init__(self) -> None:
        if axes := getattr(self.values, "axes", None):  # of a data frame
            names = [list(it) if it.inferred_type == "string" else [] for it in axes]
            self.row_labels = own_texts(self.row_labels) or names[0]
            self.column_labels = own_texts(self.column_labels) or names[-1]
        self.values = own_numbers(self.values, 2, self.type_name)
        rows, columns = self.values.shape
        self.row_labels = own_texts(self.row_labels) or [""] * rows
        self.column_labels = own_texts(self.column_labels) or [""] * columns
        require_length(self.row_labels, rows, "row label", "row")
        require_length(self.column_labels, columns, "column label", "column")
        self.row_ids = own_ids(self.row_ids, rows)

    def take(self, rows: Ints) -> TableOfReal:
        row_ids = self.row_ids[rows] if len(self.row_ids) == len(self.values) else self.row_ids[:0]
        labels = pick(self.row_labels, rows)
        return replace(self, values=self.values[rows], row_labels=labels, row_ids=row_ids)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def summary(self) -> str:
        return _size(*self.values.shape)

    def _headings(self) -> list[str]:
        return self.column_labels if any(self.column_labels) else numerals(self.values.shape[1])

    def _row_names(self) -> list[str] | None:
        return self.row_labels if any(self.row_labels) else None

    def _cells(self, rows: slice) -> Array:
        return self.values[rows]


class Dissimilarity(TableOfReal):
    """The distance between every two items."""


class Confusion(TableOfReal):
    """How often each true class (a row) got each answer (a column)."""


@dataclass(eq=False)
class Configuration(TableOfReal):
    """Items as points, a row each, with Praat's Minkowski exponent and weights for the axes."""

    metric: int = 2
    axis_weights: Floats = field(default_factory=lambda: np.empty(0))

    def __post_init__(self) -> None:
        super().__post_init__()
        axes = self.values.shape[1]
        given = own_numbers(self.axis_weights, 1, "Configuration")
        self.axis_weights = given if len(given) else np.ones(axes)
        require_length(self.axis_weights, axes, "weight", "dimension")


@dataclass(eq=False)
class Matrix(Tabular):
    """Numbers on a grid. Each axis is (minimum, maximum, step, first); by default 1, 2, 3, ..."""

    values: Floats
    x_axis: list[float] = field(default_factory=list)
    y_axis: list[float] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.values = own_numbers(self.values, 2, "Matrix")
        rows, columns = self.values.shape
        self.x_axis = _axis(self.x_axis, columns)
        self.y_axis = _axis(self.y_axis, rows)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def summary(self) -> str:
        return _size(*self.values.shape)

    def _headings(self) -> list[str]:
        return numerals(self.values.shape[1])

    def _cells(self, rows: slice) -> Array:
        return self.values[rows]


def _size(rows: int, columns: int) -> str:
    return f"{counted(rows, 'row')}, {counted(columns, 'column')}"


def _axis(given: list[float], cells: int) -> list[float]:
    axis = [float(number) for number in given or (0.5, cells + 0.5, 1, 1)]
    if len(axis) != 4 or not np.isfinite(axis).all():
        raise KnnPraatError(f"An axis of a Matrix takes four defined numbers, not {axis}.")
    return axis
