"""Finding the declared commands. A new file in this package is found without being listed."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from pathlib import Path

from knnpraat.commands.declaration import DECLARED, Command


def _import_all(*subpackage: str, mentioning: Sequence[str] = ()) -> None:
    for file in sorted(Path(__file__).parent.joinpath(*subpackage).glob("[!_.]*.py")):
        if not mentioning or any(map(file.read_text(encoding="utf-8").__contains__, mentioning)):
            import_module(".".join(["knnpraat.commands", *subpackage, file.stem]))
    # The same order, whichever files were imported first.
    DECLARED.sort(key=lambda command: command.function.__module__)


def overloads_of(subcommand: str) -> list[Command]:
    """As in `subcommands`, but it imports only the files that declare it, to start sooner."""
    _import_all(mentioning=[f"def {subcommand.replace('-', '_')}(", f'subcommand="{subcommand}"'])
    return [command for command in DECLARED if command.group and command.subcommand == subcommand]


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
