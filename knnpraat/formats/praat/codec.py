"""Going through an object's fields, which is the same for Praat's text and binary files."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

from knnpraat.arrays import Floats
from knnpraat.errors import KnnPraatError
from knnpraat.formats.praat.fields import (
    Count,
    Field,
    LabelledGrid,
    Labels,
    Numbers,
    Part,
    Record,
    Rows,
    Texts,
)
from knnpraat.formats.praat.layouts import COLLECTION, FORMER_NAMES, LAYOUTS
from knnpraat.objects import PraatObject, TableOfReal
from knnpraat.wording import counted, listed


class UnsupportedTypeError(KnnPraatError):
    """The file is one that Praat can read, but it holds objects of types that we lack."""

    def __init__(self, path: Path, types: Sequence[str], in_collection: bool = False) -> None:
        self.path, self.types = path, tuple(types)
        kinds = f"{'type' if len(types) == 1 else 'types'} {listed(types)}"
        remedy = (
            "Open it in Praat, and save only the objects of other types."
            if in_collection
            else "Open it in Praat, and save what you measure as a Table."
        )
        super().__init__(f"{path} holds Praat's {kinds}, which knnpraat lacks. {remedy}")


class Reader(ABC):
    """Reads the objects in a file. Every `what` names the thing expected, for an error."""

    def __init__(self, path: Path) -> None:
        self.path = path
        # Before their version 2, Praat's matrices had four bytes to a number.
        self.single_precision = False

    def objects(self) -> list[tuple[str, PraatObject]]:
        """Return the objects with their names. A lone object is named after the file."""
        heading = self.class_name()
        if heading == COLLECTION:
            found = [self._member() for _ in range(self.count("the number of objects"))]
        else:
            found = [(self.path.stem, self._object(heading, in_collection=False))]
        self.end()
        return found

    def _member(self) -> tuple[str, PraatObject]:
        heading = self.class_name()
        (name,) = self.texts(1, "the name of an object")
        return name, self._object(heading, in_collection=True)

    def _object(self, heading: str, in_collection: bool) -> PraatObject:
        kind, version = self._type_and_version(heading)
        if kind not in LAYOUTS:
            later = [self._type_and_version(it)[0] for it in self.later_classes()]
            lacking = [it for it in dict.fromkeys([kind, *later]) if it not in LAYOUTS]
            raise UnsupportedTypeError(
                self.path, lacking if in_collection else [kind], in_collection
            )
        layout = LAYOUTS[kind]
        if version > layout.version:
            raise self.expected(f"a {kind} of version {layout.version} or older", f'"{heading}"')
        self.single_precision = version < layout.version
        record = self._record(layout.fields)
        try:
            return layout.from_record(record)
        except KnnPraatError as error:
            raise KnnPraatError(
                f"{self.path}, in the {kind} up to {self.place}: {error}"
            ) from error

    def _type_and_version(self, heading: str) -> tuple[str, int]:
        kind, _, version = heading.partition(" ")
        if not kind.isidentifier() or version not in ("", *"0123456789"):
            raise self.expected("the name of a type", repr(heading[:40]))
        return FORMER_NAMES.get(kind, kind), int(version or 0)

    def _record(self, fields: Sequence[Field]) -> Record:
        record: Record = {}
        for field in fields:
            record[field.name] = self._value(field, record)
        return record

    def _value(self, field: Field, record: Record) -> object:
        what = f'"{field.name}"'
        match field:
            case Count(_, least):
                return self.count(what, least)
            case Numbers(_, sizes):
                return self.numbers([record[size] for size in sizes], what)
            case LabelledGrid():
                table = self.labelled_grid()
                record["numberOfColumns"] = len(table.column_labels)
                return table
            case Texts(_, size):
                return self.texts(record[size], what)
            case Labels(_, size):
                return self.labels(record[size], "the labels")
            case Rows(_, columns):
                return [self._row(record[columns]) for _ in range(self.count("the number of rows"))]
            case Part(_, fields):
                return self._record(fields) if self.exists(what) else None

    def _row(self, columns: int) -> list[str]:
        if (cells := self.count("the number of cells in a row")) != columns:
            raise self.expected(f"a row of {counted(columns, 'cell')}", f"one of {cells}")
        return self.texts(columns, "a row")

    def count(self, what: str, least: int = 0) -> int:
        if (count := self.integer(what)) < least:
            raise self.expected(f"at least {least} for {what}", str(count))
        return count

    def require_room(self, count: int, noun: str, what: str, least_size: int) -> None:
        """Refuse a count that the rest of the file cannot hold, before memory is taken for it."""
        if count * least_size > self.remaining:
            raise KnnPraatError(
                f"{self.path}, {self.place}: expected {counted(count, noun)} for {what}, which is "
                "more than the rest of the file can hold. It is cut short, or a count is wrong."
            )

    def expected(self, what: str, found: str) -> KnnPraatError:
        return KnnPraatError(
            f"{self.path}, {self.place}: expected {what}, but found {found}. "
            "Mend the file there, or get a whole copy of it."
        )

    def labels(self, count: int, what: str) -> list[str]:
        return self.texts(count, what)

    def later_classes(self) -> list[str]:
        """Return the classes of a Collection's remaining members, if they show without parsing."""
        return []

    @property
    @abstractmethod
    def place(self) -> str:
        """The line or byte that the reader has reached, for a message."""

    @property
    @abstractmethod
    def remaining(self) -> int: ...

    @abstractmethod
    def class_name(self) -> str: ...

    @abstractmethod
    def integer(self, what: str) -> int: ...

    @abstractmethod
    def exists(self, what: str) -> bool: ...

    @abstractmethod
    def numbers(self, shape: Sequence[int], what: str) -> Floats:
        """Read an array of this shape, with NaN for each number that is undefined."""

    @abstractmethod
    def texts(self, count: int, what: str) -> list[str]: ...

    @abstractmethod
    def labelled_grid(self) -> TableOfReal: ...

    @abstractmethod
    def end(self) -> None:
        """Refuse what is left over: a count that is too small would lose it unnoticed."""


def heading_and_fields(item: PraatObject) -> tuple[str, Sequence[Field], Record]:
    """Return an object's class name with its version, its fields, and their values."""
    layout = LAYOUTS[item.type_name]
    heading = f"{item.type_name} {layout.version}" if layout.version else item.type_name
    return heading, layout.fields, layout.to_record(item)
