"""Tables as people save them: delimited text and workbooks.

`delimited` and `workbook` cut a file into rows, `layout` finds the table among them, and the
result is a `Sheet`. `importer` makes patterns and categories of sheets; `export` makes columns.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from knnpraat.errors import KnnPraatError
from knnpraat.formats.disk import decode, read_bytes, source_name, written_whole
from knnpraat.formats.tables.delimited import read_delimited, write_delimited
from knnpraat.formats.tables.export import side_by_side
from knnpraat.formats.tables.sheet import Hints, Sheet
from knnpraat.formats.tables.workbook import read_workbook, write_workbook
from knnpraat.objects import PraatObject, Table

_ZIP = b"PK\x03\x04"
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an .xls workbook, or one with a password. Save it as .xlsx or .csv",
    b"ooBinaryFile": "a Praat file. Use the command read",
    b"SQLite format 3": "a workspace or another database. Use the command read",
}


def read_sheet(path: Path, hints: Hints) -> Sheet:
    """The table in a file, which is known by its content."""
    source, data = source_name(path), read_bytes(path)
    if data.startswith(_ZIP):
        return read_workbook(data, source, hints)
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise KnnPraatError(f"{source} is {kind}.")
    if hints.sheet is not None:
        raise KnnPraatError(f"{source} is no .xlsx workbook and has no sheets. Leave out --sheet.")
    text = decode(data, source)
    del data  # a large file should not be held twice
    if text.startswith('File type = "ooTextFile'):
        raise KnnPraatError(f"{source} is a Praat file. Use the command read.")
    if "\0" in text:
        raise KnnPraatError(f"{source} is not a table in text. Save it as .csv (UTF-8) or .xlsx.")
    return read_delimited(text, source, hints)


def read_table(path: Path) -> Table:
    """Any table, with its cells as text."""
    try:
        sheet = read_sheet(path, Hints())
        columns = [sheet.texts(column) for column in range(sheet.width)]
    except KnnPraatError as error:
        if " with --" not in str(error):
            raise
        raise KnnPraatError(f"{error} Those are options of the command import.") from error
    headings = sheet.headings or sheet.names
    return Table(headings, [list(row) for row in zip(*columns, strict=True)])


def write_table(path: Path, objects: Sequence[tuple[str, PraatObject]]) -> None:
    """The objects' columns side by side, in the format that the extension names."""
    columns = side_by_side(objects)
    suffix = path.suffix.lower()
    with written_whole(path) as draft:
        if suffix == ".xlsx":
            write_workbook(draft, columns)
        else:
            write_delimited(draft, columns, "\t" if suffix == ".tsv" else ",")
