"""Strings."""

from __future__ import annotations

import math
import re
import sys
import time

from knnpraat.commands.praat.columns import leading_number
from knnpraat.errors import KnnPraatError, missing_extra
from knnpraat.script import parselmouth
from knnpraat.script.functions import regex
from knnpraat.script.functions.signature import Builtin
from knnpraat.script.values import fixed, percent, require_text_size, text_of
from knnpraat.wording import number_text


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
    return _by_praat("backslashTrigraphsToUnicode$", text) if "\\" in signs else signs


def _to_trigraphs(text: str) -> str:
    return text if text.isascii() else _by_praat("unicodeToBackslashTrigraphs$", text)


def _by_praat(function: str, text: str) -> str:
    if not parselmouth.is_installed():
        raise missing_extra(f'"{function}" needs Parselmouth for "{text[:40]}"', "praat")
    from knnpraat.script.parselmouth import praat

    return praat.text_function(function, text)


FUNCTIONS = {
    "length": Builtin("string", len),
    "left$": Builtin("string whole?", lambda text, count=1: _mid(text, 1, count)),
    "right$": Builtin("string whole?", lambda text, n=1: _mid(text, len(text) - n + 1, n)),
    "mid$": Builtin("string whole whole?", _mid),
    "index": Builtin("string string", lambda text, part: text.find(part) + 1),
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
    "number": Builtin("string", leading_number),
    "string$": Builtin("any", text_of),
    "fixed$": Builtin("number whole", fixed),
    "percent$": Builtin("number whole", percent),
    "unicode$": Builtin("whole", _character),
    "unicode": Builtin("string", lambda text: ord(text[0]) if text else math.nan),
    "backslashTrigraphsToUnicode$": Builtin("string", _from_trigraphs),
    "unicodeToBackslashTrigraphs$": Builtin("string", _to_trigraphs),
    "date$": Builtin("", time.ctime),
}
