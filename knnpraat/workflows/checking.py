"""Running workflows, and judging or recording what they give."""

from __future__ import annotations

import os
import shlex
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from knnpraat.commands.files import TABLE_SUFFIXES, require_no_workspace
from knnpraat.context import Context
from knnpraat.errors import KnnPraatError, system_problem
from knnpraat.formats.disk import read_bytes, written_whole
from knnpraat.options import option
from knnpraat.script.runner import run_script
from knnpraat.script.values import Value
from knnpraat.workflows.comparison import difference, variable_problem
from knnpraat.workflows.declaration import Workflow
from knnpraat.workflows.json_variables import json_variables
from knnpraat.workflows.leftovers import set_aside
from knnpraat.workflows.protection import files_mentioned, is_among, noting_reads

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


class _Run(NamedTuple):
    workflow: Workflow
    problems: list[str]
    results: list[_Result]
    seconds: float


@dataclass
class Checker:
    workflows: Sequence[Workflow]
    # Runs one command line on a workspace file, and gives what it printed.
    run_line: Callable[[Sequence[str], Path], str]
    context: Context
    record: bool = False
    allow_system: bool = False
    _recorded: set[Path] = field(default_factory=set, init=False)
    _unrecorded: list[_Run] = field(default_factory=list, init=False)
    _read: set[Path] = field(default_factory=set, init=False)

    def verdicts(self) -> Iterator[Verdict]:
        runs: Iterable[_Run] = map(self._attempt, self.workflows)
        if self.record:
            # Only once all have run is it known which files are data, and so must stay.
            for run in runs:
                self._unrecorded.append(run)
            runs = self._unrecorded
            self._read.update(*map(files_mentioned, self.workflows))
        return map(self._verdict, runs)

    def _attempt(self, workflow: Workflow) -> _Run:
        started = time.perf_counter()
        run = _Run(workflow, [], [], 0)
        with _failure_added_to(run.problems), chdir(workflow.folder):
            self._collect(run)
        return run._replace(seconds=time.perf_counter() - started)

    def _collect(self, run: _Run) -> None:
        """Run the workflow, and fill in its problems and its results."""
        workflow, problems, results, _ = run
        copies: list[Path | bytes] = [file for it in self.workflows for file in it.files.values()]
        copies += [result.content for it in self._unrecorded for result in it.results]
        stamps = _stamps(workflow.expected_files)
        with set_aside(workflow.files, copies, self.context.note) as earlier:
            try:
                with noting_reads(self._read) if self.record else nullcontext():
                    printed, variables = self._run(workflow)
            except KnnPraatError as error:
                missed = [file for file in earlier if file.name in str(error)]
                problems += [str(error), *map(_NO_INPUT.format, missed)]
                return
            written = {file: read_bytes(file) for file in workflow.files if file.is_file()}
        if rewritten := [file for file, _ in _stamps(workflow.expected_files) - stamps]:
            raise KnnPraatError(
                f"It wrote {min(rewritten)}, which it is judged by. Keep a copy for that."
            )
        problems += [f"It did not write {file}." for file in workflow.files if file not in written]
        for name, expected in workflow.variables.items():
            if problem := variable_problem(name, expected, variables, workflow.tolerance):
                problems.append(problem)
        if workflow.output:
            content = printed.encode("utf-8", "backslashreplace")
            results.append(_Result("The output", content, workflow.output))
        results += [_Result(str(file), it, workflow.files[file]) for file, it in written.items()]

    def _verdict(self, run: _Run) -> Verdict:
        workflow, problems, results, seconds = run
        recording, recorded = self.record and not problems, []
        with _failure_added_to(problems), chdir(workflow.folder):
            for result in results if recording else []:
                self._require_replaceable(result)
            for result in results:
                # What two workflows share is recorded by the first, and must hold for the second.
                if recording and result.expected.resolve() not in self._recorded:
                    self._record(result)
                    recorded.append(result.expected)
                elif problem := _mismatch(result, workflow):
                    problems.append(problem)
        return Verdict(workflow.name, problems, recorded, seconds)

    def _require_replaceable(self, result: _Result) -> None:
        file = result.expected
        require_no_workspace(file, self.context)
        if is_among(file, self._read) and read_bytes(file) != result.content:
            raise KnnPraatError(
                f"A workflow reads {file}, so it is never recorded over. "
                "Give the expected file another name."
            )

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
                texts = [self._run_line(words, workspace) for words in workflow.commands]
            return "".join(texts), json_variables(workflow.commands, texts)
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
                allowing = option("allow_system", True)
                raise KnnPraatError(f"If you trust this line, give {allowing} to check as well.")
            return self.run_line(list(map(_portable, words)), workspace)
        except KnnPraatError as error:
            raise KnnPraatError(f"{error}\n    knnpraat {shlex.join(words)}") from error


@contextmanager
def _failure_added_to(problems: list[str]) -> Iterator[None]:
    try:
        yield
    except KnnPraatError as error:
        problems.append(str(error))
    except OSError as error:
        problems.append(system_problem(error))


def _portable(word: str) -> str:
    """A path that was typed on Windows works on the lab's CI too."""
    folder, backslash, _ = word.partition("\\")
    return word.replace("\\", "/") if backslash and os.path.isdir(folder) else word  # noqa: PTH112


def _stamps(files: list[Path]) -> set[tuple[Path, int]]:
    return {(file, file.stat().st_mtime_ns) for file in files if file.exists()}


def _mismatch(result: _Result, workflow: Workflow) -> str | None:
    if not result.expected.exists():
        return f"There is no file {result.expected} yet. Write it with {option('record', True)}."
    one_table = Path(result.what).suffix.lower() in TABLE_SUFFIXES
    diff = difference(read_bytes(result.expected), result.content, workflow.tolerance, one_table)
    return diff and f"{result.what} (+) differs from {result.expected} (-):\n{diff}"
