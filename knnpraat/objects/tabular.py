"""What makes an object at home in Python: it is a sequence, an array and a data frame."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from knnpraat.arrays import Array, Ints
from knnpraat.errors import suggestion
from knnpraat.notebook import ROWS_SHOWN, html_block, html_table
from knnpraat.objects.base import PraatObject
from knnpraat.objects.data_frames import data_frame
from knnpraat.wording import printable

if TYPE_CHECKING:
    from pandas import DataFrame

_ALL = slice(None)
_COLUMNS_SHOWN = 20


class Tabular(PraatObject):
    """An object with rows. A subclass gives its length, `summary`, `_headings` and `_cells`."""

    def __init_subclass__(cls) -> None:
        # `dataclass` would write one that prints every field, unless the class has its own.
        cls.__repr__ = Tabular.__repr__  # type: ignore[method-assign]

    def __len__(self) -> int:
        raise NotImplementedError

    @property
    def summary(self) -> str:
        """Its size and the like, in one line."""
        raise NotImplementedError

    def _headings(self) -> Sequence[str]:
        raise NotImplementedError

    def _row_names(self) -> Sequence[str] | None:
        return None

    def _cells(self, rows: slice) -> Array:
        """(rows, headings), or (rows,) where each row is one value. Text makes the dtype object."""
        raise NotImplementedError

    def _column(self, name: str) -> Array:
        if name not in (headings := self._headings()):
            raise KeyError(f'There is no column "{name}".{suggestion(name, headings)}')
        return self._grid(_ALL)[:, headings.index(name)]

    def _rows(self, rows: Ints) -> Any:
        return self._cells(_ALL)[rows]

    def _grid(self, rows: slice) -> Array:
        cells = self._cells(rows)
        return cells if cells.ndim == 2 else cells[:, None]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        cells = np.asarray(self._cells(_ALL), dtype)
        return cells.copy() if copy else cells

    def __iter__(self) -> Iterator[Any]:
        return iter(self._cells(_ALL))

    def __getitem__(self, key: Any) -> Any:
        """A column by its name, a row by its place from 0, several rows, or cells as in NumPy."""
        if isinstance(key, str):
            return self._column(key)
        if isinstance(key, tuple):
            return self._cells(_ALL)[key]
        if isinstance(key, int | np.integer):
            row = range(len(self))[key]
            return self._cells(slice(row, row + 1))[0]
        return self._rows(np.arange(len(self))[key])

    def to_frame(self) -> DataFrame:
        """As a pandas data frame."""
        return data_frame(self._headings(), list(self._grid(_ALL).T), self._row_names())

    def __repr__(self) -> str:
        return f"<{self.type_name}: {printable(self.summary)}>"

    def _repr_html_(self) -> str:
        names = self._row_names() or range(len(self))
        cells = self._grid(slice(ROWS_SHOWN))[:, :_COLUMNS_SHOWN].tolist()
        rows = [[str(name), *map(_text, row)] for name, row in zip(names, cells, strict=False)]
        table = html_table(["", *self._headings()[:_COLUMNS_SHOWN]], rows, len(self))
        return html_block(f"{self.type_name}: {self.summary}", [table] if rows else [])


def text_array(texts: Sequence[Any]) -> Array:
    """Of Python's own strings, as NumPy's would each take the room of the longest."""
    return np.array(texts, dtype=object)


def _text(cell: str | float | None) -> str:
    if isinstance(cell, str):
        return cell
    return "?" if cell is None or cell != cell else f"{cell:.6g}"
