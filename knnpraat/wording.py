"""Numbers, counts and lists as text."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable

UNDEFINED = "--undefined--"
# Control characters, and the marks that reverse the direction of the text after them.
_COMMANDS_TO_A_TERMINAL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def number_text(number: float) -> str:
    """A number as Praat prints it: 15 digits, or the 16 or 17 that it takes to read it back."""
    if not math.isfinite(number):
        return UNDEFINED
    for digits in (15, 16):
        text = f"{number:.{digits}g}"
        if float(text) == number:
            return text
    return f"{number:.17g}"


def counted(count: int, noun: str, plural: str = "") -> str:
    """`1 row`, `2 rows`."""
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], conjunction: str = "and", most: int = 12) -> str:
    """`a, b and c`, cut short where there are many."""
    words = [str(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def printable(text: str, keep: str = "") -> str:
    """With the characters that a terminal would obey spelled out, but for those to keep."""
    if text.isprintable():
        return text
    return _COMMANDS_TO_A_TERMINAL.sub(
        lambda it: it[0] if it[0] in keep else repr(it[0])[1:-1], text
    )


def numerals(count: int) -> list[str]:
    """`1`, `2`, ...: the names of things that have none."""
    return [str(number) for number in range(1, count + 1)]
