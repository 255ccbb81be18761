"""Calling a command by its title, on the selection."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

from knnpraat.commands.praat.columns import leading_number
from knnpraat.commands.registry import script_commands, title_key
from knnpraat.commands.signature import EMULATE_PRAAT, Command
from knnpraat.errors import KnnPraatError, missing_extra, suggestion
from knnpraat.objects import Matrix, PraatObject, TableOfReal
from knnpraat.script import parselmouth, pictures
from knnpraat.script.arguments import Arguments, settings_given
from knnpraat.script.evaluation import compiled_list
from knnpraat.script.parselmouth.objects import Foreign
from knnpraat.script.state import Expression, Quit, State
from knnpraat.script.substitution import Words
from knnpraat.script.syntax import parse_arguments
from knnpraat.script.values import Kind, Value, as_value
from knnpraat.wording import listed, praat_name
from knnpraat.workspace.entry import Entry
from knnpraat.workspace.matching import choose, misfit
from knnpraat.workspace.workspace import Outcome

_TITLE = re.compile(r"(.*?)(\.\.\.|(?=:)|;|$)", re.DOTALL)
_CHOICES: dict[tuple[object, ...], Command | None] = {}
# This command is our own. It keeps the spaces and punctuation that a name from the shell may have.
RENAME_EXACTLY = "Rename (exactly)"
_KIND = attrgetter("kind")
_NOTHING = Outcome([], [])
_TIMIT_LABELS = (".phn", ".wrd")  # they look like tables, but Praat makes TextGrids of them
_LIST_COMMANDS = ("Rename", RENAME_EXACTLY, "Copy", "Remove")
# These are the commands that loops call, cell by cell.
_ON_CELLS = {
    *("Get value", "Get value in cell", "Get string", "Get number of rows", "Search column"),
    *("Get number of columns", "Get number of strings", "Get column index", "Get column label"),
    *(
        "Set value",
        "Set numeric value",
        "Set string value",
        "Append row",
        "Insert row",
        "Remove row",
    ),
}


@dataclass(eq=False)
class FFNet(PraatObject):
    """The network of the iris example. Scripts only select and remove it, so it is just a name."""


def command_call(text: str, words: Words) -> Callable[[State], Outcome]:
    """Compile `Title: a, b`, `Title... a b` or `Title`."""
    found = _TITLE.match(text)
    assert found
    title, rest = found[1].strip(), text[found.end() :]
    if found[2] == "..." and not rest.startswith(":"):
        current = words(rest)
        return lambda state: perform(title, current(state), state)
    arguments = compiled_list([] if found[2] == ";" else parse_arguments(rest))
    if found[2] == "...":
        return lambda state: perform(title, _as_words(arguments(state)), state)
    return lambda state: perform(title, arguments(state), state)


def _as_words(arguments: list[Any]) -> Arguments:
    """A history writes an old-style call as `Title...: "a b"`, in which any text can stand."""
    return arguments[0] if len(arguments) == 1 and isinstance(arguments[0], str) else arguments


def without_notes(action: Expression) -> Expression:
    """Make an action run without its notes, as `nowarn` asks."""

    def quietly(state: State) -> Any:
        session, context = state.session, state.session.context
        session.context = context._replace(note=lambda text: None)
        try:
            return action(state)
        finally:
            session.context = context

    return quietly


def _chosen(title: str, selection: list[Entry]) -> Command | None:
    """Return our command for this title and selection, if any. A loop looks it up only once."""
    key = (title, *map(_KIND, selection))
    if key not in _CHOICES:
        command = choose(script_commands().get(title_key(title), []), selection)
        # Some commands take any object, but only Praat can look inside a foreign one.
        _CHOICES[key] = None if command and command.slots and Foreign in key else command
    return _CHOICES[key]


def perform(title: str, arguments: Arguments, state: State) -> Outcome:
    selection = state.workspace.selection
    if command := _chosen(title, selection):
        return _perform_ours(command, arguments, state)
    return _handler(title)(title, arguments, state)


def do(title: str, arguments: list[Any], kind: Kind, state: State) -> Value:
    return result(perform(title, arguments, state), kind, state)


def _perform_ours(command: Command, arguments: Arguments, state: State) -> Outcome:
    workspace, twins = state.workspace, state.session.twins
    selection = workspace.selection
    given = settings_given(command, arguments, state)
    if len(selection) == 1 and (outcome := _left_to_praat(command, given, state)):
        return outcome
    try:
        if command.edits and len(selection) == 1:
            workspace.edit(command, selection[0], given)
            return _NOTHING
        return (_read if command.title == "Read from file" else _apply)(command, given, state)
    finally:
        if twins and (command.edits or command.changes):
            for entry in selection:
                if entry in twins:
                    twins[entry].forget(entry)


def _left_to_praat(command: Command, given: dict[str, Any], state: State) -> Outcome | None:
    """Let Praat run a command that both sides have, if that is quicker. Otherwise return None."""
    (entry,), twins = state.workspace.selection, state.session.twins
    may_go = entry.kind is Matrix or (entry.kind is TableOfReal and entry in twins)
    if may_go and command.title == "Formula":
        bridge = _bridge()
        return _NOTHING if bridge and bridge.fills_cells(given["formula"].text, state) else None
    if twins and command.title in _ON_CELLS and entry in twins and twins[entry].stays():
        bridge, idle = _bridge(), twins[entry].idle
        assert bridge
        values = [it if isinstance(it, str) else float(it) for it in given.values()]
        outcome: Outcome = bridge.perform(command.title, values, state)
        twins[entry].idle = idle
        return outcome
    return None


@cache
def _handler(title: str) -> pictures.Handler:
    if title_key(title).capitalize() in _LIST_COMMANDS:
        return _on_the_list
    return _quit if title == "Quit" else pictures.handler(title) or _perform_elsewhere


def _quit(title: str, arguments: Arguments, state: State) -> Outcome:
    raise Quit


def _perform_elsewhere(title: str, arguments: Arguments, state: State) -> Outcome:
    """Every call that no command of ours takes ends here, whether for its title or its objects."""
    selection, reason = state.workspace.selection, ""
    if bridge := _bridge():
        try:
            outcome: Outcome = bridge.perform(title, arguments, state)
            return outcome
        except bridge.Unavailable as error:
            reason = str(error)
    titled = script_commands().get(title_key(title))
    if titled and all(entry.kind is not Foreign for entry in selection):
        raise misfit(titled, selection, f'"{title}"')
    known = [its for each in script_commands().values() for it in each for its in it.titles]
    hint = "" if titled else suggestion(title, [*known, *_LIST_COMMANDS])
    unknown = f'Unknown command "{title}"'
    if not bridge:
        raise missing_extra(f"{unknown}.{hint} Praat's other commands need Parselmouth", "praat")
    selected = f"for {listed(selection)}" if selection else "with nothing selected"
    raise KnnPraatError(f"{unknown} {selected}.{hint} {reason}".rstrip())


@cache
def _bridge() -> ModuleType | None:
    """Return the module that runs Praat's other commands, if Parselmouth is installed."""
    if not parselmouth.is_installed():
        return None
    from knnpraat.script.parselmouth import commands

    return commands


