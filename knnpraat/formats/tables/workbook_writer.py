"""Writing a table as an .xlsx workbook."""

from __future__ import annotations

import io
import math
import re
import tempfile
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_rowcol_to_cell_fast
from xlsxwriter.worksheet import CellFormulaTuple, CellNumberTuple, CellStringTuple, Worksheet

from knnpraat.errors import KnnPraatError
from knnpraat.formats.tables.export import Column, in_blocks
from knnpraat.formats.tables.sheet import TypedCell
from knnpraat.objects import NO_LABEL
from knnpraat.objects.numbers import POINT

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 1_048_576, 16_384, 32_767
_NOT_IN_A_CELL = re.compile(r"[\x00\ud800-\udfff\ufffe\uffff]")
_STANDARD_ERRORS = {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}
_VALUES_REMEMBERED = 100_000
_FIXED_POINT = re.compile(r"-?([0-9]+)(\.[0-9]+)?")


class _ExactWorksheet(Worksheet):  # type: ignore[misc]
    """XlsxWriter would round numbers to 16 digits, and has errors only as results of formulas.

    It has no public way to change either, so this replaces its private method for writing a cell.
    """

    def __init__(self) -> None:
        super().__init__()
        self._remembered = lru_cache(_VALUES_REMEMBERED)(self._after_address)

    def _write_cell(self, row: int, column: int, cell: Any) -> None:
        kind = type(cell)
        rest = self._remembered(cell) if kind is CellStringTuple else self._after_address(cell)
        self.fh.write(f'<c r="{xl_rowcol_to_cell_fast(row, column)}"{rest}')

    def _after_address(self, cell: Any) -> str:
        """Return the part of a cell's XML that is the same wherever it stands."""
        if type(cell) is CellNumberTuple:
            kind, value = "", str(cell.number).removesuffix(".0")
        elif type(cell) is CellFormulaTuple:
            kind, value = ' t="e"', cell.value
        else:
            return self._as_xlsxwriter_has_it(cell).removeprefix('<c r="A1"')
        style = f' s="{cell.format._get_xf_index()}"' if cell.format else ""
        return f"{style}{kind}><v>{value}</v></c>"

    def _as_xlsxwriter_has_it(self, cell: Any) -> str:
        file: Any = self.fh  # type: ignore[has-type]
        self.fh = text = io.StringIO()
        super()._write_cell(0, 0, cell)
        self.fh = file
        return text.getvalue()


class _Entry(NamedTuple):
    """A cell that is ready to be written. Each type has its method, so text is never a formula."""

    write: Callable[[int, int, Any, Any], object]
    value: Any
    style: Any


def write_workbook(path: Path, columns: Sequence[Column]) -> None:
    _require_room(columns)
    packed = io.BytesIO()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        workbook = Workbook(packed, {"constant_memory": True, "tmpdir": scratch})
        _Filler(workbook).fill(columns)
        try:
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from error  # the OSError, such as that of a full disk
    path.write_bytes(packed.getbuffer())


class _Filler:
    """Writes a table into a new sheet of a workbook."""

    def __init__(self, workbook: Workbook) -> None:
        self._sheet = workbook.add_worksheet("Table", _ExactWorksheet)
        self._style = cache(lambda form: workbook.add_format({"num_format": form}))
        remembered = lru_cache(_VALUES_REMEMBERED)  # from one block of rows to the next
        self._number_entry = remembered(lambda text: self._entry(_as_number(text)))
        self._text_entry = remembered(lambda text: self._entry(TypedCell(text)))

    def fill(self, columns: Sequence[Column]) -> None:
        header = tuple(self._entry(TypedCell(column.heading)) for column in columns)
        rows = chain.from_iterable(
            zip(*map(self._entries, block), strict=True) for block in in_blocks(columns)
        )
        stand_in = [self._entry(TypedCell(NO_LABEL))] * len(columns)  # readers skip an empty row
        for row, entries in enumerate(chain([header], rows)):
            for column, entry in enumerate(entries if any(entries) else stand_in):
                if entry:
                    write, value, style = entry
                    write(row, column, value, style)

    def _entries(self, column: Column) -> list[_Entry | None]:
        if column.typed:
            return list(map(self._entry, column.typed))
        return column.formatted(self._number_entry if column.numeric else self._text_entry)

    def _entry(self, cell: TypedCell) -> _Entry | None:
        value, form, is_error = cell
        if value == "":
            return None
        if is_error and value in _STANDARD_ERRORS:
            write = self._write_error
        elif isinstance(value, str):
            write = self._sheet.write_string
        elif isinstance(value, bool):
            write = self._sheet.write_boolean
        elif isinstance(value, int | float):
            write = self._sheet.write_number
        else:
            write = self._sheet.write_datetime
        return _Entry(write, value, None if form == "General" else self._style(form))

    def _write_error(self, row: int, column: int, error: str, style: Any) -> None:
        self._sheet.write_formula(row, column, error, style, error)


def _as_number(text: str) -> TypedCell:
    """A number that shows the zeros it was written with, as in 240.50. A gap word stays text."""
    if not (digits := _FIXED_POINT.fullmatch(text)):
        value = POINT.value(text.strip(), trusted=True)
        return TypedCell(text if value is None or math.isinf(value) else value)
    whole, decimals = digits.groups("")
    is_padded = whole.startswith("0") and whole != "0"
    if not is_padded and not decimals.endswith("0"):
        return TypedCell(float(text))
    return TypedCell(float(text), re.sub("[0-9]", "0", (whole if is_padded else "0") + decimals))


def _require_room(columns: Sequence[Column]) -> None:
    rows = len(columns[0].cells)
    if rows >= _MOST_ROWS or len(columns) > _MOST_COLUMNS:
        raise KnnPraatError(
            f"A workbook holds {_MOST_ROWS - 1} rows of {_MOST_COLUMNS} columns, and this table "
            f"has {rows} of {len(columns)}. Save it as .csv or .tsv."
        )
    for column in columns:
        if unfit := set(filter(_is_unfit, set(column.words))):
            line = next(line for line, text in enumerate(column.words, start=1) if text in unfit)
            raise KnnPraatError(
                f'Line {line} of column "{column.heading}" has a control character or over '
                f"{_LONGEST_CELL} characters, which a workbook cannot hold. Save it as .tsv."
            )


def _is_unfit(text: str) -> bool:
    """A workbook counts a text's length in UTF-16, where a rare character takes two places."""
    return bool(_NOT_IN_A_CELL.search(text)) or len(text.encode("utf-16-le")) > 2 * _LONGEST_CELL
