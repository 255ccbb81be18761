"""What a command can tell, and learn from, whoever called it."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from knnpraat.results import Grid, Report


def _log(text: str) -> None:
    import logging

    logging.getLogger("knnpraat").warning("%s", text)


def _ignore(_: object) -> None:
    pass


class Context(NamedTuple):
    # What the user must know, wherever the command runs: skipped rows, an optimistic figure.
    note: Callable[[str], None] = _log
    # What is nice to see in a shell, and noise in a script: the k and vote used.
    detail: Callable[[str | Grid], None] = _ignore
    # What a command that makes or changes an object has to say besides.
    report: Callable[[Report], None] = _ignore
    # The fraction of long work that is done.
    progress: Callable[[float], None] = _ignore
    # The names and ids of the objects that the command was given, in their order.
    names: tuple[str, ...] = ()
    ids: tuple[int, ...] = ()
    # The file of the workspace in use, which no command may write over.
    workspace: Path | None = None
    emulate_praat: bool = False
    # The values that it worked out for settings that were left open, such as the method.
    used: Callable[[dict[str, Any]], None] = _ignore

    def quiet(self) -> Context:
        """Return a context for work on the side, of which only the progress is told."""
        return self._replace(note=_ignore, detail=_ignore, used=_ignore)


DEFAULT_CONTEXT = Context()
