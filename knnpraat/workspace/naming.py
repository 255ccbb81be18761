"""From the words on a command line to the objects that they name."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from itertools import combinations

from knnpraat.commands.signature import Command
from knnpraat.errors import KnnPraatError, suggestion
from knnpraat.objects import TYPES
from knnpraat.wording import listed
from knnpraat.workspace.entry import Entry
from knnpraat.workspace.matching import calls
from knnpraat.workspace.workspace import Workspace

_TYPE_NAMES = {name.casefold(): name for name in TYPES} | {"pattern": "PatternList"}


def meanings(workspace: Workspace, word: str) -> list[Entry]:
    """What an id, `Type:name` or a bare name can stand for: the newest of each type."""
    entries = workspace.entries.values()
    by_id = [entry for entry in entries if str(entry.id) == word]
    prefix, _, name = word.partition(":")
    kind = _TYPE_NAMES.get(prefix.casefold())
    typed = [entry for entry in entries if (entry.type_name, entry.name) == (kind, name)]
    named = [entry for entry in entries if entry.name == word]
    # Files are often named by speaker number, and their objects after them.
    if by_id and named and by_id[0] not in named:
        raise KnnPraatError(
            f'"{word}" is the id of {_spelled(by_id)} and the name of {_spelled(named[-1:])}. '
            "Give the one that you mean in that form."
        )
    found = by_id or typed or named
    if not found:
        raise _unknown(workspace, word)
    newest = {entry.type_name: entry for entry in found}
    return sorted(newest.values(), key=lambda entry: entry.id)


def is_file_name(workspace: Workspace, word: str) -> bool:
    """Whether it names no object, and there is such a file or it is spelled as one."""
    if word.partition(":")[0].casefold() in _TYPE_NAMES and ":" in word:
        return False
    if any(word in (entry.name, str(entry.id)) for entry in workspace.entries.values()):
        return False
    return word == "-" or not set(word).isdisjoint("./\\*?") or os.access(word, os.F_OK)


def everything_named(workspace: Workspace, words: Sequence[str]) -> list[Entry]:
    """All meanings of all the words; the selection where there are none."""
    if not words:
        return workspace.selection
    return list(dict.fromkeys(entry for word in words for entry in meanings(workspace, word)))


def required_objects(workspace: Workspace, words: Sequence[str]) -> list[Entry]:
    if entries := everything_named(workspace, words):
        return entries
    raise KnnPraatError("Nothing is selected. Name the objects, or select them first.")


def named_for(
    commands: Sequence[Command], workspace: Workspace, words: Sequence[str]
) -> list[Entry]:
    """The reading of the words that fits one of the commands with the fewest objects."""
    if not words:
        return workspace.selection
    options = [meanings(workspace, word) for word in words]
    if kinds := tuple(slot.kind for it in commands for slot in it.slots if slot.variadic):
        usable = ([it for it in found if issubclass(it.kind, kinds)] or found for found in options)
        return list(dict.fromkeys(entry for found in usable for entry in found))
    fitting = {
        frozenset(reading): reading
        for command in commands
        for reading in _readings(command, options)
        if calls(command, reading)
    }
    if not fitting:
        return everything_named(workspace, words)
    fewest = min(map(len, fitting.values()))
    best = [reading for reading in fitting.values() if len(reading) == fewest]
    if len(best) > 1:
        spelled = map(_spelled, best)
        raise KnnPraatError(
            f'"{" ".join(words)}" can mean {listed(spelled, "or")}. Give the one that you mean.'
        )
    return best[0]


def _readings(command: Command, options: list[list[Entry]]) -> Iterator[list[Entry]]:
    """Every way for each word to contribute something that the command can use."""
    kinds = tuple(slot.kind for slot in command.slots)
    usable = [[entry for entry in found if issubclass(entry.kind, kinds)] for found in options]
    if len(usable) > len(kinds):  # only a call on each of them can fit
        for kind in dict.fromkeys(entry.kind for entry in usable[0]):
            reading = [entry for found in usable for entry in found if entry.kind is kind]
            if len(reading) == len(usable):
                yield list(dict.fromkeys(reading))
        return
    readings: list[list[Entry]] = [[]]
    for found in usable:
        shares = [part for size in range(len(kinds)) for part in combinations(found, size + 1)]
        readings = [[*reading, *share] for reading in readings for share in shares]
    yield from readings


def _spelled(entries: Sequence[Entry]) -> str:
    return " ".join(f"{entry.type_name}:{entry.name}" for entry in entries)


def _unknown(workspace: Workspace, word: str) -> KnnPraatError:
    entries = workspace.entries.values()
    if os.access(word, os.F_OK):
        return KnnPraatError(
            f'"{word}" is a file, and this command takes objects. Make those with import, '
            "or give the file to train or classify."
        )
    if not entries:
        where = workspace.file.path if workspace.file else ""
        return KnnPraatError(f'There is no object "{word}": the workspace {where} is empty.')
    names = [_spelled([entry]) if ":" in word else entry.name for entry in entries]
    hint = suggestion(word, names) or " `knnpraat list` shows them all."
    return KnnPraatError(f'There is no object "{word}".{hint}')
