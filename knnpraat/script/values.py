"""The values of the language, and how they read as text. NaN is `undefined`."""

from __future__ import annotations

import math
from enum import StrEnum
from typing import Any

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.errors import KnnPraatError
from knnpraat.wording import UNDEFINED, number_text

Value = float | str | Floats | list[str]

MOST_ELEMENTS = 50_000_000
LONGEST_TEXT = 500_000_000
_MOST_DECIMALS = 60


class Kind(StrEnum):
    NUMBER = "a number"
    STRING = "a string"
    VECTOR = "a vector"
    MATRIX = "a matrix"
    STRINGS = "a string vector"


SUFFIXES = {"$#": Kind.STRINGS, "##": Kind.MATRIX, "#": Kind.VECTOR, "$": Kind.STRING}
_PLAIN_KINDS = {float: Kind.NUMBER, str: Kind.STRING, list: Kind.STRINGS}


def kind_of(value: Any) -> Kind:
    return _PLAIN_KINDS.get(type(value)) or (Kind.VECTOR if value.ndim == 1 else Kind.MATRIX)


def kind_named(variable: str) -> Kind:
    """What a variable holds, which the end of its name tells."""
    return next((kind for end, kind in SUFFIXES.items() if variable.endswith(end)), Kind.NUMBER)


def require(kind: Kind, value: Any, what: str) -> Any:
    if kind_of(value) is not kind:
        raise KnnPraatError(f"{what} must be {kind}, not {kind_of(value)}.")
    return value


def whole(value: Any, what: str) -> int:
    """A number rounded as Praat rounds it: halves go up."""
    if not math.isfinite(require(Kind.NUMBER, value, what)):
        raise KnnPraatError(f"{what} is undefined.")
    return math.floor(float(value) + 0.5)


def as_value(result: Any) -> Value:
    """What Python code gave, as the language holds it."""
    if isinstance(result, str):
        return result
    if isinstance(result, list | tuple) and all(isinstance(item, str) for item in result):
        return list(result)
    if isinstance(result, np.ndarray | list | tuple):
        return np.asarray(result, dtype=np.float64)
    return float(result) if result is not None and math.isfinite(result) else math.nan


def allowed_shape(*sizes: int) -> tuple[int, ...]:
    if min(sizes) < 0 or max(*sizes, math.prod(sizes)) > MOST_ELEMENTS:
        asked = " by ".join(map(number_text, sizes))
        raise KnnPraatError(
            f"A vector or matrix can have 0 to {MOST_ELEMENTS:,} elements, not {asked}."
        )
    return sizes


def require_text_size(characters: int) -> None:
    if characters > LONGEST_TEXT:
        raise KnnPraatError(
            f"A string can have {LONGEST_TEXT:,} characters, and this one needs {characters:,}."
        )


def text_of(value: Any) -> str:
    """A value as Praat prints it."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return number_text(value)
    return ("\n" if kind_of(value) is Kind.MATRIX else " ").join(map(text_of, value))


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def fixed(number: float, decimals: int) -> str:
    """With that many decimals, or as many more as it takes to show one significant digit."""
    if not math.isfinite(number):
        return UNDEFINED
    if number == 0:
        return "0"
    needed = -math.floor(math.log10(abs(number)))
    return f"{number:.{max(min(decimals, _MOST_DECIMALS), needed, 0)}f}"


def percent(number: float, decimals: int) -> str:
    text = fixed(100 * number, decimals)
    return text if text in ("0", UNDEFINED) else text + "%"
