"""Carrying out one of Praat's other commands on the selection."""

from __future__ import annotations

from contextlib import chdir
from pathlib import Path
from typing import Any

import numpy as np

from knnpraat.commands.results import Report
from knnpraat.errors import KnnPraatError
from knnpraat.formats.praat import praat_name
from knnpraat.script.parselmouth import crossing, guards, praat
from knnpraat.script.parselmouth.formulas import Formula, call_with_formulas
from knnpraat.script.parselmouth.objects import Foreign
from knnpraat.script.parselmouth.titles import traits
from knnpraat.script.parselmouth.words import takes_arguments, values_of
from knnpraat.script.state import State
from knnpraat.script.values import as_value, text_of
from knnpraat.workspace.entry import Entry
from knnpraat.workspace.workspace import Outcome


def perform(title: str, arguments: list[Any] | str, state: State) -> Outcome | None:
    """None if Praat has no such command for the selection either."""
    guards.require_allowed_title(title)
    inputs = [] if traits(title).ignores_selection else state.workspace.selection
    if any(entry.kind is not Foreign and crossing.obstacle(entry) for entry in inputs):
        return None
    try:
        with praat.translated(state.session.context.note):
            return _Call(title, inputs, arguments, state).outcome()
    except praat.NotAvailable:  # also what Praat says when all arguments are missing
        if not arguments and takes_arguments(title, list(map(crossing.over, inputs))):
            raise KnnPraatError(f'"{title}" takes arguments, but got none.') from None
        return None


def obstacles(selection: list[Entry]) -> str:
    """What kept the selection from going over, if anything did."""
    return next(filter(None, map(crossing.obstacle, selection)), "")


class _Call:
    def __init__(
        self, title: str, inputs: list[Entry], arguments: list[Any] | str, state: State
    ) -> None:
        self._title, self._traits, self._inputs, self._state = title, traits(title), inputs, state
        self._selected = [crossing.over(entry) for entry in inputs]
        self._named = list(inputs)  # and after them, those that a formula names
        if isinstance(arguments, str):
            guards.require_characters(arguments)
            arguments = values_of(arguments, title, self._selected, state)
        guards.require_allowed_arguments(arguments, state.session)
        self._arguments = list(arguments)
        self._file = self._locate_file() if self._traits.reads or self._traits.writes else None
        for place in range(len(arguments))[len(arguments) - self._traits.formulas :]:
            if isinstance(arguments[place], str):
                self._arguments[place] = Formula(arguments[place], self._named, state)

    def _locate_file(self) -> Path | None:
        for place, argument in enumerate(self._arguments):
            if isinstance(argument, str):
                file = self._state.path(argument).absolute()
                self._arguments[place] = str(file)
                return file
        return None

    def outcome(self) -> Outcome:
        if self._traits.writes:
            return self._save()
        if self._traits.asks and not self._traits.formulas and (text := self._answer()):
            return Outcome([], [Report(text, text)])
        chance = self._state.session.chance
        seed = None if self._traits.asks else chance.checkpoint()
        if seed is not None:
            praat.seed(chance.fresh_seed())
        made, answer = self._run()
        changed = not made and not self._traits.asks and self._take_changes_back()
        created = self._listed(made)
        if created or changed:
            self._record(seed, created)
        return Outcome(created, [] if answer is None else [_report(answer)])

    def _answer(self) -> str:
        """With its unit. Empty if the answer is a vector or an object, or indeed is empty."""
        text: str = praat.call(self._selected, self._title, *self._arguments, return_string=True)
        if self._title == "Info":
            return text.replace("Object id: 1", f"Object id: {self._inputs[0].id}", 1).rstrip("\n")
        return text if self._title.startswith("Get") else text.removesuffix("\n")

    def _run(self) -> tuple[list[Any], Any]:
        """The objects that it makes, and any other result."""
        title, arguments, selected = self._title, self._arguments, self._selected
        with chdir(self._state.folder):  # for the paths that we cannot tell from other texts
            if any(isinstance(argument, Formula) for argument in arguments):
                others = [crossing.over(entry) for entry in self._named[len(selected) :]]
                made, text = call_with_formulas(title, arguments, selected, others, self._state)
                return made, text or None
            result = praat.call(selected, title, *arguments)
        if isinstance(result, praat.Data):
            return [result], None
        return (result, None) if isinstance(result, list) else ([], result)

    def _save(self) -> Outcome:
        session = self._state.session
        files = [session.writable(self._file)] if self._file else []
        self._run()
        for entry in self._inputs:
            crossing.note_losses(entry, session.context)
        session.written.update(files)
        return Outcome([], [])

    def _take_changes_back(self) -> bool:
        """Whether anything may have changed: of a foreign object, there is no telling."""
        changed = False
        for entry, data in zip(self._inputs, self._selected, strict=True):
            if entry.kind is Foreign:
                changed = True
            elif (
                item := crossing.updated(entry, data, self._state.session.context)
            ) != entry.object:
                self._state.workspace.replace(entry, item)
                changed = True
        return changed

    def _listed(self, made: list[Any]) -> list[Entry]:
        workspace = self._state.workspace
        named = [(crossing.back(data), praat_name(data.name or "")) for data in made]
        created = [workspace.add(item, name) for item, name in named]
        if created:
            workspace.select(created)
        return created

    def _record(self, seed: int | None, created: list[Entry]) -> None:
        if self._state.workspace.file:
            settings = {f"argument {n}": _recorded(it) for n, it in enumerate(self._arguments, 1)}
            self._state.workspace.record(
                self._title, self._inputs, settings | {"seed": seed}, created
            )


def _recorded(argument: Any) -> Any:
    if isinstance(argument, Formula):
        return argument.recorded()
    return argument.tolist() if isinstance(argument, np.ndarray) else argument


def _report(answer: Any) -> Report:
    if isinstance(answer, complex):
        raise KnnPraatError("This command gives a complex number, which scripts cannot hold.")
    value = as_value(answer)
    return Report(value, text_of(value).removesuffix("\n"))
