"""Turns an expression's tree into a closure, which runs without looking at the tree again."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from knnpraat.errors import KnnPraatError
from knnpraat.script import cells
from knnpraat.script.functions import builtin
from knnpraat.script.functions.numbers import OF_ONE_NUMBER
from knnpraat.script.operators import ON_NUMBERS, on_other_values
from knnpraat.script.selection import find
from knnpraat.script.state import Expression, State
from knnpraat.script.syntax import (
    BETWEEN_CELLS,
    Call,
    Constant,
    Element,
    Name,
    Node,
    ObjectPart,
    Operation,
    parse,
)
from knnpraat.script.values import (
    Kind,
    Value,
    allowed_shape,
    kind_of,
    quoted,
    require,
    whole,
)
from knnpraat.wording import counted, number_text

CACHED_TEXTS = 10_000


@lru_cache(CACHED_TEXTS)
def expression(text: str) -> Expression:
    return compiled(parse(text))


def compiled(node: Node) -> Expression:
    return _COMPILERS[type(node)](node)


def compiled_list(nodes: Sequence[Node]) -> Callable[[State], list[Any]]:
    parts = [compiled(node) for node in nodes]
    return lambda state: [part(state) for part in parts]


def numeric(node: Node, what: str) -> Callable[[State], float]:
    evaluate = compiled(node)

    def number(state: State) -> Any:
        value = evaluate(state)
        return value if type(value) is float else require(Kind.NUMBER, value, what)

    return number


def element_name(node: Element) -> Callable[[State], str]:
    """The name under which an element of an indexed variable is kept."""
    name, indexes = node.name, compiled_list(node.indexes)
    return lambda state: f"{name}[{','.join(map(_index_text, indexes(state)))}]"


def _index_text(index: Any) -> str:
    if isinstance(index, str):
        return quoted(index)
    return number_text(require(Kind.NUMBER, index, "An index"))


def array_position(name: str, array: Any, indexes: list[Any]) -> Any:
    """Where an element stands in a vector or matrix, counted from 0."""
    shape = (len(array),) if isinstance(array, list) else array.shape
    if len(indexes) != len(shape):
        needed = counted(len(shape), "index", "indexes")
        raise KnnPraatError(f"{name} takes {needed}, not {len(indexes)}.")
    position = [whole(index, f"The index of {name}") - 1 for index in indexes]
    for place, size in zip(position, shape, strict=True):
        if not 0 <= place < size:
            raise KnnPraatError(f"The index of {name} must be from 1 to {size}, not {place + 1}.")
    return tuple(position) if len(position) > 1 else position[0]


def _constant(node: Constant) -> Expression:
    value = node.value
    return lambda state: value


def _name(node: Name) -> Expression:
    name = node.name
    if name == "stopwatch":
        return _call(Call(name, []))
    if name.startswith("."):
        return lambda state: state.read(name)

    def variable(state: State) -> Any:
        try:
            return state.variables[name]
        except KeyError:
            raise state.unknown(name) from None

    def of_cell_or_variable(state: State) -> Any:
        if state.cell is None or (value := cells.formula_name(name, state.cell)) is None:
            return variable(state)
        if state.has(name):
            raise KnnPraatError(
                f'"{name}" is ambiguous: a variable, or part of the object. Rename the variable.'
            )
        return value

    return of_cell_or_variable if name in cells.FORMULA_NAMES else variable


def _element(node: Element) -> Expression:
    name, indexes, full_name = node.name, compiled_list(node.indexes), element_name(node)
    attribute = {"self": "", "self$": "$", "row$": "row$", "col$": "col$"}.get(name)

    def of_array(state: State) -> Any:
        array = state.read(name)
        item = array[array_position(name, array, indexes(state))]
        return item if isinstance(item, str) else float(item)

    def of_cell_or_variable(state: State) -> Any:
        if attribute is None or state.cell is None:
            return state.read(full_name(state))
        return cells.part(state.cell.target, attribute, indexes(state), state.cell)

    return of_array if name.endswith("#") else of_cell_or_variable


def _object_part(node: ObjectPart) -> Expression:
    target, indexes = compiled(node.target), compiled_list(node.indexes)

    def read(state: State) -> Value:
        item = state.content(find(state.workspace, target(state)), node.spelling)
        return cells.part(item, node.attribute, indexes(state), state.cell)

    return read


def _call(node: Call) -> Expression:
    if node.name == "sumOver":
        return _sum_over(node.arguments)
    if node.name == "self":
        return _self_between_cells(compiled_list(node.arguments))
    function = builtin(node.name).bound(node.name, len(node.arguments))
    if node.name in OF_ONE_NUMBER:  # common in inner loops, so it goes the short way
        plain, argument = OF_ONE_NUMBER[node.name], compiled(node.arguments[0])
        return lambda state: (
            plain(x) if type(x := argument(state)) is float else function(state, [x])
        )
    arguments = compiled_list(node.arguments)
    return lambda state: function(state, arguments(state))


def _self_between_cells(point: Callable[[State], list[Any]]) -> Expression:
    def read(state: State) -> Value:
        if state.cell is None:
            raise KnnPraatError('"self" has a meaning only in a formula for an object.')
        return cells.part(state.cell.target, BETWEEN_CELLS, point(state), state.cell)

    return read


def _sum_over(arguments: list[Node]) -> Expression:
    if len(arguments) != 4 or not isinstance(variable := arguments[0], Name):
        raise KnnPraatError("A sum is written like this: sumOver (i to 10, i * i).")
    first, last, term = (numeric(node, "Each part of sumOver") for node in arguments[1:])

    def total(state: State) -> float:
        start, stop = (whole(end(state), "An end of sumOver") for end in (first, last))
        allowed_shape(max(stop - start + 1, 0))
        result = 0.0
        for count in range(start, stop + 1):
            state.variables[state.full_name(variable.name)] = float(count)
            result += term(state)
        return result

    return total


def _operation(node: Operation) -> Expression:
    if node.symbol in ON_NUMBERS:
        return _binary(node.symbol, *node.operands)
    if node.symbol == "{":
        elements = compiled_list(node.operands)
        return lambda state: _gathered(elements(state))
    what = f'The condition of "{node.symbol}"'
    test = numeric(node.operands[0], what)
    if node.symbol == "if":
        then, otherwise = map(compiled, node.operands[1:])
        return lambda state: then(state) if test(state) else otherwise(state)
    if node.symbol == "not":
        return lambda state: float(not it) if math.isfinite(it := test(state)) else math.nan
    other = numeric(node.operands[1], what)
    if node.symbol == "and":
        return lambda state: 1.0 if test(state) and other(state) else 0.0
    return lambda state: 1.0 if test(state) or other(state) else 0.0


def _binary(symbol: str, first: Node, second: Node) -> Expression:
    on_numbers, left, right = ON_NUMBERS[symbol], compiled(first), compiled(second)
    constant: Any = second.value if isinstance(second, Constant) else None

    def operate(state: State) -> Value:
        a, b = left(state), right(state)
        if type(a) is float and type(b) is float:
            return on_numbers(a, b)
        return on_other_values(symbol, a, b)

    def operate_with_constant(state: State) -> Value:
        a = left(state)
        return on_numbers(a, constant) if type(a) is float else on_other_values(symbol, a, constant)

    return operate_with_constant if type(constant) is float else operate


def _gathered(elements: list[Any]) -> Value:
    kinds = set(map(kind_of, elements))
    if kinds == {Kind.STRING}:
        return elements
    if kinds <= {Kind.NUMBER} or (kinds == {Kind.VECTOR} and len(set(map(len, elements))) == 1):
        allowed_shape(sum(map(np.size, elements)))
        return np.array(elements, dtype=np.float64)
    raise KnnPraatError("Braces take numbers, or strings, or vectors of one size, but no mixture.")


_COMPILERS: dict[type, Callable[[Any], Expression]] = {
    Constant: _constant,
    Name: _name,
    Element: _element,
    ObjectPart: _object_part,
    Call: _call,
    Operation: _operation,
}
