"""Reading tables from .xlsx workbooks."""

from __future__ import annotations

import datetime
import io
import re
import warnings
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from knnpraat.errors import KnnPraatError, suggestion
from knnpraat.formats.disk import require_within_limit
from knnpraat.formats.tables.layout import find_layout
from knnpraat.formats.tables.sheet import Hints, Row, Sheet, TypedCell, sample_size
from knnpraat.formats.tables.workbook_parts import for_openpyxl, holds_values, require_few_cells
from knnpraat.names import composed, folded
from knnpraat.objects.numbers import SPREADSHEET_ERRORS
from knnpraat.options import option
from knnpraat.wording import listed, number_text

# Reading a sheet row by row, openpyxl reports neither of these.
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+)([0-9]+):[A-Z]+([0-9]+)"')
_COMPUTE_ON_LOADING = re.compile(rb'fullCalcOnLoad="(?:1|true)"')
# How Excel writes a control character, and the underscore of a text that looks like one.
_ESCAPED = re.compile(r"_x00(?!00)([01][0-9A-Fa-f]|5[Ff])_")
_PADDED_WITH_ZEROS = re.compile("00+")


@dataclass(kw_only=True)
class _WorkbookSheet(Sheet):
    cells_by_line: dict[int, Sequence[Any]]  # as openpyxl gives them

    def written_texts(self, column: int) -> list[str]:
        pairs = zip(self.typed_cells(column), self.texts(column), strict=True)
        return [it.value if isinstance(it.value, str) else text for it, text in pairs]

    def typed_cells(self, column: int) -> list[TypedCell]:
        rows = map(self.cells_by_line.__getitem__, self.lines)
        pairs = zip(rows, self.texts(column), strict=True)
        return [_typed(row[column], text) for row, text in pairs]


def read_workbook(data: bytes, source: str, hints: Hints) -> Sheet:
    try:
        data = for_openpyxl(data, source)
        # The warnings are about styles and the like.
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            rows, cells_by_line, notes = _read_rows(data, archive, source, hints)
    except KnnPraatError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise KnnPraatError(
            f"{source} is damaged, or is no .xlsx workbook. Save it again as .xlsx or .csv."
        ) from error
    size = sample_size(len(rows[0].cells) if rows else 0)
    layout = find_layout(rows[:size], source, hints)
    body = iter([*layout.sample, *rows[size:]])
    sheet = _WorkbookSheet(source, layout, body, notes=notes, cells_by_line=cells_by_line)
    if not hints.every_row:
        sheet.pass_over_repeated_headers()
    return sheet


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
) -> tuple[list[Row], dict[int, Sequence[Any]], list[str]]:
    """The rows that hold anything, as text and as openpyxl's cells, and the notes for the user."""
    from openpyxl.cell.read_only import EMPTY_CELL

    sheets = _worksheets(data, formulas=False)
    title, notes = _choose_sheet(sheets, archive, hints.sheet, source)
    part = sheets[title]._worksheet_path
    used_width = require_few_cells(archive, part, source)
    zero_is_stand_in = bool(_COMPUTE_ON_LOADING.search(archive.read("xl/workbook.xml")))
    rows, cells_by_line = list[Row](), dict[int, Sequence[Any]]()
    characters, suspects = 0, set[str]()
    for line, cells in enumerate(sheets[title].iter_rows(max_col=used_width), start=1):
        if line > (hints.skip or 0):
            suspects.update(
                it.coordinate for it in cells if _may_be_uncomputed(it, zero_is_stand_in)
            )
        if any(texts := [_text(cell, hints.decimal or ".") for cell in cells]):
            rows.append(Row(line, texts))
            cells_by_line[line] = cells
            characters += sum(map(len, texts))  # the file has a text once, however often it is used
            require_within_limit(characters, source)
    if suspects:
        _require_computed(_worksheets(data, formulas=True)[title], used_width, suspects, source)
    width = max((len(row.cells) for row in rows), default=0)
    for line, texts in rows:
        cells_by_line[line] = (*cells_by_line[line], *[EMPTY_CELL] * (width - len(texts)))
        texts += [""] * (width - len(texts))
    _fill_merged(rows, archive.read(part))
    require_within_limit(sum(sum(map(len, row.cells)) for row in rows), source)
    return [row for row in rows if row.line > (hints.skip or 0)], cells_by_line, notes


def _choose_sheet(
    sheets: dict[str, Any], archive: zipfile.ZipFile, wanted: str | None, source: str
) -> tuple[str, list[str]]:
    """Its title, and a note if there was a choice."""
    if wanted is not None:
        return _title(wanted, list(sheets), source), []
    visible = [title for title, sheet in sheets.items() if sheet.sheet_state == "visible"]
    filled = [it for it in visible if holds_values(archive, sheets[it]._worksheet_path)]
    title, *rest = filled or list(sheets)[:1]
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


def _require_computed(sheet: Any, width: int | None, suspects: set[str], source: str) -> None:
    for cells in sheet.iter_rows(max_col=width):
        for cell in cells:
            if cell.data_type == "f" and cell.coordinate in suspects:
                raise KnnPraatError(
                    f"{source}, cell {cell.coordinate}: a formula has no value yet, as the "
                    "workbook asks to be computed on loading. Open it in a spreadsheet program, "
                    "recalculate all of it, and save it."
                )


def _typed(cell: Any, text: str) -> TypedCell:
    if cell.value is None:
        return TypedCell(text)  # that of the cell which it is merged with, if any
    value = _unescaped(cell.value) if isinstance(cell.value, str) else cell.value
    return TypedCell(value, cell.number_format, is_error=cell.data_type == "e")


def _text(cell: Any, decimal: str) -> str:
    """The cell as a .csv file of the same sheet would have it, but with all its decimals."""
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == "e":
        return str(value) if value in SPREADSHEET_ERRORS else "#N/A"
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int):
        is_padded = value >= 0 and _PADDED_WITH_ZEROS.fullmatch(cell.number_format)
        return str(value).zfill(len(cell.number_format) if is_padded else 0)
    if isinstance(value, float):
        return number_text(value).replace(".", decimal)
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return _trimmed(str(value))


@lru_cache(maxsize=1024)  # so that a long text which many cells share is held once
def _trimmed(text: str) -> str:
    return _unescaped(text).strip()


def _unescaped(text: str) -> str:
    return composed(_ESCAPED.sub(lambda it: chr(int(it[1], 16)), text))
