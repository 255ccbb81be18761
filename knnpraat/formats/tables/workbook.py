"""Tables in .xlsx workbooks."""

from __future__ import annotations

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from knnpraat.errors import KnnPraatError, suggestion
from knnpraat.formats.disk import require_within_limit
from knnpraat.formats.tables.export import Column, text_rows
from knnpraat.formats.tables.layout import find_layout
from knnpraat.formats.tables.sheet import SAMPLE_SIZE, Hints, Row, Sheet, folded
from knnpraat.wording import listed, number_text

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 1_048_576, 16_384, 32_767
# A tiny file can span billions of cells, by holding one in each far corner.
_MOST_CELLS_READ = 50_000_000
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def read_workbook(data: bytes, source: str, hints: Hints) -> Sheet:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            require_within_limit(sum(member.file_size for member in archive.infolist()), source)
        with warnings.catch_warnings(action="ignore"):  # about styles and the like
            rows, notes = _read_rows(data, source, hints)
    except KnnPraatError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise KnnPraatError(
            f"{source} is damaged, or is no .xlsx workbook. Save it again as .xlsx or .csv."
        ) from error
    layout = find_layout(rows[:SAMPLE_SIZE], source, hints)
    return Sheet(source, layout, iter([*layout.sample, *rows[SAMPLE_SIZE:]]), notes=notes)


def _worksheets(data: bytes, *, formulas: bool) -> dict[str, Any]:
    from openpyxl import load_workbook

    sheets: list[Any] = load_workbook(
        io.BytesIO(data), read_only=True, data_only=not formulas, keep_links=False
    ).worksheets
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs state them wrongly
    return {sheet.title: sheet for sheet in sheets}


def _read_rows(data: bytes, source: str, hints: Hints) -> tuple[list[Row], list[str]]:
    sheets = _worksheets(data, formulas=False)
    notes = []
    if hints.sheet is None:
        visible = [title for title, sheet in sheets.items() if sheet.sheet_state == "visible"]
        filled = [title for title in visible if any(map(any, sheets[title].values))]
        title = (filled or list(sheets))[0]
        if len(filled) > 1:
            others = listed([f'"{it}"' for it in filled[1:]], "or")
            notes.append(f'Took the sheet "{title}" of {source}; --sheet takes {others}.')
    else:
        title = _title(hints.sheet, list(sheets), source)
    rows: list[Row] = []
    width, blanks = 0, []
    for line, cells in enumerate(sheets[title].iter_rows(), start=1):
        if line > _MOST_ROWS or len(rows) * max(width, len(cells)) > _MOST_CELLS_READ:
            raise KnnPraatError(f"{source} spans too many cells for a workbook. Save it as .csv.")
        if line <= (hints.skip or 0):
            continue
        # A formula that nobody has computed looks like an empty cell with a place of its own.
        blanks += [it.coordinate for it in cells if _may_be_uncomputed(it)]
        if any(texts := [_text(cell.value, hints.decimal or ".") for cell in cells]):
            rows.append(Row(line, texts))
            width = max(width, len(texts))
    if blanks:
        _require_computed(_worksheets(data, formulas=True)[title], set(blanks), source)
    return [Row(line, cells + [""] * (width - len(cells))) for line, cells in rows], notes


def _title(wanted: str, titles: list[str], source: str) -> str:
    known = {str(number): title for number, title in enumerate(titles, start=1)}
    known |= {folded(title): title for title in titles}
    if folded(wanted) not in known:
        raise KnnPraatError(
            f'{source} has no sheet "{wanted}", only {listed(titles)}.{suggestion(wanted, titles)}'
        )
    return known[folded(wanted)]


def _may_be_uncomputed(cell: Any) -> bool:
    return cell.value is None and cell.data_type == "n" and hasattr(cell, "coordinate")


def _require_computed(sheet: Any, blanks: set[str], source: str) -> None:
    for cells in sheet.iter_rows():
        for cell in cells:
            if cell.data_type == "f" and cell.coordinate in blanks:
                raise KnnPraatError(
                    f"{source}, cell {cell.coordinate}: a formula has no value yet. "
                    "Open the workbook in a spreadsheet program and save it."
                )


def _text(value: object, decimal: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return number_text(value).replace(".", decimal)
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value).strip()


def write_workbook(path: Path, columns: Sequence[Column]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    _require_room(columns)
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Table")

    def typed(text: str, numeric: bool) -> Any:
        # Left to itself, openpyxl takes "=a" for a formula, and rounds numbers to 16 digits.
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "n" if numeric and text != "?" else "s"
        return cell if text else None

    for number, row in enumerate(text_rows(columns)):
        pairs = zip(row, columns, strict=True)
        sheet.append([typed(text, column.numeric and number > 0) for text, column in pairs])
    workbook.save(path)


def _require_room(columns: Sequence[Column]) -> None:
    rows = len(columns[0].cells)
    if rows >= _MOST_ROWS or len(columns) > _MOST_COLUMNS:
        raise KnnPraatError(
            f"A workbook holds {_MOST_ROWS - 1} rows of {_MOST_COLUMNS} columns, and this table "
            f"has {rows} of {len(columns)}. Save it as .csv or .tsv."
        )
    for column in columns:
        for line, text in enumerate(column.words, start=1):
            if len(text) > _LONGEST_CELL or _NOT_IN_XML.search(text):
                raise KnnPraatError(
                    f'Line {line} of column "{column.heading}" has a control character or over '
                    f"{_LONGEST_CELL} characters, which a workbook cannot hold. Save it as .tsv."
                )
