"""Random numbers, all from the run's one seeded generator."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from knnpraat.errors import KnnPraatError
from knnpraat.script.functions.signature import Builtin
from knnpraat.script.state import State
from knnpraat.script.values import allowed_shape, text_of, whole

_Shape = tuple[int, ...] | None


def _uniform(state: State, low: float, high: float, shape: _Shape = None) -> Any:
    return low + (high - low) * state.generator().random_sample(shape)


def _gauss(state: State, mean: float, deviation: float, shape: _Shape = None) -> Any:
    return mean + deviation * state.generator().standard_normal(shape)


def _integer(state: State, low: float, high: float, shape: _Shape = None) -> Any:
    first, last = (float(whole(end, "An end of the range")) for end in (low, high))
    return np.floor(_uniform(state, first, last + 1, shape))


def _drawn(method: str) -> Callable[..., Any]:
    def draw(state: State, *parameters: float) -> Any:
        try:
            return getattr(state.generator(), method)(*parameters)
        except (ValueError, OverflowError):
            given = " and ".join(text_of(float(it)) for it in parameters)
            raise KnnPraatError(f"There is no {method} distribution for {given}.") from None

    return draw


def _gamma(state: State, shape: float, rate: float) -> Any:
    return _drawn("gamma")(state, shape) / rate if rate > 0 else math.nan


def _vector_of(draw: Callable[..., Any]) -> Builtin:
    def vector(state: State, size: Any, one: float, other: float) -> Any:
        count = len(size) if isinstance(size, np.ndarray) else whole(size, "The size")
        return draw(state, one, other, allowed_shape(count))

    return Builtin("state any number number", vector)


def _matrix_of(draw: Callable[..., Any]) -> Builtin:
    def matrix(state: State, rows: int, columns: int, one: float, other: float) -> Any:
        return draw(state, one, other, allowed_shape(rows, columns))

    return Builtin("state whole whole number number", matrix)


def _restart(state: State, seed: int) -> float:
    state.session.chance.restart(seed)
    return 1


def _stay_seeded(state: State) -> float:
    seed = state.session.option("seed")
    state.session.context.note(
        f"A run always follows its seed. Use another {seed} for other draws."
    )
    return math.nan


_DRAWS = {"randomUniform": _uniform, "randomGauss": _gauss, "randomInteger": _integer}
DRAWING = {
    **{name: Builtin("state number number", draw) for name, draw in _DRAWS.items()},
    **{f"{name}#": _vector_of(draw) for name, draw in _DRAWS.items()},
    **{f"{name}##": _matrix_of(draw) for name, draw in _DRAWS.items()},
    "randomPoisson": Builtin("state number", _drawn("poisson")),
    "randomBinomial": Builtin("state whole number", _drawn("binomial")),
    "randomGamma": Builtin("state number number", _gamma),
    "randomBernoulli": Builtin("state number", lambda state, p: _uniform(state, 0, 1) < p),
    "shuffle#": Builtin("state vector", lambda state, it: state.generator().permutation(it)),
}
FUNCTIONS = DRAWING | {
    "random_initializeWithSeedUnsafelyButPredictably": Builtin("state whole", _restart),
    "random_initializeSafelyAndUnpredictably": Builtin("state", _stay_seeded),
}
