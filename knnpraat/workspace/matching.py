"""Which command a selection picks, and what to say when it picks none."""

from __future__ import annotations

from collections.abc import Sequence

from knnpraat.commands.registry import subcommands
from knnpraat.commands.signature import Command
from knnpraat.errors import KnnPraatError
from knnpraat.objects import PraatObject
from knnpraat.wording import listed
from knnpraat.workspace.entry import Entry


def calls(command: Command, entries: Sequence[Entry]) -> list[list[Entry]]:
    """The objects for each call that these make of a command; no call if they do not fit."""
    if not command.slots:
        return [[]]
    kinds = tuple(entry.kind for entry in entries)
    order = command.placing(kinds)
    if order is not None:
        return [[entries[place] for place in order]]
    if command.alters_workspace and len(set(kinds)) == 1 and command.placing(kinds[:1]):
        return [[entry] for entry in entries]
    return []


def choose(commands: Sequence[Command], entries: Sequence[Entry]) -> Command | None:
    """The command that fits best: in the fewest calls, and for the most particular types."""

    def looseness(command: Command) -> tuple[int, int]:
        particular = max((len(slot.kind.__mro__) for slot in command.slots), default=0)
        return len(calls(command, entries)), -particular

    fitting = [command for command in commands if calls(command, entries)]
    return fitting[0] if len(fitting) == 1 else min(fitting, key=looseness, default=None)


def misfit(
    commands: Sequence[Command], entries: Sequence[Entry], called: str = ""
) -> KnnPraatError:
    """Says what the commands need, what was given, and which subcommands would fit that."""
    needs = "; or ".join(dict.fromkeys(command.needs for command in commands))
    problem = f"{called or commands[0].title} needs {needs}, but "
    if not entries:
        return KnnPraatError(problem + "nothing is selected. Name the objects, or select them.")
    kinds = tuple(entry.kind for entry in entries)
    fitting = [
        name
        for name, overloads in subcommands().items()
        if any(o.placing(kinds) and o.slots[0].kind is not PraatObject for o in overloads)
    ]
    advice = f" That would fit {listed(fitting, 'or')}." if fitting else ""
    for command in commands:
        wanted = tuple(slot.kind for slot in command.slots)
        usable = [entry for entry in entries if issubclass(entry.kind, wanted)]
        if calls(command, usable):
            advice = f" Name or select only {listed(usable)}.{advice}"
            break
    return KnnPraatError(f"{problem}got {listed(entries)}.{advice}")
