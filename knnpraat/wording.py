"""Numbers, counts, lists and names as text."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable

UNDEFINED = "--undefined--"
# Control characters, and the marks that reverse the direction of the text after them.
_COMMANDS_TO_A_TERMINAL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_NOT_IN_NAMES = re.compile(r"""[ ,.:;\\/()\[\]{}~`'<>*&^%#@!?$"|]""")


def number_text(number: float) -> str:
    """Spell a number as Praat does: in 15 digits, or the 16 or 17 that it takes to read it back."""
    if not math.isfinite(number):
        return UNDEFINED
    for digits in (15, 16):
        text = f"{number:.{digits}g}"
        if float(text) == number:
            return text
    return f"{number:.17g}"


def counted(count: int, noun: str, plural: str = "") -> str:
    """Put a count before a noun, as in `1 row` and `2 rows`."""
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], conjunction: str = "and", most: int = 12) -> str:
    """Join items as in `a, b and c`. A long list is cut short."""
    words = [str(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def printable(text: str, keep: str = "") -> str:
    """Spell out the characters that a terminal would obey, except those in `keep`."""
    if text.isprintable():
        return text
    return _COMMANDS_TO_A_TERMINAL.sub(
        lambda it: it[0] if it[0] in keep else repr(it[0])[1:-1], text
    )


def praat_name(name: str) -> str:
    """Return an object's name as Praat has it, with underscores for spaces and most punctuation."""
    return _NOT_IN_NAMES.sub("_", name) or "untitled"


def numerals(count: int) -> list[str]:
    """Return `1`, `2` and so on, as names for things that have none."""
    return [str(number) for number in range(1, count + 1)]
