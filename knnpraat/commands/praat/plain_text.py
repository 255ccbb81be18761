"""Tables as plain text, by Praat's rules, which are not quite those of CSV.

Only commas and semicolons can be quoted, and not in the line of column names. A quote is never
escaped: each one switches quoting on or off.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from knnpraat.commands.praat.checks import storable
from knnpraat.commands.praat.columns import leading_number
from knnpraat.errors import KnnPraatError
from knnpraat.objects import NO_LABEL, Matrix, Strings, Table, TableOfReal
from knnpraat.wording import UNDEFINED, counted

TAB = "\t"
# Only these separate words: a no-break space belongs to its word.
_WORD = re.compile(r"[^ \t\f\v]+")


def parse_separated(text: str, separator: str) -> Table:
    heading, _, body = text.rstrip("\n").partition("\n")
    if not body:
        raise KnnPraatError("No rows. The file needs a line of column names and a line of cells.")
    columns = heading.split(separator)
    if separator == TAB:
        rows = [line.split(TAB) for line in body.split("\n")]
    else:
        rows = list(_quoted_rows(body, separator))
    for number, row in enumerate(rows, 1):
        if len(row) != len(columns):
            raise KnnPraatError(
                f"Row {number} has {counted(len(row), 'cell')}, but the first line names "
                f"{counted(len(columns), 'column')}."
            )
    return Table(columns, rows)


def parse_whitespace_separated(text: str) -> Table:
    columns, *rows = _rows_of_words(text)
    return Table(columns, rows)


def parse_spreadsheet(text: str) -> TableOfReal:
    (_, *columns), *rows = _rows_of_words(text)
    if not (columns and rows):
        raise KnnPraatError(
            "There are no numbers. The file needs a line of column labels, "
            "and then a label and numbers on each line."
        )
    values = [[leading_number(word) for word in row[1:]] for row in rows]
    return TableOfReal(np.array(values), [row[0] for row in rows], columns)


def parse_matrix(text: str) -> Matrix:
    rows = enumerate(_rows_of_words(text), 1)
    return Matrix(np.array([[_number(word, number) for word in row] for number, row in rows]))


def parse_lines(text: str) -> Strings:
    return Strings(text.removesuffix("\n").split("\n") if text else [])


def separated_text(table: Table, separator: str) -> str:
    lines = [[_written(label or NO_LABEL, separator, quotable=False) for label in table.columns]]
    gap, quotable = (NO_LABEL, False) if separator == TAB else ("", True)
    lines += ([_written(cell or gap, separator, quotable) for cell in row] for row in table.rows)
    return "".join(separator.join(line) + "\n" for line in lines)


def _written(cell: str, separator: str, quotable: bool) -> str:
    if separator not in cell and "\n" not in cell:
        return cell
    # Praat leaves the quotes inside as they are, which is safe only if they pair up around words.
    pieces = cell.split('"')
    if quotable and len(pieces) % 2 and not {separator, "\n"} & set("".join(pieces[1::2])):
        return f'"{cell}"'
    raise KnnPraatError(
        f"{cell!r} holds a separator or a line break that this kind of file cannot quote. "
        'Change it, or use "Save as text file".'
    )


def _quoted_rows(body: str, separator: str) -> Iterator[list[str]]:
    pieces = body.split('"')
    row = [""]
    for index, piece in enumerate(pieces):
        if index % 2:
            row[-1] += piece
            continue
        for number, line in enumerate(piece.split("\n")):
            if number:
                yield row
                row = [""]
            first, *others = line.split(separator)
            row[-1] += first
            row += others
    if len(pieces) % 2 == 0:
        raise KnnPraatError(f'The quote (") before {pieces[-1][:20]!r} is never closed.')
    yield row


def _rows_of_words(text: str) -> list[list[str]]:
    """Rows as long as the first line. A row may take several lines, but a line holds one row."""
    lines = [(at, _WORD.findall(line)) for at, line in enumerate(text.split("\n"), 1)]
    filled = (line for line in lines if line[1])
    rows: list[list[str]] = []
    for number, words in filled:
        width = len(rows[0] if rows else words)
        row = list(words)
        while len(row) < width and (following := next(filled, None)):
            row += following[1]
        if len(row) != width:
            raise KnnPraatError(
                f"Line {number} has {counted(len(words), 'item')}, but the first line has {width}. "
                "Spaces and tabs both separate items, so none can be empty or contain a space."
            )
        rows.append(row)
    if not rows:
        raise KnnPraatError("The file is empty.")
    return rows


def _number(word: str, row: int) -> float:
    try:
        return storable(float("nan" if word == UNDEFINED else word))
    except ValueError:
        raise KnnPraatError(
            f'Row {row} has "{word}", which is no number. A raw text file holds nothing but '
            "numbers, with spaces or tabs between them."
        ) from None
