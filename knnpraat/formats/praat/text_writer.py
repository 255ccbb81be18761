"""Writing Praat's text: the long form labels and indents each value, and the short one does not."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from knnpraat.arrays import Floats
from knnpraat.formats.praat.codec import heading_and_fields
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
from knnpraat.formats.praat.layouts import COLLECTION
from knnpraat.objects import PraatObject, TableOfReal
from knnpraat.wording import UNDEFINED


class TextWriter(NamedTuple):
    """Produces a file's text in pieces of whole lines, with Praat's own spacing."""

    long: bool
    indent: str = ""

    def pieces(self, objects: Sequence[tuple[str, PraatObject]]) -> Iterator[str]:
        if len(objects) == 1:
            heading, fields, record = heading_and_fields(objects[0][1])
            yield _header(heading)
            yield from self._record(fields, record)
            return
        yield _header(COLLECTION) + self._value("size", len(objects)) + self._title("item []: ")
        inner = self._deeper()._deeper()
        for number, (name, item) in enumerate(objects, start=1):
            heading, fields, record = heading_and_fields(item)
            yield self._deeper()._title(f"item [{number}]:")
            yield inner._value("class", _quoted(heading)) + inner._value("name", _quoted(name))
            yield from inner._record(fields, record)

    def _record(self, fields: Sequence[Field], record: Record) -> Iterator[str]:
        for field in fields:
            yield from self._field(field, record[field.name])

    def _field(self, field: Field, value: Any) -> Iterator[str]:
        name = field.name
        match field:
            case Count():
                yield self._value(name, value)
            case Numbers(sizes=[]):
                yield self._value(name, _number(value))
            case Numbers(sizes=[_]):
                yield self._array_title(name, len(value))
                yield self._deeper()._elements(name, map(_number, value.tolist()))
            case Numbers():
                yield from self._grid(name, value)
            case LabelledGrid():
                yield from self._labelled_grid(value)
            case Texts():
                yield self._texts(name, field.member, value)
            case Labels():
                yield self._structures(name, "string", value)
            case Rows():
                yield from self._rows(name, value)
            case Part():
                flag = "<exists>" if value else "<absent>"
                yield f"{self.indent}{name}? {flag} \n" if self.long else f"{flag}\n"
                yield from self._record(field.fields, value) if value else ()

    def _grid(self, name: str, values: Floats) -> Iterator[str]:
        yield self._title(f"{name} [] []: ")
        rows, cells = self._deeper(), self._deeper()._deeper()
        for number, row in enumerate(values, start=1):
            label = f"{name} [{number}]"
            yield rows._title(f"{label}:") + cells._elements(label, map(_number, row.tolist()))

    def _labelled_grid(self, table: TableOfReal) -> Iterator[str]:
        """Write a TableOfReal. Only its counts differ between the long and the short form."""
        yield self._value("numberOfColumns", len(table.column_labels))
        yield "columnLabels []: \n" + "".join(f"{_quoted(it)}\t" for it in table.column_labels)
        yield "\n" + self._value("numberOfRows", len(table.row_labels))
        for number, (label, row) in enumerate(zip(table.row_labels, table.values, strict=True), 1):
            yield (
                "\t".join([f"row [{number}]: {_quoted(label)}", *map(_number, row.tolist())]) + "\n"
            )

    def _rows(self, name: str, rows: list[list[str]]) -> Iterator[str]:
        yield self._value(f"{name}: size", len(rows))
        inner = self._deeper()
        for number, row in enumerate(rows, start=1):
            yield self._title(f"{name} [{number}]:") + inner._value("numberOfColumns", len(row))
            yield inner._texts("cells", "string", row)

    def _texts(self, name: str, member: str, texts: list[str]) -> str:
        title, inner = self._array_title(name, len(texts)), self._deeper()
        if member:
            return title + inner._structures(name, member, texts)
        return title + inner._elements(name, map(_quoted, texts))

    def _elements(self, name: str, values: Iterable[str]) -> str:
        if not self.long:
            return "".join([f"{value}\n" for value in values])
        start = self.indent + name
        return "".join([f"{start} [{number}] = {it} \n" for number, it in enumerate(values, 1)])

    def _structures(self, name: str, member: str, texts: list[str]) -> str:
        inner = self._deeper()
        return "".join(
            self._title(f"{name} [{number}]:") + inner._value(member, _quoted(text))
            for number, text in enumerate(texts, start=1)
        )

    def _value(self, label: str, value: object) -> str:
        return f"{self.indent}{label} = {value} \n" if self.long else f"{value}\n"

    def _array_title(self, name: str, size: int) -> str:
        return self._title(f"{name} []: {'' if size else '(empty)'}")

    def _title(self, text: str) -> str:
        return f"{self.indent}{text}\n" if self.long else ""

    def _deeper(self) -> TextWriter:
        return TextWriter(self.long, self.indent + "    ")


def _header(heading: str) -> str:
    return f'File type = "ooTextFile"\nObject class = "{heading}"\n\n'


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _number(number: float) -> str:
    """Spell a number so that it reads back exactly, three times as fast as `number_text`."""
    return repr(number).removesuffix(".0") if math.isfinite(number) else UNDEFINED
