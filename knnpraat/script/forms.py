"""A script's form: its fields, filled in from the arguments and then from their defaults."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from knnpraat.commands.praat.columns import leading_number
from knnpraat.errors import KnnPraatError
from knnpraat.script.arguments import split_words, truth
from knnpraat.script.evaluation import compiled_list
from knnpraat.script.source import Line, ScriptError
from knnpraat.script.state import State
from knnpraat.script.syntax import parse_arguments
from knnpraat.script.values import Value, text_of
from knnpraat.wording import counted, listed, numerals

_TEXTS = ("word", "sentence", "text", "infile", "outfile", "folder")
_CHOICES = ("choice", "optionmenu")
_NUMBERS = {
    "real": "a number",
    "positive": "a number greater than 0",
    "integer": "a whole number",
    "natural": "a whole number of at least 1",
}
_FIELD = re.compile(r"(\w*)\s*(.*)")
_NUMBER_WITH_REMARK = re.compile(r"\s*[-+]?\d+\.?\d*([eE][-+]?\d+)?%?\s*(\(.*)?")


@dataclass
class _Field:
    line: Line
    kind: str
    name: str
    default: str
    options: list[str] = field(default_factory=list)

    def variables(self, given: Value | None) -> dict[str, Value]:
        """Under a lower-case name for formulas, and as spelled for use between single quotes."""
        names = (self.name[0].lower() + self.name[1:], self.name)
        return {name + end: it for end, it in self._values(given).items() for name in names}

    def _values(self, given: Value | None) -> dict[str, Value]:
        """By the ending of the variable's name."""
        what = f'The field "{self.name}"'
        value = self.default if given is None else given
        if self.kind in _TEXTS:
            return {"$": text_of(value)}
        if self.kind in _CHOICES:
            number = self._option(leading_number(self.default) if given is None else given, what)
            return {"": float(number), "$": self.options[number - 1]}
        if self.kind == "boolean":
            return {"": float(truth(text_of(value).strip('"'), what))}
        return {"": self._number(value, what)}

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

    def _number(self, value: Any, what: str) -> float:
        text = text_of(value)
        if self.kind == "real" and text.strip(" -") == "undefined":
            return math.nan
        number = leading_number(text) if _NUMBER_WITH_REMARK.fullmatch(text) else math.nan
        too_small = self.kind in ("positive", "natural") and number <= 0
        broken = self.kind in ("integer", "natural") and not number.is_integer()
        if math.isnan(number) or too_small or broken:
            raise KnnPraatError(f'{what} must be {_NUMBERS[self.kind]}, not "{text}".')
        return number


def fill_form(state: State, arguments: Sequence[Value] | str) -> None:
    """The arguments are values, or the rest of an old-style `execute` line."""
    fields = _fields(state)
    if isinstance(arguments, str):
        arguments = split_words(arguments, len(fields)) if arguments.strip() else []
    if len(arguments) > len(fields):
        names = f" ({listed(it.name for it in fields)})" if fields else ""
        raise KnnPraatError(
            f"The script takes {counted(len(fields), 'argument')}{names}, but got {len(arguments)}."
        )
    for place, each in enumerate(fields):
        try:
            state.variables |= each.variables(arguments[place] if place < len(arguments) else None)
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
    if rest.startswith(":"):
        words = [text_of(it) for it in compiled_list(parse_arguments(rest))(state)] or [""]
        rest = words[0] if len(words) == 1 else f"{words[-2].replace(' ', '_')} {words[-1]}"
    if kind in ("button", "option") and fields:
        fields[-1].options.append(rest)
        return
    label, default = [*rest.split(maxsplit=1), "", ""][:2]
    name = re.sub(r"_*\(.*|:$", "", label)
    if kind not in (kinds := (*_NUMBERS, *_TEXTS, *_CHOICES, "boolean")) or not name:
        raise KnnPraatError(
            f"A field needs a type and a name. The types: {listed(kinds, most=20)}."
        )
    fields.append(_Field(line, kind, name, default))
