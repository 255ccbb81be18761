"""Write the command reference from the declarations: `reference.py FILE`."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from knnpraat.cli.main import by_group
from knnpraat.cli.subcommand import Subcommand
from knnpraat.commands.declaration import Command
from knnpraat.commands.registry import script_commands, subcommands

INTRODUCTION = """\
# Commands

Generated from the declarations by `make reference`; `knnpraat COMMAND --help` says the same.
Every subcommand takes `--json`. [The workspace](workspace.md) says how objects are named.

In a script, settings go in the order shown, and those in brackets may be left off.
In Python, the objects come first, and settings go by keyword."""


def script_call(command: Command) -> str:
    settings = [
        f"[{it.label}]" if it.about.extension else it.label for it in command.settings.values()
    ]
    return f"`{command.title}{': ' if settings else ''}{', '.join(settings)}`"


def described(subcommand: Subcommand) -> Iterator[str]:
    context = click.Context(subcommand)
    yield f"### {subcommand.name}"
    yield inspect.cleandoc(subcommand.help or "")
    yield "```sh\n" + "\n".join(subcommand.examples) + "\n```"
    options = [it for it in subcommand.params if isinstance(it, click.Option)]
    records = [it.get_help_record(context) for it in options if it.name != "as_json"]
    rows = [(flags.replace("|", "\\|"), text) for flags, text in filter(None, records)]
    if rows:
        yield "| Option | Meaning |\n|---|---|\n" + "\n".join(f"| `{a}` | {b} |" for a, b in rows)
    for command in subcommands().get(subcommand.name, []):
        others = "".join(f", or `{title}`" for title in command.titles[1:])
        yield f"Script: {script_call(command)}{others}. Python: `{command.function.__name__}`."


def for_scripts_alone() -> Iterator[str]:
    by_selection: dict[str, set[str]] = {}
    for overloads in script_commands().values():
        for command in overloads:
            if not command.group:
                by_selection.setdefault(command.needs, set()).add(f"`{command.title}`")
    yield "## Praat commands for scripts"
    yield "They work as in Praat, in a script or through `knnpraat do`."
    rows = [f"| {needs} | {', '.join(sorted(them))} |" for needs, them in by_selection.items()]
    yield "| Selection | Commands |\n|---|---|\n" + "\n".join(sorted(rows))


def reference() -> str:
    paragraphs = [INTRODUCTION]
    for group, members in by_group().items():
        paragraphs.append(f"## {group}")
        for subcommand in members:
            paragraphs += described(subcommand)
    return "\n\n".join([*paragraphs, *for_scripts_alone()]) + "\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(reference(), encoding="utf-8", newline="\n")
