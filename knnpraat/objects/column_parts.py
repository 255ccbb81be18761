"""COLUMN:REGEX, which stands for a part of each cell of a column."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from knnpraat.errors import KnnPraatError
from knnpraat.names import composed
from knnpraat.objects.labels import is_present


def split_reference(text: str, is_column: Callable[[str], object]) -> tuple[str, str]:
    """Return the column and the expression, which may be empty. A name may have colons in it."""
    ends = [len(text), *(place for place, sign in enumerate(text) if sign == ":")]
    end = next((end for end in ends if is_column(text[:end])), min(ends))
    return text[:end], text[end + 1 :]


def compiled(expression: str) -> re.Pattern[str]:
    try:
        return re.compile(composed(expression))
    except (re.error, OverflowError) as error:
        raise KnnPraatError(f'"{expression}" is no regular expression: {error}.') from error


def part_of(pattern: re.Pattern[str], cell: str) -> str | None:
    """Return the first group in parentheses, or else the whole match; None if there is none."""
    if not (match := pattern.search(cell)):
        return None
    for group in match.groups():
        if group is not None:
            return group
    return match[0]


def parts_of(cells: Sequence[str], expression: str, column: str) -> list[str]:
    """Return that part of each cell. A missing cell stays missing, and any other must match."""
    pattern = compiled(expression)
    parts = [part_of(pattern, cell) for cell in cells]
    for cell in (cells[row] for row, part in enumerate(parts) if part is None):
        if is_present(cell):
            raise KnnPraatError(f'"{cell}" in column "{column}" does not match {expression}.')
    return [part or "" for part in parts]
