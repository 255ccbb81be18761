"""What the binary operators do to numbers, strings, vectors and matrices."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from math import isfinite, nan
from typing import Any

import numpy as np

from knnpraat.errors import KnnPraatError
from knnpraat.script.values import Kind, Value, kind_of, require_text_size


def _divide(a: float, b: float) -> float:
    return a / b if b and isfinite(b) else nan


def _div(a: float, b: float) -> float:
    return a / b // 1 if b and isfinite(b) else nan


def _power(a: float, b: float) -> float:
    try:
        return math.pow(a, b) if isfinite(a) and isfinite(b) else nan
    except (ValueError, OverflowError):
        return nan


def _equal(a: float, b: float) -> bool:
    """Undefined equals undefined, and whatever overflowed is undefined too."""
    return a == b or not (isfinite(a) or isfinite(b))


ON_NUMBERS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "div": _div,
    "mod": lambda a, b: a - _div(a, b) * b,
    "^": _power,
    "=": lambda a, b: 1.0 if _equal(a, b) else 0.0,
    "<>": lambda a, b: 0.0 if _equal(a, b) else 1.0,
    "<": lambda a, b: 1.0 if a < b else 0.0,
    ">": lambda a, b: 1.0 if a > b else 0.0,
    "<=": lambda a, b: 1.0 if a < b or _equal(a, b) else 0.0,
    ">=": lambda a, b: 1.0 if a > b or _equal(a, b) else 0.0,
}
_STRING_COMPARISONS = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}
_ELEMENTWISE = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
_ARRAYS = {Kind.VECTOR, Kind.MATRIX}


def on_other_values(symbol: str, a: Any, b: Any) -> Value:
    """An operation on anything but two numbers."""
    kinds = {kind_of(a), kind_of(b)}
    if kinds == {Kind.STRING} and symbol in ("+", "-", *_STRING_COMPARISONS):
        return _on_strings(symbol, a, b)
    if len(kinds) == 1 and symbol in ("=", "<>"):
        same = np.array_equal(a, b, equal_nan=kinds <= _ARRAYS)
        return float(same == (symbol == "="))
    if symbol in _ELEMENTWISE and kinds <= {Kind.NUMBER, *_ARRAYS}:
        return _on_arrays(symbol, a, b)
    raise KnnPraatError(f'Cannot use "{symbol}" on {kind_of(a)} and {kind_of(b)}.')


def _on_strings(symbol: str, a: str, b: str) -> Value:
    if symbol == "+":
        require_text_size(len(a) + len(b))
        return a + b
    return a.removesuffix(b) if symbol == "-" else float(_STRING_COMPARISONS[symbol](a, b))


def _on_arrays(symbol: str, a: Any, b: Any) -> Value:
    if np.ndim(a) and np.ndim(b) and a.shape != b.shape:
        sizes = " and ".join(" by ".join(map(str, it.shape)) for it in (a, b))
        raise KnnPraatError(f'"{symbol}" needs operands of one size, not of {sizes} elements.')
    with np.errstate(all="ignore"):
        result = _ELEMENTWISE[symbol](a, b)
    return np.where(np.isfinite(result), result, nan)
