"""Text, tables and progress on the terminal. Users' text is never read as markup or control."""

from __future__ import annotations

import json
import math
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TextIO

from knnpraat.commands.context import Context
from knnpraat.commands.results import Grid, holds_numbers
from knnpraat.wording import printable

_SECONDS_BEFORE_A_BAR = 1.0
# Laying out more than this with rich takes longer than anyone wants to wait.
_MOST_RICH_CELLS = 600


def show(item: str | Grid) -> None:
    """A result, on standard output."""
    _write(item, sys.stdout)


def tell(item: str | Grid) -> None:
    """A remark, on standard error."""
    _write(item, sys.stderr)


def note(text: str) -> None:
    tell(f"Note: {text}")


def print_json(document: dict[str, Any]) -> None:
    print(json.dumps(_without_undefined(document)))


def _without_undefined(value: Any) -> Any:
    """JSON has no NaN; null stands for it."""
    if isinstance(value, dict):
        return {key: _without_undefined(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_undefined(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _write(item: str | Grid, stream: TextIO) -> None:
    if isinstance(item, str):
        print(printable(item, keep="\n\t"), file=stream)
        return
    if item.title:
        _write(item.title, stream)
    grid = item._replace(rows=(rows := list(item.rows)))
    if stream.isatty() and len(rows) * len(grid.headings) <= _MOST_RICH_CELLS:
        _write_rich(grid, stream)
    else:
        print(grid.text(), file=stream)


def _write_rich(grid: Grid, stream: TextIO) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    columns = grid.columns()
    for column in columns:
        table.add_column(Text(column[0]), justify="right" if holds_numbers(column) else "left")
    for row in list(zip(*columns, strict=True))[1:]:
        table.add_row(*map(Text, row))
    # However narrow the window, no digit may be cut off.
    Console(file=stream, width=100_000).print(table)


@contextmanager
def context(title: str, quiet: bool = False) -> Iterator[Context]:
    """Notes and details on standard error, and on a terminal a bar for work that takes a while."""
    with ExitStack() as stack:
        told = Context(note=note) if quiet else Context(note=note, detail=tell)
        yield told._replace(progress=_Bar(title, stack)) if sys.stderr.isatty() else told


class _Bar:
    def __init__(self, title: str, stack: ExitStack) -> None:
        self._title = title
        self._stack = stack
        self._due = time.monotonic() + _SECONDS_BEFORE_A_BAR
        self._update: Any = None

    def __call__(self, fraction: float) -> None:
        if self._update:
            self._update(fraction)
        elif time.monotonic() > self._due:
            from rich.console import Console
            from rich.markup import escape
            from rich.progress import Progress

            bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
            task = bar.add_task(escape(self._title), total=1)
            self._stack.callback(
                bar.stop
            )  # first, so that not even Ctrl-C leaves the cursor hidden
            bar.start()
            self._update = lambda done: bar.update(task, completed=done)
