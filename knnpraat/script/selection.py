"""Finding objects as scripts name them, and asking what is selected."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from knnpraat.errors import KnnPraatError, suggestion
from knnpraat.script.values import Kind, require
from knnpraat.wording import counted, number_text
from knnpraat.workspace.entry import Entry
from knnpraat.workspace.workspace import Workspace


def _current_type(name: str) -> str:
    return "PatternList" if name == "Pattern" else name


def find(workspace: Workspace, wanted: Any) -> Entry:
    """By id, or the newest that is called `Type name`."""
    if isinstance(wanted, str):
        return _find_named(workspace, wanted)
    if require(Kind.NUMBER, wanted, "An object's id") not in workspace.entries:
        raise KnnPraatError(f"No object with number {number_text(wanted)}.")
    return workspace.entries[wanted]


def _find_named(workspace: Workspace, wanted: str) -> Entry:
    kind, _, name = wanted.strip().partition(" ")
    full_name = f"{_current_type(kind)} {name.strip()}"
    for entry in reversed(workspace.entries.values()):
        if str(entry) == full_name:
            return entry
    hint = suggestion(full_name, map(str, workspace.entries.values()))
    raise KnnPraatError(f'No object with name "{wanted}".{hint}')


def find_each(workspace: Workspace, arguments: Sequence[Any]) -> Iterator[Entry]:
    """Each argument is an id, a name, or a vector of either. Praat starts with the last one."""
    for argument in reversed(arguments):
        several = argument.tolist() if isinstance(argument, np.ndarray) else argument
        for wanted in several if isinstance(several, list) else [several]:
            yield find(workspace, wanted)


def selected_of_type(workspace: Workspace, kind: str = "") -> list[Entry]:
    wanted = _current_type(kind)
    return [entry for entry in workspace.selection if wanted in ("", entry.type_name)]


def nth_selected(workspace: Workspace, kind: str, position: int) -> Entry:
    """Counted from the top, or from the bottom if negative."""
    entries = selected_of_type(workspace, kind)
    if not entries:
        raise KnnPraatError(f"No {kind or 'object'} selected.")
    if abs(position) > len(entries):
        have = counted(len(entries), kind or "object")
        raise KnnPraatError(f"There is no number {position} among the {have} selected.")
    return entries[position - 1 if position > 0 else position]
