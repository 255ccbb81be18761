"""The rows that are taken from one file, with their cells as text or as numbers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from knnpraat.arrays import LARGEST_MAGNITUDE, Floats, Ints
from knnpraat.errors import KnnPraatError
from knnpraat.formats.tables.numbers import (
    COMMA,
    MISSING,
    NOTATIONS,
    POINT,
    Notation,
    Numbers,
    doubtful,
    evident_marks,
    is_number,
    mostly_numbers,
    parse,
)
from knnpraat.formats.tables.references import Condition, Part
from knnpraat.formats.tables.sheet import Sheet
from knnpraat.objects import NO_LABEL
from knnpraat.objects.labels import pick

_LONGEST_QUOTATION = 40


class Excerpt:
    """Columns are numbered as in the first file; `places` says where this file has each."""

    def __init__(
        self, sheet: Sheet, places: Sequence[int], decimal: str | None, missing: Collection[str]
    ) -> None:
        self.sheet, self._places, self._decimal, self._missing = sheet, places, decimal, missing
        self._rows: Ints | None = None  # None: all
        self._bulk: dict[int, Floats] = {}

    def __len__(self) -> int:
        return len(self.sheet.lines if self._rows is None else self._rows)

    def expect_numbers(self, columns: Collection[int]) -> None:
        """Read those that seem plain numbers the fast way, in one pass."""
        samples = {self._places[at]: self.sheet.sample(self._places[at]) for at in columns}
        plain = [place for place, cells in samples.items() if mostly_numbers(cells)]
        notations = set(map(self._notation, plain))
        if len(notations) == 1:
            self._bulk = self.sheet.read_in_bulk(plain, decimal_commas=COMMA in notations)

    def keep(self, conditions: Sequence[Condition]) -> None:
        kept = np.ones(len(self), dtype=bool)
        for condition in conditions:
            cells = self.texts(condition.part.column)
            verdicts = {cell: condition.holds(cell) for cell in set(cells)}
            kept &= np.fromiter(map(verdicts.__getitem__, cells), bool, len(cells))
        self._rows = None if kept.all() else np.flatnonzero(kept)

    def texts(self, column: int) -> list[str]:
        cells = self.sheet.texts(self._places[column])
        return cells if self._rows is None else pick(cells, self._rows)

    def kept_texts(self, column: int) -> list[str]:
        """Numbers get decimal points, like the features that they will be saved beside."""
        cells = self.texts(column)
        if self._usual_notation is not COMMA:
            return cells
        distinct = set(cells)
        if not all(COMMA.fits(it) and "." not in it for it in distinct - MISSING):
            return cells
        return list(map({it: it.replace(",", ".") for it in distinct}.__getitem__, cells))

    def parts(self, part: Part) -> list[str]:
        cells = self.texts(part.column)
        if part.pattern is None:
            return cells
        found = {cell: cell if cell in ("", NO_LABEL) else part.of(cell) for cell in set(cells)}
        if None in found.values():
            row = next(row for row, cell in enumerate(cells) if found[cell] is None)
            raise KnnPraatError(
                f"{self.quote(row, part.column)} does not match {part.pattern.pattern}. "
                "Mend the cell or the expression, or leave such rows out with --where."
            )
        return [found[cell] or "" for cell in cells]

    def numbers(self, column: int) -> Numbers:
        place = self._places[column]
        notation, trusted = self._notation(place), self._decimal is not None
        if place in self._bulk:
            values = self._bulk[place]
            numbers = Numbers(values if self._rows is None else values[self._rows], [])
        else:
            numbers = parse(self.texts(column), notation, trusted, self._missing)
        for spelling in self._missing:  # 0 stands for 0.0 too
            if (value := notation.value(spelling, trusted)) is not None:
                numbers.values[numbers.values == value] = np.nan
        too_large = np.flatnonzero(np.abs(numbers.values) > LARGEST_MAGNITUDE).tolist()
        return Numbers(numbers.values, numbers.unreadable + too_large)

    def not_a_number(self, row: int, column: int, wanted: bool) -> KnnPraatError:
        """The error for such a cell, in a column that was asked for or that seems numeric."""
        cell, where = self.texts(column)[row], self.quote(row, column)
        if is_number(cell) and ("," in cell or "." in cell) and "e" not in cell.lower():
            return KnnPraatError(
                f"{where} does not fit the decimal mark of that column. "
                "Mend it, or name the mark with --decimal point or --decimal comma."
            )
        if is_number(cell):
            return KnnPraatError(
                f"{where} is too large; distances need magnitudes of at most "
                f"{LARGEST_MAGNITUDE:g}. Mend it, or mark it as missing with --missing."
            )
        others = "" if wanted else ", leave the column out with --features"
        header = (
            " For a header use --header, and for a title --skip."
            if self._may_be_header(row)
            else ""
        )
        return KnnPraatError(
            f"{where} is not a number. Mend it, mark it as missing with --missing{others}, "
            f"or take the column as words with --nominal.{header}"
        )

    def _may_be_header(self, row: int) -> bool:
        return row == 0 and self.sheet.headings is None

    def quote(self, row: int, column: int) -> str:
        """A cell and its place, for a message."""
        cell = self.texts(column)[row]
        shown = cell if len(cell) <= _LONGEST_QUOTATION else cell[:_LONGEST_QUOTATION] + "..."
        line = self.sheet.lines[row if self._rows is None else int(self._rows[row])]
        return f'{self.sheet.source}, line {line}: "{shown}" in {self._name(self._places[column])}'

    def _name(self, place: int) -> str:
        heading = self.sheet.headings and self.sheet.headings[place]
        return f'column "{heading}"' if heading else f"column {place + 1}"

    @cached_property
    def _marks_in_file(self) -> set[str]:
        samples = filter(mostly_numbers, map(self.sheet.sample, range(self.sheet.width)))
        return {mark for cells in samples for mark in evident_marks(cells)}

    @property
    def _usual_notation(self) -> Notation:
        if self._decimal is not None:
            return NOTATIONS[self._decimal]
        return COMMA if self._marks_in_file == {COMMA.mark} else POINT

    def _notation(self, place: int) -> Notation:
        """As the user says; or as the column shows; or as the rest of the file does."""
        if self._decimal is not None:
            return self._usual_notation
        cells = self.sheet.sample(place)
        if marks := evident_marks(cells):
            return NOTATIONS[Counter(marks).most_common(1)[0][0]]
        unsure = doubtful(cells)
        if not unsure or not mostly_numbers(cells):
            return self._usual_notation
        notation = COMMA if COMMA.mark in unsure[0] else POINT
        if self._is_decimal_mark(notation, cells):
            return notation
        line = next(at for at, row in self.sheet.layout.sample if unsure[0] in row[place:][:1])
        raise KnnPraatError(
            f'{self.sheet.source}, line {line}: "{unsure[0]}" in {self._name(place)} could have '
            "decimals or thousands. Name the decimal mark with --decimal point or --decimal comma."
        )

    def _is_decimal_mark(self, notation: Notation, cells: list[str]) -> bool:
        if notation is POINT and self.sheet.delimiter == "," and "," not in self._marks_in_file:
            return True
        # Next to 870, 2.280 is no small number.
        hundreds = any(cell.isdigit() and len(cell) == 3 for cell in cells)
        if hundreds and all(cell.find(notation.mark) < 3 for cell in cells):
            return False
        if self._marks_in_file:
            return self._marks_in_file == {notation.mark}
        return notation is POINT and self.sheet.delimiter != ";"
