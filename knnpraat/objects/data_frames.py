"""Data frames, coming in and going out. Only making one needs pandas."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Sized
from functools import cached_property
from itertools import compress
from numbers import Number
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from knnpraat.arrays import Array, Floats
from knnpraat.errors import KnnPraatError, missing_extra
from knnpraat.objects.base import is_gap, own_numbers, own_texts, require_length
from knnpraat.objects.numbers import numbers_in
from knnpraat.wording import listed

if TYPE_CHECKING:
    from pandas import DataFrame


# What stands for a row's file, and for its index in a data frame, where a column is asked for.
FILE, INDEX = "@file", "@index"


def index_columns(data: Any) -> dict[str, list[str]]:
    """Return each level of a data frame's index as text, unless it merely numbers the rows."""
    index = getattr(data, "index", None)
    if index is None or not hasattr(index, "nlevels"):
        return {}
    levels = [index.get_level_values(at) for at in range(index.nlevels)]
    names = [INDEX] if len(levels) == 1 else [f"{INDEX} {at + 1}" for at in range(len(levels))]
    return {
        name: own_texts(map(_flat, level))
        for name, level in zip(names, levels, strict=True)
        if level.dtype.kind not in "iufM" or not level.is_unique
    }


def is_data_frame(item: object) -> bool:
    """One of pandas or of its like, or a dictionary of columns."""
    return isinstance(item, Mapping) or (hasattr(item, "columns") and hasattr(item, "dtypes"))


class DataColumn:
    """One column of a data frame or an array."""

    def __init__(self, name: str, cells: Any) -> None:
        if isinstance(cells, str) or not isinstance(cells, Sized):
            raise KnnPraatError(f'The column "{name}" must be a list of cells, not {cells!r}.')
        self.name = name
        self._cells: Any = cells
        dtype = getattr(cells, "dtype", None)
        self.is_categorical = str(dtype).lower().startswith(("categor", "enum"))
        self._array = np.asarray(cells, object if dtype is None else None)

    def __len__(self) -> int:
        return len(self._cells)

    @cached_property
    def numbers(self) -> Floats | None:
        """With NaN for a gap; None if it holds anything else, or numbers that stand for classes."""
        if self.is_categorical or self._array.dtype.kind not in "biufO" or self._array.ndim != 1:
            return None
        if self._array.dtype.kind != "O":
            return self._array
        if not all(_is_number(cell) or is_gap(cell) for cell in self._array):
            return None
        return own_numbers([None if is_gap(it) else it for it in self._array], 1, "column")

    def texts(self, rows: int | None = None) -> list[str]:
        """The first rows, or all; empty where a cell is missing."""
        words: list[str] = self._array[:rows].tolist() if self._array.dtype.kind == "O" else []
        if set(map(type, words)) == {str}:  # the usual case, in a tenth of the time
            return words
        cells = self._cells if rows is None else self._array[:rows]
        return own_texts(map(_flat, cells))

    def words(self) -> list[str]:
        """The cells of a nominal feature. They must not be measurements in disguise."""
        texts = self.texts()
        if self.is_categorical:
            return texts
        if not all(isinstance(it, str) or _is_number(it) or is_gap(it) for it in self._array):
            raise KnnPraatError(
                f'The column "{self.name}" holds neither numbers nor words, so it is no feature. '
                "Convert it, or leave it out."
            )
        are_words = np.isnan(numbers_in(texts, marks=".,"))
        if 2 * np.count_nonzero(~are_words) >= len(texts) - texts.count("") > 0:
            words = [f'"{it}"' for it in sorted(set(compress(texts, are_words)) - {""})]
            held = f"numbers beside {listed(words, most=4)}" if words else "numbers as text"
            raise KnnPraatError(
                f'The column "{self.name}" holds {held}, which could be measurements or classes. '
                'Convert it with pandas.to_numeric, or with astype("category").'
            )
        return texts


class DataTable:
    """The columns of a data frame, or of an array with a row per token."""

    def __init__(self, data: Any) -> None:
        self.data = data
        if not is_data_frame(data):
            data = dict(enumerate(np.asarray(data, dtype=object).T))
        keys = list(data if isinstance(data, Mapping) else data.columns)
        # pandas numbers the columns that have no names.
        self.is_named = any(isinstance(key, str) for key in keys)
        self.names = [str(key) if self.is_named else str(at) for at, key in enumerate(keys, 1)]
        if len(set(self.names)) < len(keys) or len(set(keys)) < len(keys):
            twice = next(name for name in map(str, keys) if list(map(str, keys)).count(name) > 1)
            raise KnnPraatError(f'Several columns are named "{twice}"; names must differ.')
        if not keys:
            raise KnnPraatError("The data frame has no columns.")
        self.columns = [DataColumn(it, data[key]) for it, key in zip(self.names, keys, strict=True)]
        for column in self.columns:
            require_length(column, len(self), "cell", "row")

    def __len__(self) -> int:
        return len(self.columns[0])

    def __str__(self) -> str:
        return "the data frame"


# Where a table comes from.
Source: TypeAlias = Path | DataTable


def only_column(data: Any, noun: str) -> Any:
    """Of a data frame, which would otherwise list its headings. Anything else is one already."""
    if not is_data_frame(data):
        return data
    keys = list(data if isinstance(data, Mapping) else data.columns)
    if len(keys) != 1:
        raise KnnPraatError(f"The {noun}s must be one column, and these have {len(keys)}.")
    return data[keys[0]]


def data_frame(
    headings: Sequence[str], columns: Sequence[Array], index: Sequence[str] | None = None
) -> DataFrame:
    try:
        import pandas
    except ImportError:
        raise missing_extra("A data frame needs pandas", "pandas") from None
    frame = pandas.DataFrame(dict(enumerate(columns)), list(index) if index else None, copy=True)
    return frame.set_axis(list(headings), axis="columns").infer_objects()


def _is_number(cell: object) -> bool:
    return isinstance(cell, Number | np.bool_) and not isinstance(cell, complex | np.timedelta64)


def _flat(cell: Any) -> Any:
    """A column that merely comes along may hold anything, such as a list in each cell."""
    return str(cell) if isinstance(cell, list | tuple | np.ndarray) else cell
