"""Praat puts a variable's value for `'name'` before it reads a line."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from knnpraat.script.state import State
from knnpraat.script.syntax import RESERVED
from knnpraat.script.values import fixed, percent, text_of
from knnpraat.wording import number_text

# How the text after a command's dots is come by, each time that its line runs.
Words = Callable[[str], Callable[[State], str]]

# It only looks ahead to the closing quote, which may turn out to open the next name.
_QUOTED = re.compile(r"'([^':]{1,300})(?:: *([0-9]{0,3})([^']{0,300}))?(?=')")

# With no string, formula, comment or command in it.
_ARITHMETIC = re.compile(
    r"(?:(?:if|elsif|while|until) |[a-z.][\w.]* *[-+*/]?=)"
    r'\s*+(?![A-Z]|nocheck|nowarn|noprogress)[^"“~;]*'
)
# As a whole operand. Before a power a minus sign would bind otherwise.
_OPERAND = re.compile(r"(?<![\w.'])'(\.?[a-z][\w.]*)'(?![\w.'$#%]|\s*(?:\^|\*\*))")


def operand_names(text: str) -> list[str]:
    """The quoted names in a line that means the same without quotes, if all are defined numbers.

    Empty for any other line.
    """
    names = _OPERAND.findall(text) if _ARITHMETIC.fullmatch(text) else []
    return names if 2 * len(names) == text.count("'") and RESERVED.isdisjoint(names) else []


def as_written(text: str) -> Callable[[State], str]:
    return lambda state: text


def substitution(text: str) -> Callable[[State], str]:
    """Quotes around what is no variable at the time stay as they are."""
    candidates = [
        (found.start(), found.end() + 1, found[1], _number_format(found[2], found[3]))
        for found in _QUOTED.finditer(text)
    ]

    def substituted(state: State) -> str:
        result, copied = "", 0
        for start, end, name, formatted in candidates:
            if (
                start >= copied
                and (value := state.variables.get(state.full_name(name))) is not None
            ):
                result += text[copied:start]
                result += formatted(value) if isinstance(value, float) else text_of(value)
                copied = end
        return result + text[copied:]

    return substituted


def _number_format(decimals: str | None, style: str) -> Callable[[float], str]:
    if decimals is None:
        return number_text
    return partial(percent if "%" in style else fixed, decimals=int(decimals or 0))
