"""The checksums by which a history knows the files that it read."""

from __future__ import annotations

import os
from pathlib import Path


def checksum(path: Path) -> str | None:
    """The SHA-256 of a file, or of the names and contents of a folder's files. None for a pipe.

    A folder inside a zip file has that of the zip file.
    """
    import hashlib

    if path.is_dir():
        files = sorted(it.name for it in path.iterdir() if it.is_file() and it.name[0] != ".")
        listing = "".join(f"{checksum(path / name)}  {name}\n" for name in files)
        return hashlib.sha256(os.fsencode(listing)).hexdigest()
    file = next(filter(os.path.isfile, [path, *path.parents]), None)
    if file is None:
        return None
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def time_of_change(path: Path) -> int | None:
    """It differs before and after a command that writes the file."""
    try:
        return path.stat().st_mtime_ns
    except (OSError, ValueError):
        return None
