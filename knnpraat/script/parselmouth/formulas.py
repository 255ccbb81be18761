"""A command with a formula, which can name the script's variables and other objects.

Praat keeps variables only within a script, so this writes a small one. That holds names and no
values: those go in a Table, from which it reads them.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from knnpraat.objects import Table
from knnpraat.script.evaluation import compiled, compiled_list, element_name
from knnpraat.script.formula import ScriptFormula
from knnpraat.script.parselmouth import crossing, praat
from knnpraat.script.parselmouth.guards import require_characters
from knnpraat.script.selection import find
from knnpraat.script.state import State
from knnpraat.script.syntax import VARIABLE, Element, Node, ObjectPart, parse
from knnpraat.script.values import SUFFIXES, kind_of, text_of
from knnpraat.workspace.entry import Entry

_STRING = r'"[^"]*"|“[^”]*”'
_MENTION = re.compile(
    rf"{_STRING}|(?<![\w.])(?:(?P<object>object\$?\s*[\[(])|(?P<name>{VARIABLE})(?=\s*(.?)))"
)
_PUNCTUATION = re.compile(rf"{_STRING}|[\[\](){{}},]")
_SUFFIX_OF = {kind: suffix for suffix, kind in SUFFIXES.items()}


class Formula:
    """Its `text` names objects by their places in `objects`, which are their ids over there."""

    def __init__(self, text: str, objects: list[Entry], state: State) -> None:
        self._given, self._objects, self._state = text, objects, state
        self._scope = ScriptFormula("0", state)
        self.text, position = "", 0
        while found := _MENTION.search(text, position):
            respelled, end = self._mention(found)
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
        if (name := found["name"]) and not name[0].isupper():
            self._borrow(name, indexed=found[3] == "[" and "#" not in name)
        elif name and isinstance(part := parse(name), ObjectPart):
            place = self._place(part.target, part.spelling)
            return f"Object_{place}{name.removeprefix(part.spelling)}", found.end()
        return found[0], found.end()

    def _borrow(self, name: str, indexed: bool) -> None:
        if not indexed:
            self._scope.has(name)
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


class _Script:
    """Assignments that take their values from the cells of a Table with this id."""

    def __init__(self, table_id: int, state: State) -> None:
        self.lines: list[str] = []
        self.cells: list[str] = []
        self._table_id, self._state = table_id, state

    def assign(self, name: str, value: Any) -> None:
        if isinstance(value, list):
            return  # Parselmouth's Praat has no string vectors, and will say so
        if isinstance(target := parse(name), Element):
            indexes = compiled_list(target.indexes)(self._state)
            name = f"{target.name}[{','.join(map(self._reference, indexes))}]"
        # Without spaces, a variable called `system` or `print` cannot pass for that statement.
        if not isinstance(value, np.ndarray):
            self.lines.append(f"{name}={self._reference(value)}")
            return
        place = "col" if value.ndim == 1 else f"(row-1)*{value.shape[1]}+col"
        self.lines.append(f"{name}=zero{'#' * value.ndim}({','.join(map(str, value.shape))})")
        self.lines.append(f"{name} ~ object[{self._table_id},{len(self.cells)}+{place},1]")
        self.cells += map(text_of, value.ravel().tolist())

    def _reference(self, value: float | str) -> str:
        self.cells.append(text_of(value))
        require_characters(self.cells[-1])
        return f"object{'$' * isinstance(value, str)}[{self._table_id},{len(self.cells)},1]"


def call_with_formulas(
    title: str, arguments: Sequence[Any], selected: list[Any], others: list[Any], state: State
) -> tuple[list[Any], str]:
    """The objects that it made, and the text that it wrote."""
    script = _Script(len(selected) + len(others) + 1, state)
    formulas = [it for it in arguments if isinstance(it, Formula)]
    variables = {name: value for it in formulas for name, value in it.variables.items()}
    # Arrays first: once there is a variable `row` or `col`, filling them is ambiguous.
    for name in sorted(variables, key=lambda name: not name.endswith("#")):
        script.assign(name, variables[name])
    names = []
    for number, argument in enumerate(arguments, 1):
        value = argument.text if isinstance(argument, Formula) else argument
        names.append(f"knnpraat.argument{number}{_SUFFIX_OF.get(kind_of(value), '')}")
        script.assign(names[-1], value)
    text = "\n".join([*script.lines, f"{title}: {', '.join(names)}"])
    table = crossing.sent(Table(["value"], [[cell] for cell in script.cells]))
    after, output = praat.run(selected, text, extra_objects=[*others, table], capture_output=True)
    return [it for it in after if not any(it is old for old in selected)], output
