"""Keeping a file from before a run out of its way, without ever losing one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path


@contextmanager
def set_aside(
    files: Iterable[Path], copies: Sequence[Path], note: Callable[[str], None]
) -> Iterator[list[Path]]:
    """Gives those of the files that were there. Meanwhile none is, so whatever appears is new.

    One that the run replaces is kept under another name, unless it is the same as the new one,
    as one that was kept before, or as one of the copies.
    """
    with ExitStack() as stack:
        present = []
        for file in filter(Path.is_file, files):
            real = file.resolve()
            *kept, spare = _spare_names(real)
            stack.callback(_settle, real, real.rename(spare), [real, *kept, *copies], note)
            present.append(file)
        yield present


def _spare_names(file: Path) -> Iterator[Path]:
    """Those in use, and then a free one. None fits a script's `*.tsv`."""
    for number in count(1):
        yield (name := file.with_name(f"{file.name}.earlier-{number}"))
        if not name.exists():
            return


def _settle(file: Path, earlier: Path, others: list[Path], note: Callable[[str], None]) -> None:
    if not file.exists():
        earlier.rename(file)
    elif earlier.read_bytes() in map(Path.read_bytes, filter(Path.is_file, others)):
        earlier.unlink()
    else:
        note(f"{file.name} has changed. What it held before is in {earlier}.")
