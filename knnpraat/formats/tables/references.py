"""How users point at columns: by name, number or range, or at a part of each cell."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from knnpraat.errors import KnnPraatError, suggestion
from knnpraat.formats.tables.sheet import Sheet
from knnpraat.names import composed, folded
from knnpraat.objects.column_parts import compiled, part_of, split_reference
from knnpraat.options import option
from knnpraat.wording import counted, listed


class Part(NamedTuple):
    """A column, or the part of each of its cells that a regular expression picks."""

    column: int
    pattern: re.Pattern[str] | None = None

    def of(self, cell: str) -> str | None:
        """The first group in parentheses, or else the whole match; None if there is no match."""
        return cell if self.pattern is None else part_of(self.pattern, cell)


def mentioned_names(references: Iterable[str]) -> set[str]:
    """The names of columns in such references, as far as can be told without the table."""
    heads = (re.split(r"[:<>]|!?=", reference)[0] for reference in references)
    names = (name.strip() for head in heads for name in re.split(r",|\.\.", head))
    return {name for name in names if name and not name.isdigit()}


def find_columns(sheet: Sheet, lists: Sequence[str]) -> list[int]:
    """The columns in lists such as `F0,F1..F3`, each once."""
    found: list[int] = []
    for text in lists:
        items = [text] if sheet.columns_called(text) else filter(str.strip, text.split(","))
        for item in items:
            first, dots, last = item.partition("..")
            if sheet.columns_called(item) or not dots:
                first = last = item
            start, end = _find(sheet, first), _find(sheet, last)
            if end < start:
                raise KnnPraatError(f'The range "{item}" runs backwards. Write {last}..{first}.')
            found += range(start, end + 1)
    return list(dict.fromkeys(found))


def find_part(sheet: Sheet, text: str) -> Part:
    """`COLUMN` or `COLUMN:REGEX`. A column's own name may have colons in it."""
    name, expression = split_reference(text, sheet.columns_called)
    return Part(_find(sheet, name), compiled(expression) if expression else None)


def find_parts(sheet: Sheet, text: str) -> list[Part]:
    """Columns with commas between them. The last may be `COLUMN:REGEX`, commas and all."""
    names = text.partition(":")[0]
    if sheet.columns_called(text) or sheet.columns_called(names):
        return [find_part(sheet, text)]
    return [find_part(sheet, item) for item in text.split(",", names.count(","))]


def renamed(sheet: Sheet, lists: Sequence[str]) -> Sheet:
    """The sheet with the new headings in lists such as `4=F1,5=F2`."""
    if not lists:
        return sheet
    new: dict[int, str] = {}
    for text in lists:
        for item in text.split(",") if text.count("=") > 1 else [text]:
            old, _, name = map(str.strip, item.rpartition("="))
            if not old or not name:
                raise KnnPraatError(f'{option("rename")} takes COLUMN=NAME, not "{item}".')
            new[_find(sheet, old)] = composed(name)
    headings = [new.get(at, it) for at, it in enumerate(sheet.headings or sheet.names)]
    uses = Counter(map(folded, headings))
    if taken := [name for name in new.values() if uses[folded(name)] > 1]:
        raise KnnPraatError(f'Two columns of {sheet.source} would be named "{taken[0]}".')
    return replace(sheet, layout=sheet.layout._replace(headings=headings))


def _find(sheet: Sheet, name: str) -> int:
    match sheet.columns_called(name):
        case [column]:
            return column
        case []:
            raise KnnPraatError(f'{sheet.source} has no column "{name}"{_help(sheet, name)}')
        case several:
            numbers = listed(column + 1 for column in several)
            raise KnnPraatError(
                f'Columns {numbers} of {sheet.source} are named "{name}". Give a number instead.'
            )


def _help(sheet: Sheet, name: str) -> str:
    size = counted(sheet.width, "column")
    if name.strip().isdigit():
        return f": it has {size}, numbered from 1."
    column, expression = split_reference(name, sheet.columns_called)
    if expression and sheet.columns_called(column):
        return f'. This option takes whole columns, such as "{column}", and no part of one.'
    if sheet.headings is None:
        remedies = f"{option('header', True)} or {option('skip')}"
        return f": it has {size} and no header. Give a number, or use {remedies}."
    return f", only {listed(sheet.names)}.{suggestion(name, sheet.names)}"
