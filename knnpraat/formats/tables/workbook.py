"""Tables in .xlsx workbooks."""

from __future__ import annotations

import datetime
import io
import re
import warnings
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from knnpraat.errors import KnnPraatError, suggestion
from knnpraat.formats.disk import require_within_limit
from knnpraat.formats.tables.export import Column, text_rows
from knnpraat.formats.tables.layout import find_layout
from knnpraat.formats.tables.sheet import Hints, Row, Sheet, composed, folded, sample_size
from knnpraat.options import option
from knnpraat.wording import listed, number_text

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 1_048_576, 16_384, 32_767
# A tiny file can span billions of cells, by holding one in each far corner.
_MOST_CELLS_READ = 50_000_000
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
# Reading a sheet row by row, openpyxl reports neither of these.
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+)([0-9]+):[A-Z]+([0-9]+)"')
_COMPUTE_ON_LOADING = re.compile(rb'fullCalcOnLoad="(?:1|true)"')
# How Excel writes a control character, such as the carriage return of a pasted cell.
_ESCAPED = re.compile(r"_x00(?!00)([01][0-9A-F])_")


def read_workbook(data: bytes, source: str, hints: Hints) -> Sheet:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            require_within_limit(sum(member.file_size for member in archive.infolist()), source)
            with warnings.catch_warnings(action="ignore"):  # about styles and the like
                rows, notes = _read_rows(data, archive, source, hints)
    except KnnPraatError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise KnnPraatError(
            f"{source} is damaged, or is no .xlsx workbook. Save it again as .xlsx or .csv."
        ) from error
    size = sample_size(len(rows[0].cells) if rows else 0)
    layout = find_layout(rows[:size], source, hints)
    return Sheet(source, layout, iter([*layout.sample, *rows[size:]]), notes=notes)


def _worksheets(data: bytes, *, formulas: bool) -> dict[str, Any]:
    from openpyxl import load_workbook

    sheets: list[Any] = load_workbook(
        io.BytesIO(data), read_only=True, data_only=not formulas, keep_links=False
    ).worksheets
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs state them wrongly
    return {sheet.title: sheet for sheet in sheets}


def _read_rows(
    data: bytes, archive: zipfile.ZipFile, source: str, hints: Hints
) -> tuple[list[Row], list[str]]:
    sheets = _worksheets(data, formulas=False)
    title, notes = _choose_sheet(sheets, hints.sheet, source)
    zero_is_stand_in = bool(_COMPUTE_ON_LOADING.search(archive.read("xl/workbook.xml")))
    rows: list[Row] = []
    width, suspects = 0, set[str]()
    for line, cells in enumerate(sheets[title].iter_rows(), start=1):
        if line > _MOST_ROWS or len(rows) * max(width, len(cells)) > _MOST_CELLS_READ:
            raise KnnPraatError(f"{source} spans too many cells for a workbook. Save it as .csv.")
        if line > (hints.skip or 0):
            suspects.update(
                it.coordinate for it in cells if _may_be_uncomputed(it, zero_is_stand_in)
            )
        if any(texts := [_text(cell, hints.decimal or ".") for cell in cells]):
            rows.append(Row(line, texts))
            width = max(width, len(texts))
    if suspects:
        _require_computed(_worksheets(data, formulas=True)[title], suspects, source)
    rows = [Row(line, cells + [""] * (width - len(cells))) for line, cells in rows]
    _fill_merged(rows, archive.read(sheets[title]._worksheet_path))
    return [row for row in rows if row.line > (hints.skip or 0)], notes


def _choose_sheet(sheets: dict[str, Any], wanted: str | None, source: str) -> tuple[str, list[str]]:
    """Its title, and a note if there was a choice."""
    if wanted is not None:
        return _title(wanted, list(sheets), source), []
    visible = [title for title, sheet in sheets.items() if sheet.sheet_state == "visible"]
    title, *rest = [it for it in visible if any(map(any, sheets[it].values))] or list(sheets)[:1]
    others = listed([f'"{it}"' for it in rest], "or")
    note = f'Took the sheet "{title}" of {source}; {option("sheet")} takes {others}.'
    return title, [note] if rest else []


def _fill_merged(rows: list[Row], sheet_xml: bytes) -> None:
    """A cell that is merged downwards, as a speaker's often is, holds for each of its rows."""
    from openpyxl.utils import column_index_from_string

    lines = [row.line for row in rows]
    for letters, top, bottom in _MERGED.findall(sheet_xml):
        column = column_index_from_string(letters.decode()) - 1
        merged = rows[bisect_left(lines, int(top)) : bisect_right(lines, int(bottom))]
        if merged and merged[0].line == int(top) and column < len(merged[0].cells):
            for row in merged[1:]:
                row.cells[column] = merged[0].cells[column]


def _title(wanted: str, titles: list[str], source: str) -> str:
    known = {str(number): title for number, title in enumerate(titles, start=1)}
    known |= {folded(title): title for title in titles}
    if folded(wanted) not in known:
        raise KnnPraatError(
            f'{source} has no sheet "{wanted}", only {listed(titles)}.{suggestion(wanted, titles)}'
        )
    return known[folded(wanted)]


def _may_be_uncomputed(cell: Any, zero_is_stand_in: bool) -> bool:
    """A program that writes formulas gives them no value, or 0 and a request to compute them."""
    unset = cell.value is None or (zero_is_stand_in and cell.value == 0)
    return unset and cell.data_type == "n" and hasattr(cell, "coordinate")


def _require_computed(sheet: Any, suspects: set[str], source: str) -> None:
    for cells in sheet.iter_rows():
        for cell in cells:
            if cell.data_type == "f" and cell.coordinate in suspects:
                raise KnnPraatError(
                    f"{source}, cell {cell.coordinate}: a formula has no value yet, as the "
                    "workbook asks to be computed on loading. Open it in a spreadsheet program, "
                    "recalculate all of it, and save it."
                )


def _text(cell: Any, decimal: str) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":  # an error, such as #REF!
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return number_text(value).replace(".", decimal)
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return composed(_ESCAPED.sub(lambda it: chr(int(it[1], 16)), str(value))).strip()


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

    # After a failed write, openpyxl's streams would try again when they are collected, and print
    # a traceback. So the zip is made in memory, and the sheet's scratch file is closed here.
    packed = io.BytesIO()
    try:
        for number, row in enumerate(text_rows(columns)):
            pairs = zip(row, columns, strict=True)
            sheet.append([typed(text, column.numeric and number > 0) for text, column in pairs])
        sheet.close()
    except BaseException:
        with suppress(Exception):
            sheet.close()
        raise
    workbook.save(packed)
    path.write_bytes(packed.getbuffer())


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
