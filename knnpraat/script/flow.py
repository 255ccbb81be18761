"""The statements that decide which line comes next. Each compiles the text after its keyword."""

from __future__ import annotations

import math
from collections.abc import Callable
from copy import copy
from functools import lru_cache, partial
from typing import Any

from knnpraat.errors import KnnPraatError, suggestion
from knnpraat.script.arguments import split_words, word_value
from knnpraat.script.blocks import split_procedure
from knnpraat.script.evaluation import CACHED_TEXTS, compiled_list, numeric
from knnpraat.script.source import keyword_of
from knnpraat.script.state import State, Statement
from knnpraat.script.syntax import Parser, parse, parse_arguments
from knnpraat.script.values import kind_named, require
from knnpraat.wording import counted

_DEEPEST_CALL = 1000
_LARGEST_COUNT = 2.0**53  # beyond it, adding 1 changes nothing


def _condition(keyword: str, text: str) -> Callable[[State], float]:
    what = f'The condition of "{keyword}"'
    evaluate = numeric(parse(text), what)

    def holds(state: State) -> float:
        if not math.isfinite(value := evaluate(state)):
            raise KnnPraatError(f"{what} is undefined.")
        return value

    return holds


def _nothing(state: State) -> None:
    pass


def _go_to_partner(state: State) -> None:
    state.next = state.program.partner(state.place)


def _go_past_partner(state: State) -> None:
    state.next = state.program.partner(state.place) + 1


def _send_to_partner(state: State) -> None:
    state.next, state.sent = state.program.partner(state.place), True


def _branch(state: State, enter: Statement = _nothing) -> None:
    """`elsif` or `else`: its turn has come, or else the branch above it has just finished."""
    if state.sent:
        state.sent = False
        enter(state)
    else:
        state.next = state.program.end_of_branches(state.place) + 1


def _elsif(text: str) -> Statement:
    return partial(_branch, enter=_unless("elsif", _send_to_partner)(text))


def _else(text: str) -> Statement:
    if text.partition(";")[0].strip():
        raise KnnPraatError('Nothing may follow "else". For another condition, write "elsif".')
    return _branch


def _endif(state: State) -> None:
    state.sent = False


def _for(text: str) -> Statement:
    parser = Parser(text)
    variable, *ends = parser.loop_range()
    parser.finish()
    if variable.endswith(("$", "#")):
        raise KnnPraatError(f'"for" counts with a numeric variable, not with {variable}.')
    first, last = (numeric(end, 'Each end of "for"') for end in ends)

    def step(state: State) -> None:
        again, state.sent = state.sent, False
        limit = last(state)  # anew each round, as in Praat
        name = state.full_name(variable)
        count = state.variables[name] = state.read(name) + 1 if again else first(state)
        if not (math.isfinite(limit) and abs(count) < _LARGEST_COUNT):
            raise KnnPraatError('An end of this "for" is undefined, or too large to count from.')
        if count > limit:
            _go_past_partner(state)

    return step


def _unless(keyword: str, jump: Statement) -> Callable[[str], Statement]:
    """The statements that go straight on if their condition holds, and jump if it does not."""

    def compile_with(text: str) -> Statement:
        holds = _condition(keyword, text)
        return lambda state: holds(state) or jump(state)

    return compile_with


def _goto(text: str) -> Statement:
    label, _, condition = text.strip().partition(" ")
    holds = _condition("goto", condition or "1")

    def jump(state: State) -> None:
        if holds(state):
            state.next = _place_of(label, state.program.labels, "label")

    return jump


def _place_of(name: str, places: dict[str, int], noun: str) -> int:
    if name not in places:
        raise KnnPraatError(f'There is no {noun} "{name}".{suggestion(name, places)}')
    return places[name]


@lru_cache(CACHED_TEXTS)
def _parameters(heading: str) -> list[str]:
    _, text = split_procedure(keyword_of(heading)[1])
    return text.partition(";")[0].translate(str.maketrans("():,", "    ")).split()


def _heading(name: str, state: State) -> tuple[int, list[str]]:
    place = _place_of(name, state.program.procedures, "procedure")
    return place, _parameters(state.program.lines[place].text)


def _enter(name: str, values: list[Any], state: State) -> None:
    place, parameters = _heading(name, state)
    if len(values) < len(parameters):
        takes = counted(len(parameters), "argument")
        raise KnnPraatError(f'The procedure "{name}" takes {takes}, but got {len(values)}.')
    values = values[: len(parameters)]  # Praat overlooks the rest
    if len(state.callers) >= _DEEPEST_CALL:
        raise KnnPraatError(
            f'Procedures call each other more than {_DEEPEST_CALL} deep. Does "{name}" ever stop?'
        )
    for parameter, value in zip(parameters, values, strict=True):
        require(kind_named(parameter), value, f"The argument {parameter}")
    state.callers.append((state.next, state.procedure))
    state.next, state.procedure = place + 1, name
    for parameter, value in zip(parameters, values, strict=True):
        state.variables[state.full_name(parameter)] = copy(value)


def procedure_call(text: str) -> Statement:
    """What follows an `@`."""
    name, rest = split_procedure(text)
    arguments = compiled_list(parse_arguments(rest))
    return lambda state: _enter(name, arguments(state), state)


def _call(text: str) -> Statement:
    name, rest = [*text.split(maxsplit=1), "", ""][:2]

    def call(state: State) -> None:
        place, parameters = _heading(name, state)
        # Where the parameters stand in parentheses, the last argument too is one word.
        values: list[Any]
        if "(" in state.program.lines[place].text.partition(";")[0]:
            values = split_words(rest, len(parameters) + 1)[: len(parameters)]
        else:
            values = split_words(rest, len(parameters))
        for index, parameter in enumerate(parameters):
            if parameter.endswith("$"):
                values += [""] * (index == len(values))
            elif index < len(values):
                values[index] = word_value(values[index], state)
        _enter(name, values, state)

    return call


def _endproc(state: State) -> None:
    if not state.callers:
        raise KnnPraatError('This "endproc" ends no procedure that was called.')
    state.next, state.procedure = state.callers.pop()


FLOW: dict[str, Callable[[str], Statement]] = {
    "if": _unless("if", _send_to_partner),
    "elsif": _elsif,
    "elif": _elsif,
    "else": _else,
    "endif": lambda text: _endif,
    "fi": lambda text: _endif,
    "for": _for,
    "endfor": lambda text: _send_to_partner,
    "while": _unless("while", _go_past_partner),
    "endwhile": lambda text: _go_to_partner,
    "repeat": lambda text: _nothing,
    "until": _unless("until", _go_past_partner),
    "goto": _goto,
    "label": lambda text: _nothing,
    "procedure": lambda text: _go_past_partner,
    "endproc": lambda text: _endproc,
    "call": _call,
    "form": lambda text: _go_past_partner,
}
