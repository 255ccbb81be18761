"""Finding the declared commands. A new file in this package is found without being listed."""

from __future__ import annotations

from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

from knnpraat.commands._index import MODULES
from knnpraat.commands.signature import DECLARED, Command


def _import(*modules: str) -> None:
    for module in modules:
        import_module(f"knnpraat.commands.{module}")
    # The same order, whichever files were imported first.
    DECLARED.sort(key=lambda command: command.function.__module__)


def _import_all(*subpackage: str) -> None:
    files = sorted(Path(__file__).parent.joinpath(*subpackage).glob("[!_.]*.py"))
    _import(*(".".join([*subpackage, file.stem]) for file in files))


def indexed_overloads(subcommand: str) -> list[Command]:
    """As in `subcommands`, but it imports only the files that the index names, to start sooner.

    If it finds none, the index may be out of date, and `subcommands` has the last word.
    """
    with suppress(ModuleNotFoundError):
        _import(*MODULES.get(subcommand, []))
        return [it for it in DECLARED if it.group and it.subcommand == subcommand]
    return []


def title_key(title: str) -> str:
    """Titles match whatever their letter case, with or without dots."""
    return title.strip().removesuffix("...").rstrip().casefold()


@cache
def subcommands() -> dict[str, list[Command]]:
    """The commands of the shell, by subcommand."""
    _import_all()
    found: dict[str, list[Command]] = {}
    for command in DECLARED:
        if command.group:
            found.setdefault(command.subcommand, []).append(command)
    return found


@cache
def script_commands() -> dict[str, list[Command]]:
    """All commands, by the key of each of their titles."""
    _import_all()
    _import_all("praat")
    found: dict[str, list[Command]] = {}
    for command in DECLARED:
        for title in command.titles:
            found.setdefault(title_key(title), []).append(command)
    return found
