"""Values as script text that reads back as the same values."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from knnpraat.script.values import quoted
from knnpraat.wording import number_text

STRING = r'"(?:[^"]|"")*+"'

_NAMED_CHARACTERS = {"\n": "newline$", "\t": "tab$"}
# Praat puts a variable's value for 'x', 'x:2' and 'x[1]', even inside a string.
_BEFORE_A_SUBSTITUTION = re.compile(r"(?<=')(?=[\w.$#]+['\[:])")
# Each term of a sum nests one level deeper when it is evaluated.
_MOST_TERMS = 50


def literal(value: Any) -> str:
    """Of a value from JSON. Scripts say "" for a setting that is not given, or is an empty list."""
    match value:
        case None | []:
            return '""'
        case bool():
            return '"yes"' if value else '"no"'
        case str():
            return _sum(list(_pieces(value)) or ['""'])
        case list():
            return "{" + ", ".join(map(literal, value)) + "}"
    if math.isinf(value):
        return "1e999" if value > 0 else "-1e999"
    return "undefined" if math.isnan(value) else number_text(value)


def assignment(variable: str, value: Any) -> str:
    """The line that gives a value to a variable, or to an element such as `a$["key"]`."""
    target = re.sub(STRING, lambda it: literal(it[0][1:-1].replace('""', '"')), variable)
    if not isinstance(value, list) or (value and value[0] != []):
        return f"{target} = {literal(value)}"
    if variable.endswith("##"):
        return f"{target} = zero## ({len(value)}, 0)"
    return f"{target} = " + ('splitByWhitespace$# ("")' if "$" in variable else "zero# (0)")


def _pieces(text: str) -> Iterator[str]:
    # No script can spell a null character, but a string can hold one as it is.
    for plain, run in groupby(text, lambda it: it.isprintable() or it == "\0"):
        if plain:
            yield from map(quoted, _BEFORE_A_SUBSTITUTION.split("".join(run)))
        else:
            yield from (_NAMED_CHARACTERS.get(it, f"unicode$ ({ord(it)})") for it in run)


def _sum(terms: list[str]) -> str:
    if len(terms) <= _MOST_TERMS:
        return " + ".join(terms)
    half = len(terms) // 2
    return f"({_sum(terms[:half])}) + ({_sum(terms[half:])})"
