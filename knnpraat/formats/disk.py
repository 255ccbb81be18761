"""Bytes from files, text from bytes, and files that are written whole or not at all."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from knnpraat.errors import KnnPraatError

SIZE_LIMIT = 2_000_000_000
STANDARD_INPUT = "-"


def source_name(path: Path) -> str:
    """What messages call the file."""
    return "standard input" if str(path) == STANDARD_INPUT else str(path)


def require_within_limit(size: int, source: object) -> None:
    if size > SIZE_LIMIT:
        raise KnnPraatError(
            f"{source} holds more than the limit of {SIZE_LIMIT / 1e9:g} GB, unpacked. "
            "Split it, or keep only the rows and columns that you need."
        )


def read_bytes(path: Path) -> bytes:
    """The content of a file, or of standard input for `-`."""
    try:
        if path.is_dir():
            raise KnnPraatError(f"{path} is a folder. Name a file in it.")
        if str(path) == STANDARD_INPUT:
            data = sys.stdin.buffer.read(SIZE_LIMIT + 1)
        else:
            require_within_limit(path.stat().st_size, path)
            with path.open("rb") as file:
                data = file.read() if path.is_file() else file.read(SIZE_LIMIT + 1)
    except FileNotFoundError:
        raise KnnPraatError(f"There is no file {path}. Check its name and its folder.") from None
    except OSError as error:
        raise KnnPraatError(f"Cannot read {path}: {error.strerror or error}.") from error
    require_within_limit(len(data), source_name(path))
    return data


def decode(data: bytes, source: object) -> str:
    """The text in UTF-8, UTF-16 or Windows-1252, without its byte-order mark."""
    from charset_normalizer import from_bytes

    # Phonetic signs and tables of numbers look like noise to the library, so it may not judge
    # by that: the first of these encodings that fits is taken.
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        threshold=float("inf"),
        preemptive_behaviour=False,
        steps=1,
        chunk_size=1,
    ).best()
    if match is None:
        raise KnnPraatError(f"{source} is not text that knnpraat can read. Save it as UTF-8.")
    return str(match)


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """A place to write a draft, which takes the file's place if all goes well."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".knnpraat-{os.urandom(6).hex()}{target.suffix}"
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise KnnPraatError(f"Cannot write {path}, which is read-only or no ordinary file.")
        draft.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        draft.replace(target)
    except OSError as error:
        cause = "no such folder" if isinstance(error, FileNotFoundError) else error.strerror
        raise KnnPraatError(f"Cannot write {path}: {cause or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()
