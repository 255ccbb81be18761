"""Vectors and matrices."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.commands.praat.columns import mean, standard_deviation
from knnpraat.errors import KnnPraatError
from knnpraat.script.functions.signature import Builtin
from knnpraat.script.values import Kind, allowed_shape, require


def _sum(array: Floats) -> float:
    try:
        return math.fsum(array.ravel())
    except (OverflowError, ValueError):
        return math.nan


def _size(vector: Any) -> int:
    return len(vector if isinstance(vector, list) else require(Kind.VECTOR, vector, "It"))


def _product(left: Floats, right: Floats) -> Any:
    if left.shape[-1] != len(right):
        raise KnnPraatError(f"Cannot multiply: {left.shape[-1]} columns meet {len(right)} rows.")
    allowed_shape(1, *left.shape[:-1], *right.shape[1:])
    return _sum(left * right) if left.ndim == right.ndim == 1 else left @ right


def _outer(left: Floats, right: Floats) -> Any:
    allowed_shape(len(left), len(right))
    return np.outer(left, right)


def _center(vector: Floats) -> float:
    total = _sum(vector)
    return _sum(vector * np.arange(1, len(vector) + 1)) / total if total else math.nan


def _norm(array: Floats, power: float = 2) -> float:
    return float(np.power(_sum(np.abs(array) ** power), 1 / power)) if power > 0 else math.nan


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


def _repeat(vector: Floats, times: int) -> Floats:
    allowed_shape(len(vector), times)
    return np.tile(vector, times)


def _softmax(vector: Floats) -> Any:
    powers = np.exp(vector - vector.max(initial=-math.inf))
    return powers / powers.sum()


def _quietly(builtin: Builtin) -> Builtin:
    """What overflows is undefined, and no reason for NumPy to warn."""

    def quiet(*arguments: Any) -> Any:
        with np.errstate(all="ignore"):
            return builtin.function(*arguments)

    return builtin._replace(function=quiet)


_FUNCTIONS = {
    "size": Builtin("any", _size),
    "numberOfRows": Builtin("matrix", len),
    "numberOfColumns": Builtin("matrix", lambda matrix: matrix.shape[1]),
    "sum": Builtin("array", _sum),
    "mean": Builtin("array", lambda array: mean(array.ravel())),
    "stdev": Builtin("array", lambda array: standard_deviation(array.ravel())),
    "center": Builtin("vector", _center),
    "norm": Builtin("array number?", _norm),
    "inner": Builtin("vector vector", _product),
    "outer##": Builtin("vector vector", _outer),
    "mul#": Builtin("array array", _product),
    "mul##": Builtin("matrix matrix", _product),
    "transpose##": Builtin("matrix", np.transpose),
    "rowSums#": Builtin("matrix", lambda matrix: np.array([_sum(row) for row in matrix])),
    "columnSums#": Builtin("matrix", lambda matrix: np.array([_sum(it) for it in matrix.T])),
    "zero#": Builtin("whole", lambda size: np.zeros(allowed_shape(size))),
    "zero##": Builtin("whole whole", lambda *sizes: np.zeros(allowed_shape(*sizes))),
    "linear#": Builtin("number number whole number?", _linear),
    "to#": Builtin("number", lambda last: _from_to_by(1, last)),
    "from_to#": Builtin("number number", _from_to_by),
    "from_to_by#": Builtin("number number number", _from_to_by),
    "from_to_count#": Builtin("number number whole", _linear),
    "repeat#": Builtin("vector whole", _repeat),
    "sort#": Builtin("vector", np.sort),
    "softmax#": Builtin("vector", _softmax),
}
FUNCTIONS = {name: _quietly(builtin) for name, builtin in _FUNCTIONS.items()}
