"""Praat's binary form: big-endian numbers, and texts with their length in front."""

from __future__ import annotations

import math
import struct
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.errors import KnnPraatError
from knnpraat.formats.praat.reader import Reader
from knnpraat.objects import Table, TableOfReal
from knnpraat.wording import counted

SIGNATURE = b"ooBinaryFile"
_INTEGER = struct.Struct(">i")
# In the place of a text's length, this says that the real length follows, and then UTF-16.
_WIDE = 0xFFFF
_LONGEST_TEXT = _WIDE - 1
_LABEL_CLASS = b"\x0cSimpleString"


class BinaryReader(Reader):
    def __init__(self, path: Path, data: bytes) -> None:
        super().__init__(path)
        self._data = data
        self._position = len(SIGNATURE)

    @property
    def place(self) -> str:
        return f"byte {self._position}"

    @property
    def remaining(self) -> int:
        return len(self._data) - self._position

    def _take(self, size: int, what: str) -> bytes:
        start, end = self._position, self._position + size
        if end > len(self._data):
            raise self.expected(what, "the end of the file")
        self._position = end
        return self._data[start:end]

    def class_name(self) -> str:
        what = "the name of a type"
        return self._take(self._take(1, what)[0], what).decode("latin-1")

    def integer(self, what: str) -> int:
        return int.from_bytes(self._take(_INTEGER.size, what), signed=True)

    def exists(self, what: str) -> bool:
        (flag,) = self._take(1, what)
        if flag > 1:
            raise self.expected(f"0 or 1 for {what}", str(flag))
        return bool(flag)

    def numbers(self, shape: Sequence[int], what: str) -> Floats:
        count, size = math.prod(shape), 4 if self.single_precision and len(shape) == 2 else 8
        self.require_room(count, "number", what, size)
        stored = np.frombuffer(self._data, f">f{size}", count, self._position).reshape(shape)
        self._position += stored.nbytes
        return np.where(np.isfinite(stored), stored, np.nan).astype(np.float64, copy=False)

    def texts(self, count: int, what: str) -> list[str]:
        self.require_room(count, "text", what, 2)
        return [self._text(what) for _ in range(count)]

    def _text(self, what: str) -> str:
        length = int.from_bytes(self._take(2, what))
        if length != _WIDE:
            return self._take(length, what).decode("latin-1")
        length = int.from_bytes(self._take(2, what))
        # The length counts characters, of which those beyond U+FFFF take four bytes, not two.
        ahead = self._data[self._position : self._position + 4 * length]
        text = ahead.decode("utf-16-be", "replace")[:length]
        encoded = text.encode("utf-16-be")
        if self._take(max(len(encoded), 2 * length), what) != encoded:
            raise self.expected(f"UTF-16 text for {what}", "other bytes")
        return text

    def labels(self, count: int, what: str) -> list[str]:
        self.require_room(count, "text", what, len(_LABEL_CLASS))
        return [self._label(what) for _ in range(count)]

    def _label(self, what: str) -> str:
        if self._take(len(_LABEL_CLASS), what) != _LABEL_CLASS:
            raise self.expected("a label", "other bytes")
        self._text(what)  # Each label has an object name, which nothing uses.
        return self._text(what)

    def labelled_grid(self) -> tuple[Floats, list[str], list[str]]:
        rows, columns = self.count("the number of rows"), self.count("the number of columns")
        labels = self.texts(rows, "the row labels"), self.texts(columns, "the column labels")
        return self.numbers([rows, columns], "the table"), *labels

    def end(self) -> None:
        if self.remaining:
            raise self.expected("the end of the file", counted(self.remaining, "more byte"))


class BinaryWriter(NamedTuple):
    """Writes a file value by value. It takes their names as `TextWriter` does, but omits them."""

    file: BinaryIO

    def header(self, heading: str) -> None:
        self.file.write(SIGNATURE + _class_name(heading))

    def members(self, count: int) -> None:
        self.integer("size", count)

    def member(self, number: int, heading: str, name: str) -> BinaryWriter:
        self.file.write(_class_name(heading) + _text(name))
        return self

    def integer(self, name: str, value: int) -> None:
        self.file.write(_INTEGER.pack(value))

    def exists(self, name: str, exists: bool) -> None:
        self.file.write(bytes([exists]))

    def numbers(self, name: str, values: Floats | float) -> None:
        """Praat writes "undefined" as infinity."""
        self.file.write(np.where(np.isfinite(values), values, np.inf).astype(">f8").tobytes())

    def texts(self, name: str, texts: list[str]) -> None:
        self.file.write(_texts(texts))

    def labels(self, name: str, labels: list[str]) -> None:
        nameless = _LABEL_CLASS + _text("")
        self.file.writelines(nameless + _text(label) for label in labels)

    def labelled_grid(self, table: TableOfReal) -> None:
        self.file.writelines(map(_INTEGER.pack, table.values.shape))
        self.file.write(_texts(table.row_labels) + _texts(table.column_labels))
        self.numbers("data", table.values)

    def table(self, table: Table) -> None:
        width = _INTEGER.pack(len(table.columns))
        self.file.write(width + _texts(table.columns) + _INTEGER.pack(len(table)))
        self.file.writelines(width + _texts(row) for row in table.rows)


def _class_name(name: str) -> bytes:
    return bytes([len(name)]) + name.encode("ascii")


def _texts(texts: Iterable[str]) -> bytes:
    return b"".join(map(_text, texts))


@lru_cache(maxsize=1024)
def _text(text: str) -> bytes:
    if len(text) > _LONGEST_TEXT:
        raise KnnPraatError(
            f'The text that begins "{text[:20]}" has {len(text)} characters, and Praat\'s binary '
            f"files hold at most {_LONGEST_TEXT}. Save it as a text file."
        )
    if text.isascii():
        return len(text).to_bytes(2) + text.encode("ascii")
    return _WIDE.to_bytes(2) + len(text).to_bytes(2) + text.encode("utf-16-be")
