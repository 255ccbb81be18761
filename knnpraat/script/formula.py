"""A formula that a command evaluates cell by cell, and what the history keeps of it."""

from __future__ import annotations

from typing import Any

import numpy as np

from knnpraat.errors import KnnPraatError
from knnpraat.script.evaluation import expression
from knnpraat.script.state import Cell, State
from knnpraat.script.values import kind_of
from knnpraat.workspace.entry import Entry


class _Borrowed(dict[str, Any]):
    """The script's variables, fetched on first use: so it ends up with just those that matter."""

    def __init__(self, script: State) -> None:
        self._script = script

    def __missing__(self, name: str) -> Any:
        self[name] = self._script.variables[self._script.full_name(name)]
        return self[name]


class ScriptFormula(State):
    """It is its own scope, which notes all that its value depends on."""

    def __init__(self, text: str, script: State) -> None:
        super().__init__(script.session, script.program, script.folder, _Borrowed(script))
        self.text = text
        self._script = script
        self._evaluate = expression(text)
        self._objects: dict[str, int] = {}
        self._seed: int | None = None

    def __call__(self, target: Any, row: int, column: int) -> float | str:
        if self.cell and self.cell.target is not target:
            self._seed = None  # each object is a step of its own in the history
        self.cell = Cell(target, row, column)
        value = self._evaluate(self)
        if not isinstance(value, float | str):
            raise KnnPraatError(f"A formula must give a number or a string, not {kind_of(value)}.")
        return value

    def recorded(self) -> dict[str, Any]:
        """Variables and objects go by their spelling in the text.

        To replay it, assign those variables, and if there is a seed, give that to
        `random_initializeWithSeedUnsafelyButPredictably` just before the command.
        """
        variables = {
            name: value.tolist() if isinstance(value, np.ndarray) else value
            for name, value in self.variables.items()
        }
        objects = dict(self._objects)
        return {"text": self.text, "variables": variables, "objects": objects, "seed": self._seed}

    def has(self, name: str) -> bool:
        return self._script.has(name) and self.read(name) is not None

    def unknown(self, name: str) -> KnnPraatError:
        return self._script.unknown(name)

    def generator(self) -> np.random.RandomState:
        if self._seed is None:
            self._seed = self.session.chance.checkpoint()
        return super().generator()

    def content(self, entry: Entry, spelling: str) -> Any:
        if self._objects.setdefault(spelling, entry.id) != entry.id:  # as in `object [t + col]`
            self._objects[f"{spelling};{entry.id}"] = entry.id
        # A command fills a copy of the selected object; by name too, that must read as `self`.
        target = self.cell and self.cell.target
        is_self = self.workspace.selection == [entry] and type(target) is entry.kind
        return target if is_self else entry.object
