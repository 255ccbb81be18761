"""The subcommand that checks workflows."""

from __future__ import annotations

import io
import sys
import textwrap
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from knnpraat.cli import terminal
from knnpraat.cli.subcommand import subcommand
from knnpraat.commands.registry import title_key
from knnpraat.commands.signature import Group
from knnpraat.context import Context
from knnpraat.errors import KnnPraatError
from knnpraat.wording import listed

if TYPE_CHECKING:
    from knnpraat.workflows.checking import Verdict

_INTERRUPTED = 130
_A_PATH = click.Path(path_type=Path, readable=False)


@subcommand("check", Group.SCRIPTS, "scripts/workflows.yaml")
@click.argument("file", type=_A_PATH)
@click.option("--record", is_flag=True, help="Write the expected output and files anew.")
@click.option("--junit", type=_A_PATH, metavar="FILE", help="Write a report for a CI service.")
@click.option("--allow-system", is_flag=True, help="Let its scripts run system commands.")
def check(path: Path, file: Path, junit: Path | None, as_json: bool, **options: bool) -> None:
    """Rerun the workflows in a YAML file, and compare their results with the expected ones.

    It leaves the workspace alone. The exit status is 1 if any workflow failed.
    """
    from knnpraat.workflows.checking import Checker
    from knnpraat.workflows.declaration import read_workflows
    from knnpraat.workflows.junit import require_room_for_report, write_junit

    workflows = read_workflows(file, workspace=path, report=junit)
    if junit:
        require_room_for_report(junit)
    context = Context(note=terminal.note, workspace=path.absolute())
    verdicts = []
    for verdict in Checker(workflows, _run_line, context, **options).verdicts():
        verdicts.append(verdict)
        if not as_json:
            _show(verdict)
    if junit:
        write_junit(junit, file.name, verdicts)
    failed = sum(bool(verdict.problems) for verdict in verdicts)
    passed = len(verdicts) - failed
    if as_json:
        documents = list(map(_as_json, verdicts))
        terminal.print_json({"passed": passed, "failed": failed, "workflows": documents})
    else:
        terminal.show(f"{passed} passed, {failed} failed.")
    if failed:
        raise click.exceptions.Exit(1)


def _show(verdict: Verdict) -> None:
    terminal.show(f"{'FAILED' if verdict.problems else 'ok':6} {verdict.name}")
    recorded = listed(file.as_posix() for file in verdict.recorded)
    for remark in filter(None, [recorded and f"Recorded {recorded}.", *verdict.problems]):
        terminal.show(textwrap.indent(remark, " " * 7))
    sys.stdout.flush()


def _as_json(verdict: Verdict) -> dict[str, Any]:
    return {
        "name": verdict.name,
        "passed": not verdict.problems,
        "problems": verdict.problems,
        "recorded": [file.as_posix() for file in verdict.recorded],
    }


def _run_line(words: Sequence[str], workspace: Path) -> str:
    """Run a command line in this process, which spares it the start-up. Gives what it printed."""
    program = click.get_current_context().find_root().command
    if title_key(words[0]) == check.name:
        raise KnnPraatError("A workflow cannot run a check. List those workflows here instead.")
    keyboard, sys.stdin = sys.stdin, io.TextIOWrapper(io.BytesIO(), "utf-8")  # nobody is there
    with redirect_stdout(io.StringIO()) as printed, redirect_stderr(io.StringIO()) as told:
        try:
            program.main(["--workspace", str(workspace), *words], "knnpraat")
        except SystemExit as end:
            status = end.code
        finally:
            sys.stdin = keyboard
    if status == _INTERRUPTED:
        raise KeyboardInterrupt
    if status:
        raise KnnPraatError(told.getvalue().split("Error: ", 1)[-1].strip())
    for line in told.getvalue().splitlines():
        if line.startswith("Note: "):
            terminal.note(line.removeprefix("Note: "))
    return printed.getvalue()
