"""Praat puts a variable's value for `'name'` before it reads a line."""

from __future__ import annotations

import re

from knnpraat.script.state import State
from knnpraat.script.values import fixed, percent, text_of

_QUOTED = re.compile(r"'([^':]{1,300})(?::([0-9]{0,3})([^']{0,300}))?'")


def substituted(text: str, state: State) -> str:
    pieces, copied, position = [], 0, 0
    while found := _QUOTED.search(text, position):
        if state.has(found[1]):
            pieces += [text[copied : found.start()], _formatted(found, state)]
            copied = position = found.end()
        else:
            position = found.end() - 1  # its closing quote may open the next one
    return "".join(pieces) + text[copied:]


def _formatted(found: re.Match[str], state: State) -> str:
    name, decimals, style = found.groups()
    value = state.read(name)
    if decimals is None or not isinstance(value, float):
        return text_of(value)
    return (percent if "%" in style else fixed)(value, int(decimals or 0))
