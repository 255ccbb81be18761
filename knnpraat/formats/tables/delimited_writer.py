"""Writing a table as text, with commas or tabs between the cells."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from functools import partial
from itertools import islice
from typing import TextIO

from knnpraat.formats.tables.delimited import is_formula
from knnpraat.formats.tables.export import Column, in_blocks
from knnpraat.formats.tables.original import Original
from knnpraat.objects import NO_LABEL
from knnpraat.wording import UNDEFINED

# By the delimiter. A spreadsheet that expects semicolons would start a cell, or a formula, at one.
_NEEDS_QUOTES = {"\t": re.compile(r'["\n\r\t]'), ",": re.compile(r'["\n\r\t,;]')}


def write_delimited(
    file: TextIO, columns: Sequence[Column], delimiter: str, original: Original | None = None
) -> None:
    """Write the header and the rows. The first columns are taken from `original`, if given."""
    file.write(delimiter.join(_cell(delimiter, (), it.heading) for it in columns) + "\n")
    copied = None
    if original and (added := columns[original.width :]) and (copied := original.lines(delimiter)):
        columns = added
    elif original:
        columns = original.restored(columns)
    empty_row = delimiter * (len(columns) - 1)
    for block in in_blocks(columns):
        cells = [_cells(column, delimiter) for column in block]
        if copied:
            cells.insert(0, list(islice(copied, len(cells[0]))))
        rows = list(map(delimiter.join, zip(*cells, strict=True)))
        if empty_row in rows:  # which readers would pass over
            gaps = delimiter.join([NO_LABEL] * len(columns))
            rows = [gaps if row == empty_row else row for row in rows]
        file.write("\n".join(rows) + "\n")


def _cells(column: Column, delimiter: str) -> list[str]:
    if isinstance(column.cells, list):
        return column.formatted(partial(_cell, delimiter, column.literal))
    return column.texts()


def _cell(delimiter: str, literal: Collection[str], text: str) -> str:
    """The text with an apostrophe if it would be a formula, and in quotes if it needs them."""
    # A lone sign, such as the vowel @, starts no formula, and Praat's gap is harmless.
    if delimiter == "," and len(text) > 1 and is_formula(text) and text != UNDEFINED:
        text = "'" + text
    if text in literal or _NEEDS_QUOTES[delimiter].search(text):
        return '"' + text.replace('"', '""') + '"'
    return text