def _read(command: Command, given: dict[str, Any], state: State) -> Outcome:
    from knnpraat.formats.praat import UnsupportedTypeError

    try:
        if given["file"].suffix.lower() not in _TIMIT_LABELS or not _bridge():
            return _apply(command, given, state)
    except UnsupportedTypeError as error:
        if not _bridge():
            need = f'"{command.title}" needs Parselmouth for the {listed(error.types)} in'
            raise missing_extra(f"{need} {error.path}", "praat") from error
    return _perform_elsewhere(command.title, [str(given["file"].absolute())], state)


def _apply(command: Command, given: dict[str, Any], state: State) -> Outcome:
    session, workspace = state.session, state.workspace
    if command.asks_name and "name" in given:
        given["name"] = _without_extension(given["name"])
    if "seed" in command.settings and "seed" not in given:
        given["seed"] = session.chance.fresh_seed()
    if command.emulates_after and session.emulate_praat:
        given[EMULATE_PRAAT.name] = True
    extras = _iris_network(command, given, state) if command.title == "Create iris example" else []
    outcome = workspace.apply(
        command, workspace.selection, given, session.context, respell=praat_name
    )
    if extras:
        workspace.select(extras + outcome.created)
    if not command.alters_workspace:  # so a file among its settings is one that it wrote
        session.written.update(it.resolve() for it in given.values() if isinstance(it, Path))
    return outcome


def _iris_network(command: Command, given: Mapping[str, Any], state: State) -> list[Entry]:
    hidden = filter(None, command.complete(given).values())
    return [state.workspace.add(FFNet(), "-".join(map(str, [4, *hidden, 3])))]


def _without_extension(name: str) -> str:
    """Praat takes the name of any new object for that of a file."""
    return name.rpartition(".")[0] or name


def _on_the_list(title: str, arguments: Arguments, state: State) -> Outcome:
    workspace, selection = state.workspace, state.workspace.selection
    title = title_key(title).capitalize()
    if not selection:
        raise KnnPraatError(f'"{title}" needs an object, but nothing is selected.')
    if title == "Remove":
        if arguments:
            raise KnnPraatError('"Remove" takes no arguments: it removes what is selected.')
        workspace.remove(selection)
        return _NOTHING
    names = [arguments.strip()] if isinstance(arguments, str) else arguments
    if len(names) != 1 or not isinstance(names[0], str):
        raise KnnPraatError(f'"{title}" takes one argument: the new name, as a string.')
    if title == "Copy":
        name = names[0] and praat_name(_without_extension(names[0]))
        workspace.select([workspace.copy(entry, name or entry.name) for entry in selection])
        return Outcome(workspace.selection, [])
    if len(selection) > 1:
        raise KnnPraatError(f'"Rename" needs one object, but {len(selection)} are selected.')
    exact = title == RENAME_EXACTLY and names[0]
    workspace.rename(selection[0], exact or praat_name(names[0]))
    return _NOTHING


def show(outcome: Outcome, state: State) -> None:
    """Print what Praat would print. The tables that go with a report are for the shell."""
    for report in outcome.reports:
        if report.text or report.value is not None:
            text = report.text.removesuffix("\n") + "\n"
            state.session.print(text, clears=report is outcome.reports[0])


def result(outcome: Outcome, kind: Kind, state: State) -> Value:
    """Return what a variable of this kind gets from a command."""
    if kind is Kind.STRING:
        return "\n".join(report.text for report in outcome.reports)
    if outcome.reports and not outcome.created:
        value = as_value(outcome.reports[0].value)
        return leading_number(value) if isinstance(value, str) else value
    ids = [entry.id for entry in state.workspace.selection]
    return as_value(ids if kind is Kind.VECTOR else ids[-1] if ids else math.nan)
