"""Running a script from its first line to its last."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextvars import copy_context
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from knnpraat.context import DEFAULT_CONTEXT, Context
from knnpraat.errors import KnnPraatError, system_problem
from knnpraat.options import FrontEnd, option, spelled_for
from knnpraat.script import calls
from knnpraat.script.blocks import Program
from knnpraat.script.evaluation import expression
from knnpraat.script.forms import fill_form
from knnpraat.script.pictures import uses_picture
from knnpraat.script.session import Chance, Session
from knnpraat.script.source import ScriptError, lines_of, read_text
from knnpraat.script.state import Exit, Quit, State, Statement
from knnpraat.script.statements import line_statement
from knnpraat.script.values import Value, as_value
from knnpraat.wording import listed
from knnpraat.workspace.workspace import Workspace

_DEEPEST_SCRIPT = 20
_FAILURES = (KnnPraatError, OSError, RecursionError, MemoryError)


class ScriptResult(NamedTuple):
    variables: dict[str, Value]  # as they were at the end; a string's name has its `$`
    files: frozenset[Path]  # those that it wrote and left, as resolved paths


def run_script(
    script: str | os.PathLike[str],
    arguments: Sequence[Any] = (),
    *,
    text: str | None = None,
    seed: int = 0,
    emulate_praat: bool = False,
    allow_system: bool = False,
    skip_pictures: bool = False,
    output: Callable[[str], object] | None = None,
    workspace: Workspace | None = None,
    context: Context = DEFAULT_CONTEXT,
) -> ScriptResult:
    """Run a Praat script, with arguments for its form.

    What it prints goes to `output`, or else to standard output. It starts from an empty object
    list unless it is given a workspace. Given `text`, it runs that, and `script` is only its name.
    """
    workspace = workspace or Workspace()
    if workspace.file:
        context = context._replace(workspace=workspace.file.path)
    outside = copy_context()
    session = Session(
        workspace,
        output or sys.stdout.write,
        context._replace(note=cache(context.note)),  # each distinct note once
        Chance(seed),
        _run_file,
        calls.do,
        expression,
        lambda *named: outside.run(option, *named),
        emulate_praat,
        allow_system,
    )
    values = [as_value(os.fspath(it) if isinstance(it, Path) else it) for it in arguments]
    with spelled_for(FrontEnd.SCRIPT), session.at_end:
        variables = _run_file(session, Path(script), values, text)
    if session.skipped:
        titles = listed(f'"{title}"' for title in session.skipped)
        context.note(f"Skipped what only draws or plays: {titles}.")
    if unsaved := session.picture.unsaved:
        told = f"The script ran to its end, but could not write {listed(unsaved)}."
        if not skip_pictures:
            raise KnnPraatError(
                f"{told} Pictures need Parselmouth, which saves only EPS and Praat picture files. "
                f"To do without them, add {option('skip_pictures', True)}."
            )
        context.note(told)
    return ScriptResult(variables, frozenset(filter(Path.is_file, session.written)))


def _run_file(
    session: Session, file: Path, arguments: Sequence[Value] | str, text: str | None = None
) -> dict[str, Value]:
    if len(session.callers) >= _DEEPEST_SCRIPT:
        raise KnnPraatError(f"Scripts run each other more than {_DEEPEST_SCRIPT} deep.")
    program = Program(lines_of(read_text(file) if text is None else text, file))
    session.picture.is_used |= uses_picture("\n".join(line.text for line in program.lines))
    variables = _predefined(file.parent.absolute(), session.emulate_praat)
    state = State(session, program, file.parent, variables)
    fill_form(state, arguments)
    session.callers.append(file.parent)
    try:
        _run_lines(state)
    except Exit:
        pass
    except Quit:
        if len(session.callers) > 1:
            raise
    finally:
        session.callers.pop()
    return state.variables


def _predefined(folder: Path, emulate_praat: bool) -> dict[str, Value]:
    system = {"win32": "windows", "darwin": "macintosh"}.get(sys.platform, "unix")
    return {
        **{name: float(name == system) for name in ("windows", "macintosh", "unix")},
        "newline$": "\n",
        "tab$": "\t",
        "left": 1.0,
        "right": 2.0,
        "mono": 1.0,
        "stereo": 2.0,
        "all": 0.0,
        "average": 0.0,
        "praatVersion": 6109.0 if emulate_praat else 6138.0,
        "praatVersion$": "6.1.09" if emulate_praat else "6.1.38",
        "defaultDirectory$": folder.as_posix(),
        "shellDirectory$": Path.cwd().as_posix(),
        "homeDirectory$": Path.home().as_posix(),
        "temporaryDirectory$": Path(tempfile.gettempdir()).as_posix(),
        "preferencesDirectory$": (Path.home() / ".praat-dir").as_posix(),
    }


def _run_lines(state: State) -> None:
    lines = state.program.lines
    steps: list[Statement] = []
    steps += [partial(_first_run, steps)] * len(lines)
    while (place := state.next) < len(steps):
        state.place, state.next = place, place + 1
        try:
            if state.expected_error is None:
                steps[place](state)
            else:
                _run_expecting_error(steps[place], state)
        except (BrokenPipeError, ScriptError):
            raise
        except _FAILURES as error:
            raise ScriptError(lines[place], _cause(error)) from error


def _first_run(steps: list[Statement], state: State) -> None:
    """A line is compiled only when it is reached: one that never runs may hold anything."""
    steps[state.place] = line_statement(state.program.lines[state.place].text)
    steps[state.place](state)


def _run_expecting_error(step: Statement, state: State) -> None:
    expected, state.expected_error = state.expected_error or "", None
    try:
        step(state)
    except _FAILURES as error:
        if expected not in (cause := _cause(error)):
            raise KnnPraatError(f'Expected the error "{expected}", but got: {cause}') from error
    else:
        raise KnnPraatError(f'Expected the error "{expected}", but there was none.')


def _cause(error: BaseException) -> str:
    if isinstance(error, RecursionError):
        return "This line is too long or nests too deeply. Split it up."
    if isinstance(error, MemoryError):
        return "There is not enough memory for this."
    if isinstance(error, OSError):
        return system_problem(error)
    return str(error)
