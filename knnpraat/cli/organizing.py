"""The subcommands that select, rename, copy, remove and undo."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import click

from knnpraat.cli import terminal
from knnpraat.cli.declared import present, stored
from knnpraat.cli.subcommand import objects_argument, objects_or_selection, subcommand
from knnpraat.commands.signature import Group
from knnpraat.store.file import WorkspaceFile
from knnpraat.wording import listed
from knnpraat.workspace.entry import Entry
from knnpraat.workspace.naming import everything_named, required_objects
from knnpraat.workspace.workspace import Outcome, Workspace

some_objects = objects_argument("objects", "OBJECT...", required=True)


def _finish(workspace: Workspace, verb: str, entries: Sequence[Entry], as_json: bool) -> None:
    with stored(workspace):
        if as_json:
            terminal.print_json({verb.lower(): [entry.as_json() for entry in entries]})
        else:
            terminal.show(f"{verb} {listed(entries) or 'nothing'}")


@subcommand("select", Group.WORKSPACE, "vowels test")
@some_objects
def select(path: Path, objects: Sequence[str], as_json: bool) -> None:
    """Make these objects the selection."""
    workspace = Workspace(path)
    workspace.select(everything_named(workspace, objects))
    _finish(workspace, "Selected", workspace.selection, as_json)


@subcommand("plus", Group.WORKSPACE, "PatternList:test")
@some_objects
def plus(path: Path, objects: Sequence[str], as_json: bool) -> None:
    """Add objects to the selection."""
    workspace = Workspace(path)
    workspace.select(workspace.selection + everything_named(workspace, objects))
    _finish(workspace, "Selected", workspace.selection, as_json)


@subcommand("minus", Group.WORKSPACE, "Categories:test")
@some_objects
def minus(path: Path, objects: Sequence[str], as_json: bool) -> None:
    """Take objects out of the selection."""
    workspace = Workspace(path)
    workspace.select(set(workspace.selection) - set(everything_named(workspace, objects)))
    _finish(workspace, "Selected", workspace.selection, as_json)


@subcommand("rename", Group.WORKSPACE, "vowels adults")
@objects_argument("words", "[OBJECT]... NAME")
@click.option("--name", help="The new name, in place of the last argument.")
def rename(path: Path, words: Sequence[str], name: str | None, as_json: bool) -> None:
    """Give objects another name."""
    if name is None and words:
        *words, name = words
    if not name:
        raise click.UsageError("Give the new name.")
    workspace = Workspace(path)
    entries = required_objects(workspace, words)
    for entry in entries:
        workspace.rename(entry, name)
    _finish(workspace, "Renamed", entries, as_json)


@subcommand("copy", Group.WORKSPACE, "vowels backup")
@objects_argument("words", "[OBJECT [NAME]]")
@click.option("--name", help="The name of the copy. Default: that of the original.")
def copy(path: Path, words: Sequence[str], name: str | None, as_json: bool) -> None:
    """Copy objects."""
    if name is None and len(words) > 1:
        *words, name = words
    workspace = Workspace(path)
    twins = [workspace.copy(it, name or it.name) for it in required_objects(workspace, words)]
    workspace.select(twins)
    with stored(workspace):
        present(Outcome(twins, []), as_json)


@subcommand("remove", Group.WORKSPACE, "test")
@objects_or_selection
def remove(path: Path, objects: Sequence[str], as_json: bool) -> None:
    """Remove objects from the workspace."""
    workspace = Workspace(path)
    entries = required_objects(workspace, objects)
    workspace.remove(entries)
    _finish(workspace, "Removed", entries, as_json)


@subcommand("undo", Group.WORKSPACE, "")
def undo(path: Path, as_json: bool) -> None:
    """Take back the last change.

    The last ten can be taken back. Selecting is not a change.
    """
    steps = WorkspaceFile(path).undo()
    if as_json:
        terminal.print_json({"undone": [step.title for step in steps]})
    else:
        terminal.show(f"Took back {listed(step.title for step in steps)}")
