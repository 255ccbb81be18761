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


class Numbers(NamedTuple):
    """One number, a vector or a matrix. `sizes` has an entry for each dimension."""

    name: str
    sizes: tuple[str, ...] = ()


class LabelledGrid(NamedTuple):
    """Numbers with row and column labels. Text and binary files give these in different orders."""

    name: str


class Texts(NamedTuple):
    name: str
    size: str
    member: str = ""  # set if a long text file wraps each text in a structure with this member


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


Field: TypeAlias = Count | Numbers | LabelledGrid | Texts | Labels | Rows | Part
