"""The text files that a script writes. A write that fails leaves the file as it was."""

from __future__ import annotations

import codecs
import os
from contextlib import suppress
from pathlib import Path

from knnpraat.formats.disk import decode, read_bytes, written_whole
from knnpraat.script.state import State

_UTF_16 = {codecs.BOM_UTF16_BE: "utf-16-be", codecs.BOM_UTF16_LE: "utf-16-le"}


def write_file(state: State, name: str, text: str, append: bool = False) -> None:
    path, session = state.path(name), state.session
    resolved = session.writable(path)
    if path.is_char_device() or path.is_fifo():  # such as /dev/stdout
        path.write_bytes(_encoded(text))
        return
    if append and path.is_file():
        _append(path, text, session.utf_8_sizes)
    else:
        _replace(path, text)
    session.written.add(resolved)


def _encoded(text: str, encoding: str = "utf-8") -> bytes:
    return text.encode(encoding, errors="replace")


def _replace(path: Path, text: str) -> None:
    with written_whole(path) as draft:
        draft.write_bytes(_encoded(text))


def _append(path: Path, text: str, utf_8_sizes: dict[Path, int]) -> None:
    """Append in the file's own encoding. Praat writes UTF-16 once a text holds a phonetic sign.

    `utf_8_sizes` has the files that were UTF-8 at that size, so that a loop reads each just once.
    """
    with path.open("rb") as file:
        encoding, size = _UTF_16.get(file.read(2), "utf-8"), file.seek(0, os.SEEK_END)
    is_utf_8 = utf_8_sizes.get(path) == size
    if encoding == "utf-8" and not is_utf_8 and not text.isascii():
        old = read_bytes(path)
        if not (is_utf_8 := old.decode(errors="ignore").encode() == old):
            encoding = "cp1252"
            if _encoded(text, encoding).decode(encoding) != text:
                return _replace(path, decode(old, path) + text)
    try:
        with path.open("ab") as file:
            added = file.write(_encoded(text, encoding))
    except OSError as error:
        with suppress(OSError):
            os.truncate(path, size)
        raise OSError(error.errno, error.strerror, str(path)) from error
    if is_utf_8:
        utf_8_sizes[path] = size + added
    return None
