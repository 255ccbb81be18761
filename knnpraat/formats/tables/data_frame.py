"""A data frame in the place of a file, to be read or written."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from knnpraat.arrays import Array, Floats
from knnpraat.errors import KnnPraatError
from knnpraat.formats.tables.export import ROW_NAMES, Column, side_by_side
from knnpraat.formats.tables.sheet import Hints, Layout, Sheet, sample_size
from knnpraat.objects import PraatObject
from knnpraat.objects.data_frames import DataTable, data_frame, index_columns
from knnpraat.options import option

if TYPE_CHECKING:
    from pandas import DataFrame

_ABOUT_FILES = ("sheet", "delimiter", "decimal", "skip", "header", "encoding")


def frame_of(objects: Sequence[tuple[str, PraatObject]], origin: DataFrame | None) -> DataFrame:
    """The objects side by side. If they have all rows of the frame that they came from, that
    frame with their new columns.
    """
    columns = side_by_side(objects)
    if origin is None or not DataTable(origin).is_named or len(origin) != len(columns[0].cells):
        return data_frame([it.heading for it in columns], list(map(_cells, columns)))
    own = set(map(str, origin.columns))
    new = {it.heading: _cells(it) for it in columns if it.heading not in {*own, ROW_NAMES}}
    return origin.assign(**new)


def _cells(column: Column) -> Array:
    if not isinstance(column.cells, list):
        return column.cells
    if not column.numeric:
        return np.array([cell or None for cell in column.cells], object)
    whole = all(cell.isdigit() for cell in set(column.cells))
    return np.array([cell or "nan" for cell in column.cells]).astype(int if whole else float)


def sheet_of(table: DataTable, hints: Hints) -> Sheet:
    for name in _ABOUT_FILES:
        if getattr(hints, name) is not None:
            raise KnnPraatError(f"{option(name)} is for files. Leave it out for a data frame.")
    if not len(table):
        raise KnnPraatError("The data frame has no rows.")
    # They are features only if asked for, like any words, and then nominal even if they are digits.
    classes = [at for at, column in enumerate(table.columns) if column.is_categorical]
    layout = Layout(table.names, len(table.names), [])
    return _FrameSheet(
        str(table),
        layout,
        iter(()),
        nominal=classes,
        textual=classes,
        gap_words=frozenset(),
        is_file=False,
        table=table,
    )


@dataclass
class _FrameSheet(Sheet):
    """Its numbers never pass through text."""

    table: DataTable = field(kw_only=True)

    @property
    def lines(self) -> Sequence[int]:
        return range(1, len(self.table) + 1)

    def sample(self, column: int) -> list[str]:
        cells = self.table.columns[column].texts(sample_size(self.width))
        if self.table.columns[column].numbers is None:
            return cells
        return [{"True": "1", "False": "0"}.get(cell, cell) for cell in cells]

    def texts(self, column: int) -> list[str]:
        return self.table.columns[column].texts()

    def index(self) -> dict[str, list[str]]:
        return index_columns(self.table.data)

    def read_in_bulk(self, columns: Collection[int], decimal_commas: bool) -> dict[int, Floats]:
        found = {at: self.table.columns[at].numbers for at in columns}
        return {at: it.astype(np.float64) for at, it in found.items() if it is not None}
