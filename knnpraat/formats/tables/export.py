"""Objects as the columns of a table."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import singledispatch
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.errors import KnnPraatError
from knnpraat.formats.tables.sheet import TypedCell, distinct
from knnpraat.objects import (
    KNN,
    NO_LABEL,
    Categories,
    FeatureWeights,
    Matrix,
    PatternList,
    PraatObject,
    Strings,
    Table,
    TableOfReal,
)
from knnpraat.objects.numbers import GAP_WORDS
from knnpraat.wording import UNDEFINED, counted, listed, number_text

ROW_NAMES = ""  # their heading, as R writes it
_BLOCK_CELLS = 100_000
_Form = TypeVar("_Form")


class Column(NamedTuple):
    heading: str
    cells: list[str] | Floats
    numeric: bool = False  # to a spreadsheet
    holds_labels: bool = False  # whether it has every class of the labels or answers beside it
    typed: Sequence[TypedCell] = ()  # the same cells as a workbook had them, if they came from one
    literal: Collection[str] = ()  # words such as NA that are no gaps here, and so get quotes

    @property
    def words(self) -> list[str]:
        """The heading, and the cells if they are text."""
        return [self.heading, *self.cells] if isinstance(self.cells, list) else [self.heading]

    @property
    def is_ascii(self) -> bool:
        return "".join(self.words).isascii()

    def texts(self) -> list[str]:
        return self.cells if isinstance(self.cells, list) else self.formatted(str)

    def formatted(self, form: Callable[[str], _Form]) -> list[_Form]:
        """Apply `form` to the text of each cell, but only once for each distinct value."""
        if isinstance(self.cells, list):
            forms = {text: form(text) for text in set(self.cells)}
            return list(map(forms.__getitem__, self.cells))
        # By their bits, as 0 and -0 are equal but are written differently.
        bits = np.ascontiguousarray(self.cells, np.float64).view(np.int64)
        distinct, places = np.unique(bits, return_inverse=True)
        texts = _number_texts(distinct.view(np.float64))
        return list(map(list(map(form, texts)).__getitem__, places.tolist()))

    def part(self, rows: slice) -> Column:
        return self._replace(cells=self.cells[rows], typed=self.typed[rows])


def _number_texts(numbers: Floats) -> list[str]:
    """The shortest texts that read back the same, without a `.0`, and empty for a gap."""
    texts = list(map(repr, numbers.tolist()))
    with np.errstate(invalid="ignore"):
        differs = ~((np.abs(numbers) > 1e-300) & (np.abs(numbers) < 1e15) & (numbers % 1 != 0))
    for place in np.flatnonzero(differs).tolist():
        texts[place] = number_text(float(numbers[place])).replace(UNDEFINED, "")
    return texts


def feature_heading(number: int | str) -> str:
    """For a feature without a name. A bare number would make the header look like data."""
    return f"feature {number}"


def in_blocks(columns: Sequence[Column]) -> Iterator[list[Column]]:
    """The table in runs of rows, so that all of it is never held as text at once."""
    step = max(1, _BLOCK_CELLS // len(columns))
    for start in range(0, len(columns[0].cells), step):
        yield [column.part(slice(start, start + step)) for column in columns]


def text_rows(columns: Sequence[Column]) -> Iterator[Sequence[str]]:
    """The header and the rows, as they are shown."""
    yield [column.heading for column in columns]
    for block in in_blocks(columns):
        yield from zip(*(column.texts() for column in block), strict=True)


def side_by_side(objects: Sequence[tuple[str, PraatObject]]) -> list[Column]:
    tables = [_columns(item, name) for name, item in objects]
    _require_equal_lengths(objects, tables)
    columns: list[Column] = []
    for (name, _), table in zip(objects, tables, strict=True):
        earlier = {column.heading: column for column in columns}
        for column in table:
            if column.heading not in earlier:
                columns.append(column)
            elif not _same_cells(column, earlier[column.heading]):
                columns.append(column._replace(heading=f"{column.heading}_{name}".lstrip("_")))
    classes = [set(it.labels) - {"", NO_LABEL} for _, it in objects if isinstance(it, Categories)]
    headings = distinct(column.heading for column in columns)
    literal = _gap_words_among_labels(objects)
    finished = []
    for heading, column in zip(headings, columns, strict=True):
        labels = _holds_labels(column, classes)
        numeric = column.numeric and not labels
        finished.append(Column(heading, column.cells, numeric, labels, literal=literal))
    return finished


def _gap_words_among_labels(objects: Sequence[tuple[str, PraatObject]]) -> frozenset[str]:
    words: list[Sequence[str]] = []
    for _, item in objects:
        if isinstance(item, Categories | KNN):
            words.append(item.labels)
        patterns = item.patterns if isinstance(item, KNN) else item
        if isinstance(patterns, PatternList):
            words += [patterns.groups or (), *patterns.levels.values()]
    return GAP_WORDS.intersection(chain.from_iterable(words))


def _require_equal_lengths(
    objects: Sequence[tuple[str, PraatObject]], tables: list[list[Column]]
) -> None:
    for (name, item), table in zip(objects, tables, strict=True):
        if not table:
            raise KnnPraatError(f"{item.type_name} {name} is empty, so it makes no table.")
    lengths = [len(table[0].cells) for table in tables]
    if len(set(lengths)) > 1:
        sizes = (
            f"{item.type_name} {name} has {counted(length, 'row')}"
            for (name, item), length in zip(objects, lengths, strict=True)
        )
        raise KnnPraatError(
            f"Objects side by side need equally many rows, but {listed(sizes)}. "
            "Save them to separate files."
        )


def _same_cells(one: Column, other: Column) -> bool:
    if isinstance(one.cells, list) or isinstance(other.cells, list):
        return one.words == other.words
    return np.array_equal(one.cells, other.cells, equal_nan=True)


def _holds_labels(column: Column, classes: list[set[str]]) -> bool:
    """The true labels must be text like the answers beside them, or no formula finds them equal."""
    cells = column.cells
    return isinstance(cells, list) and any(labels and labels <= set(cells) for labels in classes)


def _users_column(heading: str, cells: list[str]) -> Column:
    """Numeric only if that changes no cell: `007` is text."""
    try:
        numeric = all(number_text(float(cell)) == cell for cell in set(cells) - {""})
    except ValueError:
        numeric = False
    return Column(heading, cells, numeric)


def _numbers(headings: Sequence[str], values: Floats) -> list[Column]:
    return [
        Column(heading or f"column {place + 1}", values[:, place], numeric=True)
        for place, heading in enumerate(headings)
    ]


@singledispatch
def _columns(item: PraatObject, name: str) -> list[Column]:
    raise KnnPraatError(f"{item.type_name} {name} cannot be saved as a table.")


@_columns.register
def _(item: PatternList, name: str) -> list[Column]:
    places = {heading: place for place, heading in enumerate(item.table_order)}
    named = [(key, _users_column(key, cells)) for key, cells in item.other_columns.items()]
    called = str if item.columns else feature_heading
    for key, values in zip(item.raw_names, item.raw_values.T, strict=True):
        if key not in item.other_columns:
            named.append((key, Column(called(key), values, numeric=True)))
    for place, key in enumerate(item.feature_headings):
        if key in item.levels:
            named.append((key, Column(key, item.words(place))))
        else:
            named.append((key, Column(called(key), item.values[:, place], numeric=True)))
    named.sort(key=lambda pair: places.get(pair[0], len(places)))
    columns = [column for _, column in named]
    if item.groups and item.groups not in item.other_columns.values():
        columns.append(Column("group", item.groups))
    return [Column(ROW_NAMES, item.row_names), *columns] if item.row_names else columns


@_columns.register
def _(item: Categories, name: str) -> list[Column]:
    return [Column(item.column or name, item.labels)]


@_columns.register
def _(item: KNN, name: str) -> list[Column]:
    kept = item.take(np.flatnonzero(item.kept))
    return [*_columns(kept.patterns, name), Column("label", kept.labels)] if kept.patterns else []


@_columns.register
def _(item: FeatureWeights, name: str) -> list[Column]:
    features = item.columns or [feature_heading(place + 1) for place in range(len(item))]
    return [Column("feature", features), Column("weight", item.weights, numeric=True)]


@_columns.register
def _(item: Strings, name: str) -> list[Column]:
    return [Column(name, item.strings)]


@_columns.register
def _(item: Table, name: str) -> list[Column]:
    return [
        _users_column(heading, [row[place] for row in item.rows])
        for place, heading in enumerate(item.columns)
    ]


@_columns.register
def _(item: TableOfReal, name: str) -> list[Column]:
    columns = _numbers(item.column_labels, item.values)
    return [Column(ROW_NAMES, item.row_labels), *columns] if any(item.row_labels) else columns


@_columns.register
def _(item: Matrix, name: str) -> list[Column]:
    return _numbers([""] * item.values.shape[1], item.values)
