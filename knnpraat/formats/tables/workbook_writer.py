"""Writing a table as an .xlsx workbook."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from knnpraat.errors import KnnPraatError
from knnpraat.formats.tables.export import Column
from knnpraat.formats.tables.sheet import TypedCell
from knnpraat.objects import NO_LABEL
from knnpraat.objects.numbers import POINT
from knnpraat.wording import number_text

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 1_048_576, 16_384, 32_767
_NOT_IN_A_CELL = re.compile(r"[\x00\ud800-\udfff\ufffe\uffff]")
# A workbook spells a control character as _x000D_, and so must escape a text that looks like that.
_TO_ESCAPE = re.compile(r"[\x01-\x08\x0b-\x1f]|_(?=x[0-9A-Fa-f]{4})")
_FIXED_POINT = re.compile(r"-?([0-9]+)(\.[0-9]+)?")


def write_workbook(path: Path, columns: Sequence[Column]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    _require_room(columns)
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Table")

    def made(typed: TypedCell) -> Any:
        # Left to itself, openpyxl takes "=a" for a formula, and rounds numbers to 16 digits.
        value = typed.value
        cell = WriteOnlyCell(sheet, _escaped(value) if isinstance(value, str) else value)
        if isinstance(value, float):
            cell.value, cell.data_type = number_text(value), "n"
        elif isinstance(value, str):
            cell.data_type = "e" if typed.is_error else "s"
        cell.number_format = typed.number_format
        return None if value == "" else cell

    # After a failed write, openpyxl's streams would try again when they are collected, and print
    # a traceback. So the zip is made in memory, and the sheet's scratch file is closed here.
    packed = io.BytesIO()
    try:
        sheet.append([made(TypedCell(column.heading)) for column in columns])
        for row in zip(*map(_typed_cells, columns), strict=True):
            is_empty = all(cell.value == "" for cell in row)  # readers would pass over it
            sheet.append([made(TypedCell(NO_LABEL) if is_empty else cell) for cell in row])
        sheet.close()
    except BaseException:
        with suppress(Exception):
            sheet.close()
        raise
    workbook.save(packed)
    path.write_bytes(packed.getbuffer())


def _typed_cells(column: Column) -> Iterable[TypedCell]:
    return column.typed or map(_as_number if column.numeric else TypedCell, column.texts())


def _as_number(text: str) -> TypedCell:
    """A number that shows the zeros it was written with, as in 240.50. A gap word stays text."""
    value = POINT.value(text.strip(), trusted=True)
    if value is None:
        return TypedCell(text)
    if number_text(value) == text or not (digits := _FIXED_POINT.fullmatch(text)):
        return TypedCell(value)
    whole, decimals = digits.groups("")
    shown = (whole if whole.startswith("0") else "0") + decimals
    return TypedCell(value, re.sub("[0-9]", "0", shown))


def _escaped(text: str) -> str:
    return _TO_ESCAPE.sub(lambda it: f"_x{ord(it[0]):04X}_", text)


def _require_room(columns: Sequence[Column]) -> None:
    rows = len(columns[0].cells)
    if rows >= _MOST_ROWS or len(columns) > _MOST_COLUMNS:
        raise KnnPraatError(
            f"A workbook holds {_MOST_ROWS - 1} rows of {_MOST_COLUMNS} columns, and this table "
            f"has {rows} of {len(columns)}. Save it as .csv or .tsv."
        )
    for column in columns:
        for line, text in enumerate(column.words, start=1):
            if len(text) > _LONGEST_CELL or _NOT_IN_A_CELL.search(text):
                raise KnnPraatError(
                    f'Line {line} of column "{column.heading}" has a control character or over '
                    f"{_LONGEST_CELL} characters, which a workbook cannot hold. Save it as .tsv."
                )
