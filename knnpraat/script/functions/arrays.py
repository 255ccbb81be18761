"""Vectors and matrices."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.commands.praat.columns import mean, standard_deviation, total
from knnpraat.errors import KnnPraatError
from knnpraat.script.functions.signature import Builtin
from knnpraat.script.values import Kind, allowed_shape, require


def _size(vector: Any) -> int:
    return len(vector if isinstance(vector, list) else require(Kind.VECTOR, vector, "It"))


def _product(left: Floats, right: Floats) -> Any:
    if left.shape[-1] != len(right):
        raise KnnPraatError(f"Cannot multiply: {left.shape[-1]} columns meet {len(right)} rows.")
    allowed_shape(1, *left.shape[:-1], *right.shape[1:])
    return total(left * right) if left.ndim == right.ndim == 1 else left @ right


def _outer(left: Floats, right: Floats) -> Any:
    allowed_shape(len(left), len(right))
    return np.outer(left, right)


def _center(vector: Floats) -> float:
    mass = total(vector)
    return total(vector * np.arange(1, len(vector) + 1)) / mass if mass else math.nan


def _norm(array: Floats, power: float = 2) -> float:
    return float(np.power(total(np.abs(array) ** power), 1 / power)) if power > 0 else math.nan


def _linear(low: float, high: float, count: int, without_edges: float = 0) -> Floats:
    steps = np.arange(*allowed_shape(count), dtype=np.float64)
    if without_edges:
        return low + (steps + 0.5) * (high - low) / count
    return low + steps * (high - low) / max(count - 1, 1)


def _from_to_by(first: float, last: float, step: float = 1) -> Floats:
    span = (last - first) / step if step else math.nan
    if not math.isfinite(span):
        raise KnnPraatError("A range needs defined ends, and a step other than 0.")
    count = max(math.floor(span) + 1, 0)
    return first + step * np.arange(*allowed_shape(count), dtype=np.float64)


def _between_by(low: float, high: float, step: float) -> Floats:
    """Return as many evenly spaced values as fit, with equal room left at both ends."""
    count = len(_from_to_by(low, high, step))
    return low + (high - low - (count - 1) * step) / 2 + step * np.arange(count)


def _row(matrix: Floats, number: int) -> Any:
    if not 1 <= number <= len(matrix):
        raise KnnPraatError(f"The number must be from 1 to {len(matrix)}, not {number}.")
    return matrix[number - 1]


def _row_inners(left: Floats, right: Floats) -> Floats:
    if left.shape != right.shape:
        raise KnnPraatError("The two matrices must have the same numbers of rows and columns.")
    return np.array([total(row) for row in left * right])


def _combine(*parts: Any) -> Floats:
    if any(isinstance(part, str | list) for part in parts):
        raise KnnPraatError("Only numbers, vectors and matrices can be combined.")
    allowed_shape(sum(map(np.size, parts)))
    return np.concatenate([np.zeros(0), *map(np.ravel, parts)])


def _repeat(vector: Floats, times: int) -> Floats:
    allowed_shape(len(vector), times)
    return np.tile(vector, times)


def _softmax(array: Floats) -> Any:
    powers = np.exp(array - array.max(axis=-1, keepdims=True, initial=-math.inf))
    return powers / powers.sum(axis=-1, keepdims=True)


_FUNCTIONS = {
    "size": Builtin("any", _size),
    "numberOfRows": Builtin("matrix", len),
    "numberOfColumns": Builtin("matrix", lambda matrix: matrix.shape[1]),
    "sum": Builtin("array", total),
    "mean": Builtin("array", lambda array: mean(array.ravel())),
    "stdev": Builtin("array", lambda array: standard_deviation(array.ravel())),
    "center": Builtin("vector", _center),
    "norm": Builtin("array number?", _norm),
    "inner": Builtin("vector vector", _product),
    "outer##": Builtin("vector vector", _outer),
    "mul#": Builtin("array array", _product),
    **{f"mul{how}##": Builtin("matrix matrix", _product) for how in ("", "_fast", "_metal")},
    "mul_tn##": Builtin("matrix matrix", lambda left, right: _product(left.T, right)),
    "mul_nt##": Builtin("matrix matrix", lambda left, right: _product(left, right.T)),
    "mul_tt##": Builtin("matrix matrix", lambda left, right: _product(left.T, right.T)),
    "rowInners#": Builtin("matrix matrix", _row_inners),
    "row#": Builtin("matrix whole", _row),
    "col#": Builtin("matrix whole", lambda matrix, number: _row(matrix.T, number)),
    "combine#": Builtin("any*", _combine),
    "transpose##": Builtin("matrix", np.transpose),
    "rowSums#": Builtin("matrix", lambda matrix: np.array([total(row) for row in matrix])),
    "columnSums#": Builtin("matrix", lambda matrix: np.array([total(it) for it in matrix.T])),
    "zero#": Builtin("whole", lambda size: np.zeros(allowed_shape(size))),
    "zero##": Builtin("whole whole", lambda *sizes: np.zeros(allowed_shape(*sizes))),
    "linear#": Builtin("number number whole number?", _linear),
    "to#": Builtin("number", lambda last: _from_to_by(1, last)),
    "from_to#": Builtin("number number", _from_to_by),
    "from_to_by#": Builtin("number number number", _from_to_by),
    "from_to_count#": Builtin("number number whole", _linear),
    "between_by#": Builtin("number number number", _between_by),
    "between_count#": Builtin("number number whole", partial(_linear, without_edges=1)),
    "repeat#": Builtin("vector whole", _repeat),
    "sort#": Builtin("vector", np.sort),
    "softmax#": Builtin("vector", _softmax),
    "softmaxPerRow##": Builtin("matrix", _softmax),
}
# NumPy must not warn of an overflow, whose result is simply undefined in a script.
FUNCTIONS = {
    name: Builtin(takes, np.errstate(all="ignore")(function))
    for name, (takes, function) in _FUNCTIONS.items()
}
