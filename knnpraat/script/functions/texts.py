"""Strings."""

from __future__ import annotations

import math
import re
import sys
from typing import Any

import numpy as np

from knnpraat.commands.praat.checks import number_of
from knnpraat.commands.praat.columns import leading_number
from knnpraat.errors import KnnPraatError
from knnpraat.script.functions import regex
from knnpraat.script.functions.borrowed import by_praat
from knnpraat.script.functions.signature import Builtin
from knnpraat.script.values import (
    Kind,
    allowed_shape,
    fixed,
    percent,
    require,
    require_text_size,
    text_of,
)
from knnpraat.wording import UNDEFINED, number_text

_MOST_DIGITS = 60


def _mid(text: str, start: int, count: int = 1) -> str:
    return text[max(start - 1, 0) : max(start - 1 + count, 0)]


def _replace(text: str, old: str, new: str, most: int) -> str:
    if not old:
        return text or new
    count = min(most, text.count(old)) if most > 0 else text.count(old)
    require_text_size(len(text) + count * (len(new) - len(old)))
    return text.replace(old, new, count)


def _after(text: str, marker: str) -> str:
    return text.partition(marker)[2] if marker else text


def _word_after(text: str, marker: str) -> str:
    return next(iter(_after(text, marker).split(maxsplit=1)), "")


def _number_after(text: str, marker: str) -> float:
    above, slash, below = _word_after(text, marker).partition("/")
    divisor = leading_number(below) if slash else 1
    return leading_number(above) / divisor if divisor else math.nan


def _character(code: int) -> str:
    if not 0 < code <= sys.maxunicode or 0xD800 <= code <= 0xDFFF:
        raise KnnPraatError(f"No character has the code {number_text(code)}.")
    return chr(code)


def _from_trigraphs(text: str) -> str:
    from knnpraat.trigraphs import with_signs

    signs = with_signs(text)  # the phonetic ones
    return str(by_praat("backslashTrigraphsToUnicode$", text)) if "\\" in signs else signs


def _to_trigraphs(text: str) -> str:
    return text if text.isascii() else str(by_praat("unicodeToBackslashTrigraphs$", text))


def _index(within: Any, part: str) -> int:
    if isinstance(within, list):
        return number_of(part, within)
    return int(require(Kind.STRING, within, 'Argument 1 of "index"').find(part) + 1)


def _hexadecimal(number: int, digits: int) -> str:
    return f"{number:X}".zfill(min(max(digits, 0), _MOST_DIGITS)) if number >= 0 else UNDEFINED


def _split_by(text: str, separator: str) -> list[str]:
    if not separator:
        raise KnnPraatError("The separator is empty.")
    return text.split(separator) if text else []


def _number_aware(text: str) -> tuple[list[Any], int, list[int]]:
    """A key that sorts a9 before a10. Among other characters, a number stands where digits do.

    Of texts that differ only in leading zeros, the shorter goes first, and then the one whose
    first differing number has fewer of them.
    """
    pieces = re.findall(r"([0-9]+)|(.)", text, re.DOTALL)
    values = [(sign or "0", len(it.lstrip("0")), it.lstrip("0")) for it, sign in pieces]
    return values, len(text), [len(digits) for digits, _ in pieces]


FUNCTIONS = {
    "length": Builtin("string", len),
    "left$": Builtin("string whole?", lambda text, count=1: _mid(text, 1, count)),
    "right$": Builtin("string whole?", lambda text, n=1: _mid(text, len(text) - n + 1, n)),
    "mid$": Builtin("string whole whole?", _mid),
    "index": Builtin("any string", _index),
    "rindex": Builtin("string string", lambda text, it: text.rfind(it) + 1 if it else len(text)),
    "startsWith": Builtin("string string", str.startswith),
    "endsWith": Builtin("string string", str.endswith),
    "replace$": Builtin("string string string whole", _replace),
    "index_regex": Builtin("string string", regex.first_index),
    "rindex_regex": Builtin("string string", regex.last_index),
    "replace_regex$": Builtin("string string string whole", regex.replace),
    "extractNumber": Builtin("string string", _number_after),
    "extractWord$": Builtin("string string", _word_after),
    "extractLine$": Builtin("string string", lambda *it: _after(*it).partition("\n")[0]),
    "splitByWhitespace$#": Builtin("string", lambda text: re.findall(r"\S+", text)),
    "splitBy$#": Builtin("string string", _split_by),
    "empty$#": Builtin("whole", lambda size: [""] * allowed_shape(size)[0]),
    "sort$#": Builtin("strings", sorted),
    "sort_numberAware$#": Builtin("strings", lambda it: sorted(it, key=_number_aware)),
    "number": Builtin("string", leading_number),
    "numbers#": Builtin("strings", lambda texts: np.array([*map(leading_number, texts)])),
    "hexadecimal$": Builtin("whole whole", _hexadecimal),
    "string$": Builtin("any", text_of),
    "fixed$": Builtin("number whole", fixed),
    "percent$": Builtin("number whole", percent),
    "unicode$": Builtin("whole", _character),
    "unicode": Builtin("string", lambda text: ord(text[0]) if text else math.nan),
    "backslashTrigraphsToUnicode$": Builtin("string", _from_trigraphs),
    "unicodeToBackslashTrigraphs$": Builtin("string", _to_trigraphs),
}
