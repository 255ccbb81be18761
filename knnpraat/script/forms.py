"""A script's form: its fields, filled in from the arguments and then from their defaults."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from knnpraat.commands.praat.columns import leading_number
from knnpraat.errors import KnnPraatError
from knnpraat.script.arguments import split_words, truth
from knnpraat.script.evaluation import compiled_list, expression
from knnpraat.script.source import Line, ScriptError, located
from knnpraat.script.state import State
from knnpraat.script.syntax import parse_arguments
from knnpraat.script.values import Kind, Value, require, text_of
from knnpraat.wording import counted, listed, numerals

_TEXTS = ("word", "sentence", "text")
_PATHS = ("infile", "outfile", "folder")
_CHOICES = ("choice", "optionmenu")
_NUMBERS = {
    "real": "a number",
    "positive": "a number greater than 0",
    "integer": "a whole number",
    "natural": "a whole number of at least 1",
}
_VECTORS = tuple(f"{kind}vector" for kind in _NUMBERS)
_KINDS = (*_NUMBERS, *_TEXTS, *_PATHS, *_CHOICES, "boolean", *_VECTORS)
_FIELD = re.compile(r"(\w*)\s*(.*)")
# As in `0.01 (= auto)` and `5500_(=female)`, but not `0,5`, which would be read as 0.
_NUMBER_WITH_REMARK = re.compile(r"\s*[-+]?\d+\.?\d*([eE][-+]?\d+)?%?[\s_]*([(;#].*)?")
_UNIT = re.compile(r"[\s_]+[^\W\d_].*")


@dataclass
class _Field:
    line: Line
    kind: str
    name: str
    default: str
    is_formula: bool = False  # how a vector's default is written
    options: list[str] = field(default_factory=list)

    def variables(self, given: Value | None, state: State) -> dict[str, Value]:
        """Under a lower-case name for formulas, and as spelled for use between single quotes."""
        names = (self.name[0].lower() + self.name[1:], self.name)
        values = self._values(given, state)
        return {name + end: it for end, it in values.items() for name in names}

    def _values(self, given: Value | None, state: State) -> dict[str, Value]:
        """By the ending of the variable's name."""
        what = f'The field "{self.name}"'
        value = self.default if given is None else given
        if self.kind in _TEXTS:
            return {"$": text_of(value)}
        if self.kind in _PATHS:
            folder = state.folder if given is None else [Path.cwd(), *state.session.callers][-1]
            path = located(text_of(value), folder).absolute().as_posix()
            return {"$": path + "/" * text_of(value).endswith("/")}
        if self.kind in _CHOICES:
            number = self._option(leading_number(self.default) if given is None else given, what)
            return {"": float(number), "$": self.options[number - 1]}
        if self.kind == "boolean":
            return {"": float(truth(text_of(value).strip('"'), what))}
        # Praat lets a script give itself any number, such as `0` for `positive` or `75 Hz`.
        is_typed = not state.session.callers and text_of(value) != self.default
        if self.kind not in _VECTORS:
            return {"": self._number(text_of(value), what, is_typed)}
        if self.is_formula and isinstance(value, str) and value == self.default:
            value = require(Kind.VECTOR, expression(value)(state), what)
        words = text_of(value).split()
        return {
            "#": np.array([self._number(it, f"{what}, in each place,", is_typed) for it in words])
        }

    def _option(self, value: Any, what: str) -> int:
        """By its text, or else by its number."""
        spellings = [option.casefold() for option in self.options]
        spellings += numerals(len(self.options))
        if (text := text_of(value).strip()) in self.options:
            return self.options.index(text) + 1
        if text.casefold() not in spellings:
            allowed = listed((f'"{option}"' for option in self.options), "or") or "an option"
            raise KnnPraatError(f'{what} must be {allowed}, not "{text}".')
        return spellings.index(text.casefold()) % len(self.options) + 1

    def _number(self, text: str, what: str, is_typed: bool) -> float:
        kind = self.kind.removesuffix("vector")
        if (kind == "real" or not is_typed) and text.strip(" -") == "undefined":
            return math.nan
        if not is_typed:  # a user's `5 kHz` must not pass for 5
            text = _UNIT.sub("", text)
        number = leading_number(text) if _NUMBER_WITH_REMARK.fullmatch(text) else math.nan
        too_small = kind in ("positive", "natural") and number <= 0
        broken = kind in ("integer", "natural") and not number.is_integer()
        if math.isnan(number) or (is_typed and (too_small or broken)):
            raise KnnPraatError(f'{what} must be {_NUMBERS[kind]}, not "{text}".')
        return number


def fill_form(state: State, arguments: Sequence[Value] | str) -> None:
    """The arguments are values, or the rest of an old-style `execute` line."""
    fields = _fields(state)
    if isinstance(arguments, str):
        arguments = split_words(arguments, len(fields)) if fields and arguments.strip() else []
    if len(arguments) > len(fields):
        names = f" ({listed(it.name for it in fields)})" if fields else ""
        raise KnnPraatError(
            f"The script takes {counted(len(fields), 'argument')}{names}, but got {len(arguments)}."
        )
    for place, each in enumerate(fields):
        try:
            given = arguments[place] if place < len(arguments) else None
            state.variables |= each.variables(given, state)
        except KnnPraatError as error:
            raise ScriptError(each.line, error) from error


def _fields(state: State) -> list[_Field]:
    program = state.program
    if program.form is None:
        return []
    fields: list[_Field] = []
    line = program.lines[program.form]
    try:
        for line in program.lines[program.form + 1 : program.partner(program.form)]:
            _read_field(line, fields, state)
    except KnnPraatError as error:
        raise ScriptError(line, error) from error
    return fields


def _read_field(line: Line, fields: list[_Field], state: State) -> None:
    found = _FIELD.match(line.text)
    assert found
    kind, rest = found[1], found[2].rstrip()
    if kind == "comment":
        return
    is_formula = False
    if rest.startswith(":"):
        words = [text_of(it) for it in compiled_list(parse_arguments(rest))(state)] or [""]
        if kind in _VECTORS and len(words) > 2:
            is_formula = words.pop(-2) == "(formula)"
        rest = words[0] if len(words) == 1 else f"{words[-2].replace(' ', '_')} {words[-1]}"
    if kind in ("button", "option") and fields:
        fields[-1].options.append(rest)
        return
    label, default = [*rest.split(maxsplit=1), "", ""][:2]
    name = re.sub(r"_*\(.*|:.*", "", label)
    if kind not in _KINDS or not name:
        raise KnnPraatError(
            f"A field needs a type and a name. The types: {listed(_KINDS, most=20)}."
        )
    fields.append(_Field(line, kind, name, default, is_formula))
