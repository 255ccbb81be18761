"""Running workflows, and judging or recording what they give."""

from __future__ import annotations

import shlex
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import chdir
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from knnpraat.commands.context import Context
from knnpraat.errors import KnnPraatError, system_problem
from knnpraat.formats.disk import read_bytes, written_whole
from knnpraat.script.runner import run_script
from knnpraat.script.values import Value
from knnpraat.workflows.comparison import difference, variable_problem
from knnpraat.workflows.declaration import Workflow
from knnpraat.workflows.leftovers import set_aside

_NO_INPUT = '{} is set aside during the run, as "files" lists it. List only results there.'


class Verdict(NamedTuple):
    name: str
    problems: list[str]
    recorded: list[Path]
    seconds: float


class _Result(NamedTuple):
    """Something that a workflow gave, and the file that says what it must be."""

    what: str
    content: bytes
    expected: Path


@dataclass
class Checker:
    workflows: Sequence[Workflow]
    # Runs one command line on a workspace file, and gives what it printed.
    run_line: Callable[[Sequence[str], Path], str]
    context: Context
    record: bool = False
    allow_system: bool = False
    _recorded: set[Path] = field(default_factory=set, init=False)

    def verdicts(self) -> Iterator[Verdict]:
        return map(self._verdict, self.workflows)

    def _verdict(self, workflow: Workflow) -> Verdict:
        started = time.perf_counter()
        recorded: list[Path] = []
        try:
            with chdir(workflow.folder):
                problems = self._problems(workflow, recorded)
        except KnnPraatError as error:
            problems = [str(error)]
        except OSError as error:
            problems = [system_problem(error)]
        return Verdict(workflow.name, problems, recorded, time.perf_counter() - started)

    def _problems(self, workflow: Workflow, recorded: list[Path]) -> list[str]:
        copies = [file for it in self.workflows for file in it.files.values()]
        stamps = _stamps(workflow.expected_files)
        with set_aside(workflow.files, copies, self.context.note) as earlier:
            try:
                printed, variables = self._run(workflow)
            except KnnPraatError as error:
                missed = [file for file in earlier if file.name in str(error)]
                return [str(error), *map(_NO_INPUT.format, missed)]
            written = {file: read_bytes(file) for file in workflow.files if file.is_file()}
        if rewritten := [file for file, _ in _stamps(workflow.expected_files) - stamps]:
            return [f"It wrote {min(rewritten)}, which it is judged by. Keep a copy for that."]
        problems = [f"It did not write {file}." for file in workflow.files if file not in written]
        for name, expected in workflow.variables.items():
            if problem := variable_problem(name, expected, variables, workflow.tolerance):
                problems.append(problem)
        results = [_Result(str(file), it, workflow.files[file]) for file, it in written.items()]
        if workflow.output:
            content = printed.encode("utf-8", "backslashreplace")
            results.insert(0, _Result("The output", content, workflow.output))
        recording = self.record and not problems
        for result in results:
            # What two workflows share is recorded by the first, and must hold for the second.
            if recording and result.expected.resolve() not in self._recorded:
                self._record(result)
                recorded.append(result.expected)
            elif problem := _mismatch(result, workflow):
                problems.append(problem)
        return problems

    def _record(self, result: _Result) -> None:
        result.expected.parent.mkdir(parents=True, exist_ok=True)
        with written_whole(result.expected) as draft:
            draft.write_bytes(result.content)
        self._recorded.add(result.expected.resolve())

    def _run(self, workflow: Workflow) -> tuple[str, Mapping[str, Value]]:
        """What it printed, and its variables at the end."""
        if workflow.script is None:
            with TemporaryDirectory() as scratch:
                workspace = Path(scratch, "workspace.knnpraat")
                return "".join(self._run_line(it, workspace) for it in workflow.commands), {}
        printed: list[str] = []
        result = run_script(
            workflow.script,
            workflow.args,
            seed=workflow.seed,
            emulate_praat=workflow.emulate_praat,
            allow_system=self.allow_system,
            output=printed.append,
            context=self.context,
        )
        return "".join(printed), result.variables

    def _run_line(self, words: Sequence[str], workspace: Path) -> str:
        try:
            if "--allow-system" in words and not self.allow_system:
                raise KnnPraatError("If you trust this line, give --allow-system to check as well.")
            return self.run_line(words, workspace)
        except KnnPraatError as error:
            raise KnnPraatError(f"{error}\n    knnpraat {shlex.join(words)}") from error


def _stamps(files: list[Path]) -> set[tuple[Path, int]]:
    return {(file, file.stat().st_mtime_ns) for file in files if file.exists()}


def _mismatch(result: _Result, workflow: Workflow) -> str | None:
    if not result.expected.exists():
        return f"There is no file {result.expected} yet. Write it with --record."
    diff = difference(read_bytes(result.expected), result.content, workflow.tolerance)
    return diff and f"{result.what} (+) differs from {result.expected} (-):\n{diff}"
