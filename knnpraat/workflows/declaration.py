"""What a file of workflows says, checked in full before anything runs."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

from knnpraat.errors import KnnPraatError
from knnpraat.options import option
from knnpraat.script.values import Kind, kind_named
from knnpraat.wording import UNDEFINED
from knnpraat.workflows.comparison import Expectation, Limits
from knnpraat.workflows.nodes import Node

_LARGEST_SEED = 2**32 - 1
_FOR_SCRIPTS = ("args", "seed", "emulate-praat")


@dataclass(frozen=True)
class Workflow:
    """Its paths are relative to its folder, which is that of the YAML file."""

    source: Path  # the YAML file
    name: str
    script: Path | None = None
    args: Sequence[str] = ()
    seed: int = 0
    emulate_praat: bool = False
    commands: Sequence[list[str]] = ()
    output: Path | None = None
    variables: Mapping[str, Expectation] = field(default_factory=dict)
    files: Mapping[Path, Path] = field(default_factory=dict)  # from written to expected
    tolerance: Decimal | None = None

    @property
    def folder(self) -> Path:
        return self.source.parent

    @property
    def expected_files(self) -> list[Path]:
        return [file for file in (self.output, *self.files.values()) if file]

    def roles(self) -> list[tuple[Path, str]]:
        """The files that it names, with what each is to it."""
        named = [(self.script, "a script"), *((it, "a result") for it in self.files)]
        named += [(it, "an expected file") for it in self.expected_files]
        return [(path, role) for path, role in named if path]


def read_workflows(file: Path, workspace: Path, report: Path | None = None) -> list[Workflow]:
    """It takes the user's workspace and the report to make sure that no file has two roles."""
    top = Node.of_file(file)
    listing = top.fields(["workflows"]).get("workflows")
    if listing is None or not listing.items():
        raise top.error('There are no workflows. List them under "workflows:".')
    roles = {file.resolve(): "the list of workflows", workspace.resolve(): "the workspace"}
    workflows: dict[str, Workflow] = {}
    for node in listing.items():
        workflow = _workflow(node, file.absolute())
        if workflows.setdefault(workflow.name, workflow) is not workflow:
            raise node.error(f'Two workflows are named "{workflow.name}". Rename one of them.')
        for path, role in workflow.roles():
            if (other := roles.setdefault((workflow.folder / path).resolve(), role)) != role:
                raise node.error(f"{path} cannot be both {other} and {role}. Use another file.")
    if report and (other_role := roles.get(report.resolve())):
        raise KnnPraatError(f"{report} is {other_role}. Give the report another name.")
    return list(workflows.values())


def _workflow(node: Node, source: Path) -> Workflow:
    fields = node.fields(_READERS)
    if "name" not in fields:
        raise node.error('This workflow has no "name". Give it one.')
    values = {key.replace("-", "_"): _READERS[key](value) for key, value in fields.items()}
    workflow = Workflow(source, **values)
    if bool(workflow.script) == bool(workflow.commands):
        raise node.error(f'"{workflow.name}" needs either a "script" or "commands", and not both.')
    for key in _FOR_SCRIPTS:
        if workflow.commands and key in fields:
            raise fields[key].error(
                f'"{key}" goes with a script. Command lines have their own options.'
            )
    prints_json = any("--json" in words for words in workflow.commands)
    if workflow.variables and workflow.commands and not prints_json:
        raise fields["variables"].error(
            'The "variables" of command lines are what they print as JSON. Give a line '
            f"{option('json', True)}."
        )
    if not (workflow.output or workflow.variables or workflow.files):
        raise node.error(
            f'"{workflow.name}" expects nothing, so it could not tell a wrong result. '
            'Give it "output", "variables" or "files".'
        )
    return workflow


def _seed(node: Node) -> int:
    seed = node.number()
    if not 0 <= seed <= _LARGEST_SEED or seed % 1:
        raise node.error(f'"seed" must be a whole number from 0 to {_LARGEST_SEED}, not {seed}.')
    return int(seed)


def _tolerance(node: Node) -> Decimal:
    if node.number() < 0:
        raise node.error(f'"tolerance" must be 0 or more, not {node.text()}.')
    return node.number()


def _command_line(node: Node) -> list[str]:
    lexer = shlex.shlex(node.filled_text(), posix=True)
    # A backslash is in Windows paths, in regular expressions and in labels, so it escapes nothing.
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    try:
        words = list(lexer)
    except ValueError as error:
        raise node.error(f"This command line is incomplete: {str(error).lower()}.") from error
    words = words[1:] if words[0] == "knnpraat" else words
    if not words or words[0].startswith("-"):
        raise node.error(
            "A command line must start with a subcommand. It always runs in a scratch workspace."
        )
    return words


def _expectation(name: str, node: Node) -> Expectation:
    kind = kind_named(re.sub(r"\[.*\]", "", name))
    if kind is Kind.STRING:
        return node.text()
    if kind is not Kind.NUMBER:
        raise node.error(f'{name} is {kind}. Print it, and check the "output".')
    if not node.is_mapping:
        return UNDEFINED if node.text().strip("-") == "undefined" else Limits(*[node.number()] * 2)
    ends = {end: it.number() for end, it in node.fields(["min", "max"]).items()}
    if not ends:
        raise node.error(f'"{name}" needs a value, or a "min" or "max".')
    return Limits(ends.get("min"), ends.get("max"))


_READERS: dict[str, Callable[[Node], Any]] = {
    "name": Node.filled_text,
    "script": Node.path,
    "args": lambda node: [item.text() for item in node.items()],
    "seed": _seed,
    "emulate-praat": Node.truth,
    "commands": lambda node: [_command_line(item) for item in node.items()],
    "output": Node.path,
    "variables": lambda node: {it.text(): _expectation(it.text(), to) for it, to in node.pairs()},
    "files": lambda node: {written.path(): expected.path() for written, expected in node.pairs()},
    "tolerance": _tolerance,
}
