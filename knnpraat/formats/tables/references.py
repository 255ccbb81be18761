"""How users point at columns: by name, number or range, at part of a cell, or with a condition."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from knnpraat.errors import KnnPraatError, suggestion
from knnpraat.formats.tables.sheet import Sheet, folded
from knnpraat.wording import counted, listed

# The first = or != that does not belong to a look-around, such as (?=...).
_COMPARISON = re.compile(r"(.*?)(?<!\(\?)(?<!\(\?<)(!?=)(.*)", re.DOTALL)


class Part(NamedTuple):
    """A column, or the part of each of its cells that a regular expression picks."""

    column: int
    pattern: re.Pattern[str] | None = None

    def of(self, cell: str) -> str | None:
        """The first group in parentheses, or else the whole match; None if there is no match."""
        if self.pattern is None:
            return cell
        match = self.pattern.search(cell)
        return match and next((group for group in match.groups() if group is not None), match[0])


class Condition(NamedTuple):
    part: Part
    values: frozenset[str] | None  # None: the pattern need only match
    negated: bool = False

    def holds(self, cell: str) -> bool:
        part = self.part.of(cell)
        return part is not None if self.values is None else (part in self.values) != self.negated


def mentioned_names(references: Iterable[str]) -> set[str]:
    """The names of columns in such references, as far as can be told without the table."""
    heads = (re.split(r":|!?=", reference)[0] for reference in references)
    names = (name.strip() for head in heads for name in re.split(r",|\.\.", head))
    return {name for name in names if name and not name.isdigit()}


def find_columns(sheet: Sheet, lists: Sequence[str]) -> list[int]:
    """The columns in lists such as `F0,F1..F3`, each once."""
    found: list[int] = []
    for text in lists:
        items = [text] if _matches(sheet, text) else filter(str.strip, text.split(","))
        for item in items:
            first, dots, last = item.partition("..")
            if _matches(sheet, item) or not dots:
                first = last = item
            start, end = _find(sheet, first), _find(sheet, last)
            if end < start:
                raise KnnPraatError(f'The range "{item}" runs backwards. Write {last}..{first}.')
            found += range(start, end + 1)
    return list(dict.fromkeys(found))


def find_part(sheet: Sheet, text: str) -> Part:
    """`COLUMN` or `COLUMN:REGEX`. A column's own name may have colons in it."""
    ends = [len(text), *(place for place, sign in enumerate(text) if sign == ":")]
    end = next((end for end in ends if _matches(sheet, text[:end])), min(ends))
    column, expression = _find(sheet, text[:end]), text[end + 1 :]
    try:
        return Part(column, re.compile(expression) if expression else None)
    except (re.error, OverflowError) as error:
        raise KnnPraatError(f'"{expression}" is no regular expression: {error}.') from error


def find_condition(sheet: Sheet, text: str) -> Condition:
    if comparison := _COMPARISON.fullmatch(text):
        subject, sign, values = comparison.groups()
        wanted = frozenset(value.strip() for value in values.split(","))
        return Condition(find_part(sheet, subject), wanted, negated=sign == "!=")
    if ":" in text and (part := find_part(sheet, text)).pattern:
        return Condition(part, None)
    raise KnnPraatError(f'--where takes COLUMN=VALUE, COLUMN!=VALUE or COLUMN:REGEX, not "{text}".')


def _matches(sheet: Sheet, name: str) -> list[int]:
    """The exact name comes first, then the name in another case, then the number."""
    headings, key = sheet.headings or [], folded(name)
    if not key:
        return []
    return (
        [at for at, heading in enumerate(headings) if heading == name]
        or [at for at, heading in enumerate(headings) if folded(heading) == key]
        or [at for at, own in enumerate(sheet.names) if key in (folded(own), str(at + 1))]
    )


def _find(sheet: Sheet, name: str) -> int:
    match _matches(sheet, name):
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
    if sheet.headings is None:
        return f": it has {size} and no header. Give a number, or use --header or --skip."
    return f", only {listed(sheet.names)}.{suggestion(name, sheet.names)}"
