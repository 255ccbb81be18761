"""A text that Praat computes, which can name the script's variables and other objects."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

import numpy as np

from knnpraat.errors import KnnPraatError
from knnpraat.script.evaluation import compiled, element_name, expression
from knnpraat.script.formula import ScriptFormula
from knnpraat.script.literals import literal
from knnpraat.script.selection import find
from knnpraat.script.state import State
from knnpraat.script.syntax import RESERVED, VARIABLE, Element, Node, ObjectPart, parse
from knnpraat.workspace.entry import Entry

_STRING = r'"[^"]*"|“[^”]*”'
_NAMED = rf"(?<![\w.])(?:(?P<object>object\$?\s*[\[(])|(?P<name>{VARIABLE})(?=\s*(.?)))"
_IN_FORMULA = re.compile(f"{_STRING}|{_NAMED}")
_IN_WORDS = re.compile(_NAMED)  # in an old-style call, quotes may stand around a formula
_ELEMENT = re.compile(rf"{VARIABLE}\s*\[[^][(:]*\]")  # whose indexes call no function
# Praat would answer these for the few objects and variables that it is lent.
_ABOUT_THIS_RUN = {
    "selected",
    "selected#",
    "numberOfSelected",
    "objectsAreIdentical",
    "variableExists",
}
_PUNCTUATION = re.compile(rf"{_STRING}|[\[\](){{}},]")


class Formula:
    """Its `text` names objects by their places in `objects`, which are their ids over there.

    Given `words`, it is the part of an old-style call's arguments that lies between these places.
    """

    def __init__(
        self, text: str, objects: list[Entry], state: State, words: tuple[int, int] | None = None
    ) -> None:
        self._given, self._objects, self._state = text, objects, state
        self._scope = ScriptFormula("0", state)
        position, stop = words or (0, len(text))
        self.text = text[:position]
        while found := (_IN_WORDS if words else _IN_FORMULA).search(text, position, stop):
            try:
                respelled, end = self._mention(found)
            except KnnPraatError:
                if not words:
                    raise
                respelled, end = found[0], found.end()  # a mere word, or Praat will complain
            self.text += text[position : found.start()] + respelled
            position = end
        self.text += text[position:]

    @property
    def variables(self) -> dict[str, Any]:
        return self._scope.variables

    def recorded(self) -> dict[str, Any]:
        return self._scope.recorded() | {"text": self._given}

    def _mention(self, found: re.Match[str]) -> tuple[str, int]:
        """Take along what it names. Gives its spelling over there, and where it ends."""
        if found["object"]:
            end = _end_of_argument(self._given, found.end())
            spelling = self._given[found.end() : end].strip()
            return f"{found[0]}{self._place(parse(spelling), spelling)}", end
        if found["name"] in _ABOUT_THIS_RUN and found[3] == "(":
            return self._answered_here(found)
        if (name := found["name"]) and not name[0].isupper():
            if found[3] == "[" and "#" not in name:
                self._borrow_elements(name, _ELEMENT.match(self._given, found.start()))
            elif name not in RESERVED:
                self._scope.has(name)
        elif name and "_" in name and isinstance(part := parse(name), ObjectPart):
            place = self._place(part.target, part.spelling)
            return f"Object_{place}{name.removeprefix(part.spelling)}", found.end()
        return found[0], found.end()

    def _answered_here(self, found: re.Match[str]) -> tuple[str, int]:
        end = self._given.index("(", found.end())
        while self._given[end : end + 1] in ("(", ","):
            end = _end_of_argument(self._given, end + 1)
        call = self._given[found.start() : end + 1]
        # Within the quotes of an old-style argument, quotes are doubled.
        value = expression(re.sub(r'""(\w+)""', r'"\1"', call))(self._scope)
        return literal(value.tolist() if isinstance(value, np.ndarray) else value), end + 1

    def _borrow_elements(self, name: str, element: re.Match[str] | None) -> None:
        """Just the one that is meant, unless its index can change from cell to cell."""
        if element and "sumOver" not in self._given:
            with suppress(KnnPraatError):
                expression(element[0])(self._scope)
                return
        stem = self._state.full_name(name)
        for known in self._state.variables:
            if known.startswith(f"{stem}["):
                self._scope.read(name + known.removeprefix(stem))

    def _place(self, target: Node, spelling: str) -> int:
        entry = find(self._state.workspace, compiled(target)(self._scope))
        if isinstance(target, Element):
            spelling = element_name(target)(self._scope)
        self._scope.content(entry, spelling)
        if entry not in self._objects:
            self._objects.append(entry)
        return self._objects.index(entry) + 1


def _end_of_argument(text: str, start: int) -> int:
    depth = 0
    for found in _PUNCTUATION.finditer(text, start):
        if depth == 0 and found[0] in ",])":
            return found.start()
        depth += (found[0] in "[({") - (found[0] in "])}")
    return len(text)
