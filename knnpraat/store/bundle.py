"""A workspace file of just some objects: the one format that keeps everything."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from knnpraat.objects import PraatObject
from knnpraat.store.file import WorkspaceFile
from knnpraat.store.records import Catalogue, Change


def write_bundle(path: Path, objects: Sequence[tuple[str, PraatObject]]) -> None:
    """Write named objects to a path where there is no file yet, or an empty one."""
    written: dict[int, tuple[str, PraatObject | None]] = dict(enumerate(objects, start=1))
    change = Change(Catalogue([], []), [], written, [], list(written), len(written) + 1)
    WorkspaceFile(path).commit(change)


def read_bundle(path: Path) -> list[tuple[str, PraatObject]]:
    file = WorkspaceFile(path)
    return [(listing.name, file.load(listing)) for listing in file.catalogue().listings]
