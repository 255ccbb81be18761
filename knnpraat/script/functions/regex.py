"""Searching and replacing with Praat's regular expressions."""

from __future__ import annotations

import re
from collections.abc import Callable

from knnpraat.commands.praat.regex import compiled

_REPLACEMENT_PIECE = re.compile(r"(?:\\([uUlL]))?(?:&|\\([0-9]))|\\(.)", re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_CASES: dict[str | None, Callable[[str], str]] = {
    None: str,
    "U": str.upper,
    "L": str.lower,
    "u": lambda text: text[:1].upper() + text[1:],
    "l": lambda text: text[:1].lower() + text[1:],
}


def first_index(text: str, pattern: str) -> int:
    found = compiled(pattern).search(text)
    return found.start() + 1 if found else 0


def last_index(text: str, pattern: str) -> int:
    match = compiled(pattern).match
    return next((start + 1 for start in range(len(text), -1, -1) if match(text, start)), 0)


def replace(text: str, pattern: str, replacement: str, most: int) -> str:
    previous_end = -1

    def expanded(found: re.Match[str]) -> str:
        nonlocal previous_end
        if found.end() == previous_end:  # so that `.*` matches a text once, not twice
            return ""
        previous_end = found.end()
        return _REPLACEMENT_PIECE.sub(lambda piece: _piece(piece, found), replacement)

    return compiled(pattern).sub(expanded, text, count=min(max(most, 0), len(text) + 1))


def _piece(piece: re.Match[str], found: re.Match[str]) -> str:
    case, group, escaped = piece.groups()
    if escaped:
        return _ESCAPES.get(escaped, escaped)
    number = int(group or 0)
    return _CASES[case](found[number] or "") if number <= found.re.groups else ""
