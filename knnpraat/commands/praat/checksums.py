"""The command with which a history's script makes sure that its files have not changed."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from knnpraat.commands.declaration import command
from knnpraat.errors import KnnPraatError
from knnpraat.formats.checksums import checksum
from knnpraat.wording import counted

REQUIRE_CHECKSUMS = "Require checksums"


@command(REQUIRE_CHECKSUMS, extension=True)
def require_checksums(*, files: Sequence[Path], checksums: Sequence[str]) -> None:
    """Stop unless each file has its SHA-256 checksum."""
    if len(files) != len(checksums):
        raise KnnPraatError(
            f"Each file needs one checksum, but there are {counted(len(files), 'file')} "
            f"and {counted(len(checksums), 'checksum')}."
        )
    for file, expected in zip(files, checksums, strict=True):
        if (found := checksum(file)) is None:
            raise KnnPraatError(
                f"There is no file {file}. If it has moved, change its path in this line "
                "and in the one that reads it."
            )
        if found != expected.lower():
            raise KnnPraatError(
                f"{file} has changed since this history was made, so the results may differ. "
                f'To accept the new file, delete this line, or give it the checksum "{found}".'
            )
