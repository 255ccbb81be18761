"""Text, tables and progress on the terminal. Users' text is never read as markup or control."""

from __future__ import annotations

import json
import math
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, TextIO

from knnpraat.commands.context import Context
from knnpraat.commands.results import Grid

_SECONDS_BEFORE_A_BAR = 1.0
# Laying out more than this with rich takes longer than anyone wants to wait.
_MOST_RICH_CELLS = 600

_DIRECTION_MARKS = (*range(0x202A, 0x202F), *range(0x2066, 0x206A))
_IN_CELLS = {
    code: repr(chr(code))[1:-1] for code in (*range(0x20), *range(0x7F, 0xA0), *_DIRECTION_MARKS)
}
_IN_TEXT = {code: shown for code, shown in _IN_CELLS.items() if chr(code) not in "\n\t"}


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
        print(item.translate(_IN_TEXT), file=stream)
        return
    if item.title:
        _write(item.title, stream)
    rows = [[cell.translate(_IN_CELLS) for cell in row] for row in (item.headings, *item.rows)]
    columns = list(zip(*rows, strict=True))
    flush_right = [all(map(_is_number, column[1:])) for column in columns]
    if stream.isatty() and len(rows) * len(columns) <= _MOST_RICH_CELLS:
        _write_rich(rows, flush_right, stream)
    else:
        padded = map(_padded, columns, flush_right)
        stream.writelines("  ".join(row).rstrip() + "\n" for row in zip(*padded, strict=True))


def _is_number(cell: str) -> bool:
    return not cell.strip("0123456789.+-e% ?")


def _padded(cells: Sequence[str], flush_right: bool) -> list[str]:
    if all(map(str.isascii, cells)):
        widths = list(map(len, cells))
    else:
        from rich.cells import cell_len

        widths = list(map(cell_len, cells))
    widest = max(widths)
    gaps = (" " * (widest - width) for width in widths)
    pairs = zip(gaps, cells, strict=True)
    return [gap + cell if flush_right else cell + gap for gap, cell in pairs]


def _write_rich(rows: list[list[str]], flush_right: list[bool], stream: TextIO) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading, right in zip(rows[0], flush_right, strict=True):
        table.add_column(Text(heading), justify="right" if right else "left")
    for row in rows[1:]:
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
            task = bar.add_task(escape(self._title), total=1, completed=fraction)
            self._stack.enter_context(bar)
            self._update = lambda done: bar.update(task, completed=done)
