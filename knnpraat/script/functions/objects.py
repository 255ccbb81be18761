"""The object list and the selection."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from knnpraat.script.functions.signature import Builtin
from knnpraat.script.selection import find, find_each, nth_selected, selected_of_type
from knnpraat.script.state import State
from knnpraat.script.values import Kind, require, whole
from knnpraat.workspace.entry import Entry
from knnpraat.workspace.workspace import Workspace


def _select(state: State, *wanted: Any) -> None:
    state.workspace.select([])  # so that after a failure, `Remove` cannot take the wrong object
    _plus(state, *wanted)


def _changing(change: Callable[[Workspace, list[Entry]], None]) -> Callable[..., None]:
    """Make a function that acts on objects. As in Praat, it acts on those before an unknown one."""

    def function(state: State, *wanted: Any) -> None:
        found: list[Entry] = []
        try:
            found.extend(find_each(state.workspace, wanted))
        finally:
            if found:
                change(state.workspace, sorted(found, key=lambda entry: entry.id))

    return function


_plus = _changing(lambda workspace, found: workspace.select([*workspace.selection, *found]))
_minus = _changing(lambda workspace, found: workspace.select({*workspace.selection} - {*found}))
_remove = _changing(Workspace.remove)


def _selected(state: State, first: Any = "", position: int = 1) -> Entry:
    """Find a selected object by its type, its position, or both."""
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
        value = state.session.do(title.removesuffix("..."), list(arguments), kind, state)
        return require(kind, value, f'The result of "{title}"')

    return Builtin("state string any*", do)


FUNCTIONS = {
    "selectObject": Builtin("state any*", _select),
    "plusObject": Builtin("state any*", _plus),
    "minusObject": Builtin("state any*", _minus),
    "removeObject": Builtin("state any*", _remove),
    "selected": Builtin("state any? whole?", lambda *arguments: _selected(*arguments).id),
    "selected$": Builtin("state any? whole?", _selected_name),
    "selected#": Builtin("state string?", _selected_ids),
    "numberOfSelected": Builtin("state string?", lambda *it: len(_selected_ids(*it))),
    "objectsAreIdentical": Builtin("state any any", _identical),
    "do": _do(Kind.NUMBER),
    "do$": _do(Kind.STRING),
}
