"""Praat's regular expressions, in terms of Python's."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable
from functools import lru_cache

from knnpraat.errors import KnnPraatError

_PATTERN_PIECE = re.compile(r"\[\^?\]?(?:\\.|[^]\\])*+\]|\(\?<[=!]|\(\?[iInN]|\\.|[<>]", re.DOTALL)
_IN_PYTHON = {
    "<": r"\b(?=\w)",
    ">": r"\b(?<=\w)",
    r"\l": r"[^\W\d_]",
    r"\L": r"[\W\d_]",
    r"\y": r"\W",
    r"\Y": r"\w",
    "(?i": "(?i:",
    "(?I": "(?-i:",
    "(?n": "(?s:",
    "(?N": "(?-s:",
}
_REPLACEMENT_PIECE = re.compile(r"(?:\\([uUlL]))?(?:&|\\([0-9]))|\\(.)", re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_CASES: dict[str | None, Callable[[str], str]] = {
    None: str,
    "U": str.upper,
    "L": str.lower,
    "u": lambda text: text[:1].upper() + text[1:],
    "l": lambda text: text[:1].lower() + text[1:],
}


@lru_cache(1000)
def _compiled(pattern: str) -> re.Pattern[str]:
    translated = _PATTERN_PIECE.sub(lambda piece: _IN_PYTHON.get(piece[0], piece[0]), pattern)
    try:
        with warnings.catch_warnings(action="ignore"):
            return re.compile(translated, re.MULTILINE)
    except (re.error, OverflowError) as error:
        raise KnnPraatError(f'"{pattern}" is no regular expression: {error}.') from error


def first_index(text: str, pattern: str) -> int:
    found = _compiled(pattern).search(text)
    return found.start() + 1 if found else 0


def last_index(text: str, pattern: str) -> int:
    match = _compiled(pattern).match
    return next((start + 1 for start in range(len(text), -1, -1) if match(text, start)), 0)


def replace(text: str, pattern: str, replacement: str, most: int) -> str:
    def expanded(found: re.Match[str]) -> str:
        return _REPLACEMENT_PIECE.sub(lambda piece: _piece(piece, found), replacement)

    return _compiled(pattern).sub(expanded, text, count=min(max(most, 0), len(text) + 1))


def _piece(piece: re.Match[str], found: re.Match[str]) -> str:
    case, group, escaped = piece.groups()
    if escaped:
        return _ESCAPES.get(escaped, escaped)
    number = int(group or 0)
    return _CASES[case](found[number] or "") if number <= found.re.groups else ""
