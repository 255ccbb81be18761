"""The statements that give a variable a value: `=`, `+=` and its kin, `~`, and file redirects."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from knnpraat.errors import KnnPraatError
from knnpraat.script import calls
from knnpraat.script.evaluation import (
    CACHED_TEXTS,
    array_position,
    compiled,
    compiled_list,
    element_name,
    expression,
    numeric,
)
from knnpraat.script.formula import ScriptFormula
from knnpraat.script.functions.files import read_file
from knnpraat.script.operators import ON_NUMBERS
from knnpraat.script.state import Expression, State, Statement
from knnpraat.script.substitution import Words, as_written
from knnpraat.script.syntax import CONSTANTS, VARIABLE, Element, Name, Operation, parse
from knnpraat.script.values import Kind, kind_named, require
from knnpraat.script.writing import write_file

_TARGET = re.compile(rf"({VARIABLE})\s*")
_SIGN = re.compile(r"\s*([-+*/]?=|~|>>|[<>])\s*")
_IN_BRACKETS = re.compile(r'"[^"]*"|[][]')
# A capital starts a command, unless an underscore makes the word an object: `Table_vowels`.
_COMMAND = re.compile(r"[A-Z][^\W_]*+(?!_)")
_PREFIXES = re.compile(r"(?:no(?:check|progress|warn)\s+)*")
_DO = re.compile(r"do\$?\s*[(:]")

_NO_ANSWER = {
    Kind.NUMBER: math.nan,
    Kind.STRING: "",
    Kind.VECTOR: np.zeros(0),
    Kind.MATRIX: np.zeros((0, 0)),
    Kind.STRINGS: [],
}

_Store = Callable[[State, Any], None]


def assignment(text: str, words: Words = as_written) -> Statement | None:
    """None if the line is of another kind."""
    target = _TARGET.match(text)
    end = _end_of_indexes(text, target.end()) if target else 0
    if not target or not (found := _SIGN.match(text, end)):
        return None
    name, sign, rest = target[1], found[1], text[found.end() :]
    node, kind, store = _target(text[:end], name)
    if sign == "~":
        return lambda state: _fill(name, rest, state)
    if sign in ("<", ">", ">>"):
        return _redirect(compiled(node), store, sign, rest.strip())
    prefixes = _PREFIXES.match(rest)[0]  # type: ignore[index]
    if (prefixes or _COMMAND.match(rest)) and (sign == "=" or kind is Kind.NUMBER):
        value = _from_command(rest.removeprefix(prefixes), words, kind, prefixes)
        if sign != "=":
            value = _updated(numeric(node, name), ON_NUMBERS[sign[0]], value)
    else:
        value = compiled(parse(rest) if sign == "=" else Operation(sign[0], [node, parse(rest)]))
    return lambda state: store(state, value(state))


@lru_cache(CACHED_TEXTS)  # what stands after the sign may be new each round, by substitution
def _target(text: str, name: str) -> tuple[Name | Element, Kind, _Store]:
    node = Name(name) if name in ("from", "to") else parse(text)  # for use between quotes
    if name in CONSTANTS or not isinstance(node, Name | Element):
        raise KnnPraatError(f'"{name}" has a meaning of its own. Give the variable another name.')
    kind = kind_named(name.rstrip("#") if isinstance(node, Element) else name)
    return node, kind, _store(node, kind)


def _end_of_indexes(text: str, start: int) -> int:
    depth = 0
    if text.startswith("[", start):
        for found in _IN_BRACKETS.finditer(text, start):
            depth += {"[": 1, "]": -1}.get(found[0], 0)
            if depth == 0:
                return found.end()
    return start


def _store(node: Name | Element, kind: Kind) -> _Store:
    name, what = node.name, f"The value for {node.name}"
    plain = {Kind.NUMBER: float, Kind.STRING: str}.get(kind)

    def in_variable(state: State, value: Any) -> None:
        if type(value) is not plain:
            value = require(kind, value, what).copy()
        state.variables[state.full_name(name)] = value

    if isinstance(node, Name):
        return in_variable
    indexes, full_name = compiled_list(node.indexes), element_name(node)

    def in_array(state: State, value: Any) -> None:
        array = state.read(name)
        array[array_position(name, array, indexes(state))] = require(kind, value, what)

    def in_indexed(state: State, value: Any) -> None:
        state.variables[state.full_name(full_name(state))] = require(kind, value, what)

    return in_array if name.endswith("#") else in_indexed


def _from_command(text: str, words: Words, kind: Kind, prefixes: str) -> Expression:
    """After a prefix Praat sees a command, and of all functions only `do` answers as one."""
    call = calls.command_call(text, words) if _COMMAND.match(text) else None

    def value(state: State) -> Any:
        try:
            if call:
                return calls.result(call(state), kind, state)
            answer = expression(text)(state)
            if not _DO.match(text):
                raise KnnPraatError(f'"{prefixes.strip()}" goes before a command, not a formula.')
            return answer
        except (KnnPraatError, OSError):
            if "nocheck" not in prefixes:
                raise
            return _NO_ANSWER[kind]

    return calls.without_notes(value) if "nowarn" in prefixes else value


def _updated(old: Expression, operator: Callable[..., float], change: Expression) -> Expression:
    return lambda state: operator(old(state), require(Kind.NUMBER, change(state), "The result"))


def _redirect(value: Expression, store: _Store, sign: str, file: str) -> Statement:
    if sign == "<":
        return lambda state: store(state, read_file(state, file))
    what = f'What "{sign}" writes to a file'
    append = sign == ">>"
    return lambda state: write_file(state, file, require(Kind.STRING, value(state), what), append)


def _fill(name: str, text: str, state: State) -> None:
    array = state.read(name)
    if not isinstance(array, np.ndarray):
        raise KnnPraatError(f'"~" fills a vector or a matrix, and {name} is neither.')
    formula, grid = ScriptFormula(text, state), np.atleast_2d(array)
    for row, column in np.ndindex(grid.shape):
        value = formula(array, row + 1, column + 1)
        grid[row, column] = require(Kind.NUMBER, value, f"An element of {name}")
