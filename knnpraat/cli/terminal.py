"""Text and tables on the terminal. Users' text is never read as markup or control."""

from __future__ import annotations

import json
import math
import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, TextIO

from knnpraat.context import Context
from knnpraat.results import Grid, holds_numbers
from knnpraat.wording import printable

# Laying out more than this with rich takes longer than anyone wants to wait.
_MOST_RICH_CELLS = 600
# What goes with the result of each running subcommand; `check` runs others inside itself.
_BACKGROUNDS: list[dict[str, Any]] = [{"settings": {}, "notes": []}]
_HELD_BACK: list[list[str | Grid]] = []


def show(item: str | Grid) -> None:
    """A result, on standard output."""
    _write(item, sys.stdout)


def tell(item: str | Grid) -> None:
    """A remark, on standard error."""
    if _HELD_BACK:
        _HELD_BACK[-1].append(item)
    else:
        _write(item, sys.stderr)


@contextmanager
def remarks_last() -> Iterator[None]:
    """Hold back all remarks until the result has been shown, or an error has come."""
    _HELD_BACK.append([])
    try:
        yield
    finally:
        for item in _HELD_BACK.pop():
            tell(item)


def note(text: str) -> None:
    _BACKGROUNDS[-1]["notes"].append(text)
    tell(f"Note: {text}")


@contextmanager
def running_with(settings: dict[str, Any]) -> Iterator[None]:
    """For the time of one subcommand, whose JSON gets these settings and the notes so far."""
    _BACKGROUNDS.append({"settings": settings, "notes": []})
    try:
        yield
    finally:
        _BACKGROUNDS.pop()


def print_json(document: dict[str, Any]) -> None:
    """With the `settings` and the `notes` of the subcommand, unless it has its own settings."""
    background = {key: it for key, it in _BACKGROUNDS[-1].items() if key not in document}
    print(json.dumps(_without_undefined(document | background), default=os.fspath))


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
def context(title: str, quiet: bool = False, prints_meanwhile: bool = True) -> Iterator[Context]:
    """Notes and details on standard error, and on a terminal a bar for work that takes a while.

    Where it cannot get in the way of results, the bar does not wait for a report of progress.
    """
    told = Context(note=note) if quiet else Context(note=note, detail=tell)
    if not sys.stderr.isatty():
        yield told
        return
    from knnpraat.cli.progress import Bar

    with closing(Bar(title)) as bar:
        if not prints_meanwhile:
            bar.appear_when_due()
        aside = bar.aside()
        yield Context(note=aside(told.note), detail=aside(told.detail), progress=bar.report)
