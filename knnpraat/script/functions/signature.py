"""How a built-in function is declared, and how its arguments are checked."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from knnpraat.errors import KnnPraatError
from knnpraat.script.state import State
from knnpraat.script.values import Kind, Value, as_value, require, whole
from knnpraat.wording import counted


def _array(value: Any, what: str) -> Any:
    return value if isinstance(value, np.ndarray) else require(Kind.VECTOR, value, what)


_CHECKS: dict[str, Callable[[Any, str], Any]] = {
    "number": lambda value, what: (
        value if type(value) is float else require(Kind.NUMBER, value, what)
    ),
    "whole": whole,
    "string": lambda value, what: require(Kind.STRING, value, what),
    "vector": lambda value, what: require(Kind.VECTOR, value, what),
    "matrix": lambda value, what: require(Kind.MATRIX, value, what),
    "strings": lambda value, what: require(Kind.STRINGS, value, what),
    "array": _array,
    "any": lambda value, what: value,
}


class Builtin(NamedTuple):
    """`takes` has a word for each parameter: `?` marks it optional, and `*` repeats the last.

    A first word `state` passes the running script, and is no argument. A function that only acts,
    and returns nothing, has the value 1 in a script, as in Praat.
    """

    takes: str
    function: Callable[..., Any]

    def bound(self, name: str, count: int) -> Callable[[State, list[Any]], Value]:
        """Return a function that checks this many arguments, and then makes the call."""
        function, wants_state = self.function, self.takes.startswith("state")
        checks = [
            (_CHECKS[word], f'Argument {number} of "{name}"')
            for number, word in enumerate(self._parameters(name, count), 1)
        ]

        def call(state: State, values: list[Any]) -> Value:
            checked = [check(it, what) for (check, what), it in zip(checks, values, strict=True)]
            result = function(state, *checked) if wants_state else function(*checked)
            return 1.0 if result is None else as_value(result)

        return call

    def _parameters(self, name: str, count: int) -> list[str]:
        words = self.takes.removeprefix("state").split()
        least = sum(word.isalpha() for word in words)
        repeats = self.takes.endswith("*")
        if count < least or (count > len(words) and not repeats):
            bound = "at least " if repeats else f"{least} to " if least < len(words) else ""
            takes = bound + counted(least if repeats else len(words), "argument")
            raise KnnPraatError(f'The function "{name}" takes {takes}, not {count}.')
        return [words[min(place, len(words) - 1)].rstrip("?*") for place in range(count)]
