"""Keeping a file from before a run out of its way, without ever losing one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

from knnpraat.sqlite_files import opened_safely


@contextmanager
def set_aside(
    files: Iterable[Path], copies: Sequence[Path | bytes], note: Callable[[str], None]
) -> Iterator[list[Path]]:
    """Gives those of the files that were there. Meanwhile none is, so whatever appears is new.

    One that the run replaces is kept under another name, unless it is the same as the new one,
    as one that was kept before, or as one of the copies (files, or their contents).
    """
    with ExitStack() as stack:
        present = []
        for file in filter(Path.is_file, files):
            real = file.resolve()
            *kept, spare = _spare_names(real)
            stack.callback(_settle, real, spare, [real, *kept, *copies], note)
            real.rename(spare)
            present.append(file)
        yield present


def _spare_names(file: Path) -> Iterator[Path]:
    """Those in use, and then a free one. None fits a script's `*.tsv`."""
    for number in count(1):
        yield (name := file.with_name(f"{file.name}.earlier-{number}"))
        if not name.exists():
            return


def _settle(
    file: Path, earlier: Path, others: list[Path | bytes], note: Callable[[str], None]
) -> None:
    if not earlier.exists():  # stopped before it was set aside
        return
    if not file.exists():
        earlier.rename(file)
    elif _content(earlier) in map(_content, others):
        earlier.unlink()
    else:
        note(f"{file.name} has changed. What it held before is in {earlier}.")


def _content(copy: Path | bytes) -> bytes | None:
    if isinstance(copy, bytes):
        return copy
    if not copy.is_file():
        return None
    with opened_safely(copy) as file:
        return file.read()
