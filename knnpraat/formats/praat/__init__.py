"""Praat's object files: long text, short text and binary.

`layouts` says which values each type has. The readers and writers spell those values.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from knnpraat.errors import KnnPraatError
from knnpraat.formats.disk import decode, read_bytes, reading, written_whole
from knnpraat.formats.praat.binary import SIGNATURE, BinaryReader, BinaryWriter
from knnpraat.formats.praat.layouts import read_objects, write_objects
from knnpraat.formats.praat.reader import Reader, UnsupportedTypeError
from knnpraat.formats.praat.text_reader import TextReader
from knnpraat.formats.praat.text_writer import TextWriter
from knnpraat.objects import PraatObject
from knnpraat.wording import praat_name

__all__ = ["UnsupportedTypeError", "is_praat_file", "read_praat", "write_binary", "write_text"]

_HEAD_BYTES = 200
_TEXT_SIGNATURE = re.compile(rb'\W*(File type *= *)?"?ooTextFile')
# Praat knows these types of file by their first bytes, as they do not name a class.
_OTHER_TYPES = {
    "Sound": re.compile(
        rb"RIFF....WAVE|FORM....AIF[FC]|fLaC[\0\x80]|\.snd\0|NIST_1A\n|OggS\0|ID3[\2-\4]\0"
        rb"|\xff[\xfb\xfa\xf3\xf2]",
        re.DOTALL,
    ),
    "TextGrid": re.compile(rb'\W*"\0?P\0?r\0?a\0?a\0?t\0? \0?c\0?h\0?r\0?o\0?n'),
}


def is_praat_file(path: Path) -> bool:
    """Return whether a file begins as Praat's files do, even if knnpraat lacks its type."""
    with reading(path) as file:
        head = file.read(_HEAD_BYTES)
    return bool(
        head.startswith(SIGNATURE)
        or _TEXT_SIGNATURE.match(head.replace(b"\0", b""))  # so that UTF-16 matches too
        or any(signature.match(head) for signature in _OTHER_TYPES.values())
    )


def read_praat(path: Path) -> list[tuple[str, PraatObject]]:
    """Read the objects in a file, under the names that Praat would give them."""
    return [(praat_name(name), item) for name, item in read_objects(_reader(path))]


def _reader(path: Path) -> Reader:
    data = read_bytes(path)
    for kind, signature in _OTHER_TYPES.items():
        if signature.match(data, endpos=_HEAD_BYTES):
            raise UnsupportedTypeError(path, [kind])
    if data.startswith(SIGNATURE):
        return BinaryReader(path, data)
    return TextReader(path, decode(data, path))


def write_text(path: Path, objects: Sequence[tuple[str, PraatObject]], long: bool = True) -> None:
    """Write a text file in UTF-8, which Praat tries first. Several objects make a Collection."""
    with _draft_of(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        write_objects(TextWriter(file, long), objects)


def write_binary(path: Path, objects: Sequence[tuple[str, PraatObject]]) -> None:
    with _draft_of(path) as draft, draft.open("wb") as file:
        write_objects(BinaryWriter(file), objects)


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    try:
        with written_whole(path) as draft:
            yield draft
    except UnicodeEncodeError as error:
        raise KnnPraatError(
            f"Cannot write {path}: a text holds {error.object[error.start]!a}, which is not a "
            "character. Change that text."
        ) from error
