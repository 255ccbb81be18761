"""Praat's regular expressions, in terms of Python's."""

from __future__ import annotations

import re
import warnings
from functools import lru_cache

from knnpraat.errors import KnnPraatError

_PATTERN_PIECE = re.compile(r"\[\^?\]?(?:\\.|[^]\\])*+\]|\(\?<[=!]|\(\?[iInN]|\\.|[<>]", re.DOTALL)
_IN_PYTHON = {
    "<": r"\b(?=\w)",
    ">": r"\b(?<=\w)",
    r"\l": r"[^\W\d_]",
    r"\L": r"(?:(?=.)[\W\d_])",
    r"\y": r"\W",
    r"\Y": r"\w",
    "(?i": "(?i:",
    "(?I": "(?-i:",
    "(?n": "(?s:",
    "(?N": "(?-s:",
}

# Like the dot, these match a line break only inside `(?n...)`.
_SHUN_LINE_BREAKS = (r"\s", r"\W", r"\D", "[^")


def _in_python(piece: re.Match[str]) -> str:
    if piece[0].startswith(_SHUN_LINE_BREAKS):
        return f"(?:(?=.){piece[0]})"
    return _IN_PYTHON.get(piece[0], piece[0])


@lru_cache(1000)
def compiled(pattern: str) -> re.Pattern[str]:
    translated = _PATTERN_PIECE.sub(_in_python, pattern)
    try:
        with warnings.catch_warnings(action="ignore"):
            return re.compile(translated, re.MULTILINE)
    except (re.error, OverflowError) as error:
        raise KnnPraatError(f'"{pattern}" is no regular expression: {error}.') from error
