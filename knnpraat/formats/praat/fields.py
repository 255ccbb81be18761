"""The kinds of field that Praat's objects consist of. A codec knows how to spell each kind.

`name` is the field's label in a long text file, and its key in a record.
A size is the name of an earlier `Count`.
"""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias

Record: TypeAlias = dict[str, Any]


class Count(NamedTuple):
    name: str
    least: int = 0


class Number(NamedTuple):
    name: str


class Vector(NamedTuple):
    name: str
    size: str


class Grid(NamedTuple):
    """Rows of numbers."""

    name: str
    rows: str
    columns: str


class LabelledGrid(NamedTuple):
    """Row labels, column labels and numbers, with their counts. Text and binary differ in order."""

    name: str


class Texts(NamedTuple):
    name: str
    size: str
    member: str = ""  # where each text is the one member of a structure


class Labels(NamedTuple):
    """Texts that are objects in their own right, so that binary gives each a class and a name."""

    name: str
    size: str


class Rows(NamedTuple):
    """The rows of a Table, with their count. Each repeats the number of columns."""

    name: str
    columns: str


class Part(NamedTuple):
    """An object within an object. Its value is a record of its own, or None where it is absent."""

    name: str
    fields: tuple[Field, ...]


Field: TypeAlias = Count | Number | Vector | Grid | LabelledGrid | Texts | Labels | Rows | Part
