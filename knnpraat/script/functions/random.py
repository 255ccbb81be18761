"""Random numbers, all from the run's one seeded generator."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from knnpraat.errors import KnnPraatError
from knnpraat.script.functions.signature import Builtin
from knnpraat.script.state import State
from knnpraat.script.values import Kind, allowed_shape, require, text_of, whole

_Shape = tuple[int, ...] | None


def _uniform(state: State, low: float, high: float, shape: _Shape = None) -> Any:
    return low + (high - low) * state.generator().random_sample(shape)


def _gauss(state: State, mean: float, deviation: float, shape: _Shape = None) -> Any:
    return mean + deviation * state.generator().standard_normal(shape)


def _integer(state: State, low: float, high: float, shape: _Shape = None) -> Any:
    first, last = (float(whole(end, "An end of the range")) for end in (low, high))
    return np.floor(_uniform(state, first, last + 1, shape))


def _drawn(method: str) -> Callable[..., Any]:
    def draw(state: State, *parameters: float, shape: _Shape = None) -> Any:
        try:
            return getattr(state.generator(), method)(*parameters, size=shape)
        except (ValueError, OverflowError):
            given = " and ".join(text_of(float(it)) for it in parameters)
            raise KnnPraatError(f"There is no {method} distribution for {given}.") from None

    return draw


def _gamma(state: State, order: float, rate: float, shape: _Shape = None) -> Any:
    if rate > 0:
        return _drawn("gamma")(state, order, shape=shape) / rate
    return math.nan if shape is None else np.full(shape, math.nan)


def _bernoulli(state: State, chances: Any) -> Any:
    return _uniform(state, 0, 1, np.shape(chances) or None) < chances


def _shuffled_strings(state: State, strings: list[str]) -> list[str]:
    return [strings[place] for place in state.generator().permutation(len(strings))]


def _vector_of(draw: Callable[..., Any]) -> Builtin:
    def vector(state: State, size: Any, one: float, other: float) -> Any:
        count = len(size) if isinstance(size, np.ndarray) else whole(size, "The size")
        return draw(state, one, other, allowed_shape(count))

    return Builtin("state any number number", vector)


def _matrix_of(draw: Callable[..., Any]) -> Builtin:
    def matrix(state: State, *arguments: Any) -> Any:
        """Draw a matrix whose size is given by another matrix, or by two numbers."""
        *size, one, other = arguments
        if len(size) == 1:
            size = [*map(float, require(Kind.MATRIX, size[0], "The model").shape)]
        return draw(state, one, other, allowed_shape(*(whole(it, "The size") for it in size)))

    return Builtin("state any number number number?", matrix)


def _restart(state: State, seed: int) -> None:
    state.session.chance.restart(seed)


def _stay_seeded(state: State) -> float:
    seed = state.session.option("seed")
    state.session.context.note(
        f"A run always follows its seed. Use another {seed} for other draws."
    )
    return math.nan


_DRAWS = {
    "randomUniform": _uniform,
    "randomGauss": _gauss,
    "randomInteger": _integer,
    "randomGamma": _gamma,
}
DRAWING = {
    **{name: Builtin("state number number", draw) for name, draw in _DRAWS.items()},
    **{f"{name}#": _vector_of(draw) for name, draw in _DRAWS.items()},
    **{f"{name}##": _matrix_of(draw) for name, draw in _DRAWS.items()},
    "randomPoisson": Builtin("state number", _drawn("poisson")),
    "randomBinomial": Builtin("state whole number", _drawn("binomial")),
    "randomBernoulli": Builtin("state number", _bernoulli),
    "randomBernoulli#": Builtin("state vector", _bernoulli),
    "shuffle$#": Builtin("state strings", _shuffled_strings),
    "shuffle#": Builtin("state vector", lambda state, it: state.generator().permutation(it)),
}
FUNCTIONS = DRAWING | {
    "random_initializeWithSeedUnsafelyButPredictably": Builtin("state whole", _restart),
    "random_initializeSafelyAndUnpredictably": Builtin("state", _stay_seeded),
}
