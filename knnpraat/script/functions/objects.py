"""The object list and the selection."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from knnpraat.script.functions.signature import Builtin
from knnpraat.script.selection import find, find_all, nth_selected, selected_of_type
from knnpraat.script.state import State
from knnpraat.script.values import Kind, require, whole
from knnpraat.workspace.entry import Entry


def _selecting(combine: Callable[[set[Entry], list[Entry]], Iterable[Entry]]) -> Builtin:
    def select(state: State, *wanted: Any) -> bool:
        workspace = state.workspace
        workspace.select(combine(set(workspace.selection), find_all(workspace, wanted)))
        return True

    return Builtin("state any*", select)


def _remove(state: State, *wanted: Any) -> bool:
    state.workspace.remove(find_all(state.workspace, wanted))
    return True


def _selected(state: State, first: Any = "", position: int = 1) -> Entry:
    """By type, by position, or by both."""
    if isinstance(first, str):
        return nth_selected(state.workspace, first, position)
    return nth_selected(state.workspace, "", whole(first, "The position"))


def _selected_name(state: State, first: Any = "", position: int = 1) -> str:
    entry = _selected(state, first, position)
    return entry.name if isinstance(first, str) and first else str(entry)


def _selected_ids(state: State, kind: str = "") -> Any:
    return np.array([entry.id for entry in selected_of_type(state.workspace, kind)])


def _identical(state: State, *wanted: Any) -> bool:
    one, other = (find(state.workspace, it).object for it in wanted)
    return one == other


def _do(kind: Kind) -> Builtin:
    def do(state: State, title: str, *arguments: Any) -> Any:
        from knnpraat.script import calls  # its formulas need these functions in turn

        outcome = calls.perform(title.removesuffix("..."), list(arguments), state)
        return require(kind, calls.result(outcome, kind, state), f'The result of "{title}"')

    return Builtin("state string any*", do)


FUNCTIONS = {
    "selectObject": _selecting(lambda selected, named: named),
    "plusObject": _selecting(set.union),
    "minusObject": _selecting(set.difference),
    "removeObject": Builtin("state any*", _remove),
    "selected": Builtin("state any? whole?", lambda *arguments: _selected(*arguments).id),
    "selected$": Builtin("state any? whole?", _selected_name),
    "selected#": Builtin("state string?", _selected_ids),
    "numberOfSelected": Builtin("state string?", lambda *it: len(_selected_ids(*it))),
    "objectsAreIdentical": Builtin("state any any", _identical),
    "do": _do(Kind.NUMBER),
    "do$": _do(Kind.STRING),
}
