"""The files that workflows read, which `--record` may not replace."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from knnpraat.errors import KnnPraatError
from knnpraat.script.source import read_text
from knnpraat.workflows.declaration import Workflow

_WATCHERS: list[set[Path]] = []


@contextmanager
def noting_reads(files: set[Path]) -> Iterator[None]:
    """Add every file that is opened for reading meanwhile, whichever reader opens it."""
    _listen()
    _WATCHERS.append(files)
    try:
        yield
    finally:
        _WATCHERS.pop()


@cache  # an audit hook cannot be removed, so there is one for good
def _listen() -> None:
    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and _WATCHERS:
            path, _, flags = arguments
            if not isinstance(path, int) and not flags & os.O_WRONLY:
                _WATCHERS[-1].add(Path(os.fsdecode(path)).absolute())

    sys.addaudithook(hear)


def files_mentioned(workflow: Workflow) -> list[Path]:
    """What its words may name: it may stop before it reads a file, or have Praat read one."""
    words = [word.split("=")[-1] for line in workflow.commands for word in line[1:]]
    if workflow.script:
        with suppress(KnnPraatError):
            words = re.findall(r'"([^"\n]*)"', read_text(workflow.folder / workflow.script))
    folder = workflow.folder / (workflow.script or Path()).parent
    return [workflow.source, *(folder / word for word in [*words, *workflow.args] if "." in word)]


def is_among(file: Path, others: Iterable[Path]) -> bool:
    """By whatever name: through a link, or in another letter case where the disk ignores that."""
    for other in others:
        with suppress(OSError, ValueError):
            if file.samefile(other):
                return True
    return False
