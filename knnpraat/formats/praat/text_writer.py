"""Writing Praat's text: the long form labels and indents each value, and the short one does not."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple, TextIO

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.objects import Table, TableOfReal
from knnpraat.wording import UNDEFINED


class TextWriter(NamedTuple):
    """Writes a file value by value, with Praat's own spacing."""

    file: TextIO
    long: bool = True
    indent: str = ""

    def header(self, heading: str) -> None:
        self.file.write(f'File type = "ooTextFile"\nObject class = "{heading}"\n\n')

    def members(self, count: int) -> None:
        """Start a list of objects, as a Collection has."""
        self.integer("size", count)
        self.section("item []: ")

    def member(self, number: int, heading: str, name: str) -> TextWriter:
        """Start one of those objects, and return the writer for its values."""
        inner = self._deeper().section(f"item [{number}]:")
        inner.text("class", heading)
        inner.text("name", name)
        return inner

    def section(self, title: str) -> TextWriter:
        """Write a title, and return the writer for the values below it."""
        if self.long:
            self.file.write(f"{self.indent}{title}\n")
        return self._deeper()

    def value(self, name: str, spelled: str) -> None:
        self.file.write(f"{self.indent}{name} = {spelled} \n" if self.long else f"{spelled}\n")

    def integer(self, name: str, value: int) -> None:
        self.value(name, str(value))

    def text(self, name: str, text: str) -> None:
        self.value(name, _quoted(text))

    def exists(self, name: str, exists: bool) -> None:
        flag = "<exists>" if exists else "<absent>"
        self.file.write(f"{self.indent}{name}? {flag} \n" if self.long else f"{flag}\n")

    def numbers(self, name: str, values: Floats | float) -> None:
        """Write one number, a vector or a matrix."""
        if not isinstance(values, np.ndarray):
            self.value(name, _number(values))
        elif values.ndim == 1:
            self._array(name, len(values))._elements(name, map(_number, values.tolist()))
        else:
            rows = self.section(f"{name} [] []: ")
            for number, row in enumerate(values, start=1):
                label = f"{name} [{number}]"
                rows.section(f"{label}:")._elements(label, map(_number, row.tolist()))

    def texts(self, name: str, texts: list[str]) -> None:
        self._array(name, len(texts))._elements(name, map(_quoted, texts))

    def labels(self, name: str, labels: list[str], member: str = "string") -> None:
        """Write each text as a structure that has only this member."""
        inner = self._deeper()
        for number, label in enumerate(labels, start=1):
            if self.long:
                self.file.write(f"{self.indent}{name} [{number}]:\n")
            inner.text(member, label)

    def labelled_grid(self, table: TableOfReal) -> None:
        """Write a TableOfReal. Only its counts differ between the long and the short form."""
        self.integer("numberOfColumns", len(table.column_labels))
        headings = "".join(f"{_quoted(it)}\t" for it in table.column_labels)
        self.file.write(f"columnLabels []: \n{headings}\n")
        self.integer("numberOfRows", len(table.row_labels))
        for number, (label, row) in enumerate(zip(table.row_labels, table.values, strict=True), 1):
            cells = [f"row [{number}]: {_quoted(label)}", *map(_number, row.tolist())]
            self.file.write("\t".join(cells) + "\n")

    def table(self, table: Table) -> None:
        width = len(table.columns)
        self.integer("numberOfColumns", width)
        self._array("columnHeaders", width).labels("columnHeaders", table.columns, "label")
        self.integer("rows: size", len(table))
        for number, row in enumerate(table.rows, start=1):
            inner = self.section(f"rows [{number}]:")
            inner.integer("numberOfColumns", width)
            inner._array("cells", width).labels("cells", row)

    def _array(self, name: str, size: int) -> TextWriter:
        return self.section(f"{name} []: {'' if size else '(empty)'}")

    def _elements(self, name: str, values: Iterable[str]) -> None:
        if self.long:
            start = self.indent + name
            lines = [f"{start} [{number}] = {it} \n" for number, it in enumerate(values, 1)]
        else:
            lines = [f"{value}\n" for value in values]
        self.file.write("".join(lines))

    def _deeper(self) -> TextWriter:
        return TextWriter(self.file, self.long, self.indent + "    ")


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _number(number: float) -> str:
    """Spell a number so that it reads back exactly, three times as fast as `number_text`."""
    return repr(number).removesuffix(".0") if math.isfinite(number) else UNDEFINED
