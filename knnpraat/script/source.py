"""From a script's file to its lines: comments go, continuations and included files come in."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from knnpraat.errors import KnnPraatError
from knnpraat.formats.disk import STANDARD_INPUT, decode, read_bytes

_MOST_INCLUDES = 1000
_LONGEST_QUOTATION = 200
_KEYWORD = re.compile(r"([a-z_]+)(?:[ \t]|$|(?=[(;])|(?<=^form)(?=:))")


class Line(NamedTuple):
    file: Path
    number: int
    text: str


class ScriptError(KnnPraatError):
    """An error that knows the line at which it arose."""

    def __init__(self, line: Line, cause: object) -> None:
        text = line.text.rstrip()
        shown = text if len(text) <= _LONGEST_QUOTATION else text[:_LONGEST_QUOTATION] + " ..."
        super().__init__(f"{line.file}, line {line.number}: {cause}\n    {shown}")


def keyword_of(text: str) -> tuple[str, str]:
    """The lower-case word that a line starts with, if any, and all that follows its one space."""
    found = _KEYWORD.match(text)
    return (found[1], text[found.end() :]) if found else ("", text)


def located(name: str, folder: Path) -> Path:
    """The file that a script in this folder means."""
    if "\0" in name:
        raise KnnPraatError("A file name cannot hold a null character.")
    path = Path.home() / name[2:] if name.startswith("~/") else folder / name
    return path.absolute() if str(path) == STANDARD_INPUT else path


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path).replace("\r\n", "\n").replace("\r", "\n")


def lines_of(text: str, file: Path) -> list[Line]:
    """As in Praat, every `include` is relative to the main script's folder."""
    lines: list[Line] = []
    reading = [(file.resolve(), _own_lines(text, file))]
    includes = 0
    while reading:
        line = next(reading[-1][1], None)
        if line is None:
            reading.pop()
        elif not line.text.startswith("include "):
            lines.append(line)
        else:
            includes += 1
            try:
                path = located(line.text.removeprefix("include ").strip(), file.parent)
                _require_finite(path, [opened for opened, _ in reading], includes)
                reading.append((path.resolve(), _own_lines(read_text(path), path)))
            except KnnPraatError as error:
                raise ScriptError(line, error) from error
    return lines


def _require_finite(path: Path, being_read: list[Path], includes: int) -> None:
    if path.resolve() in being_read:
        raise KnnPraatError(f"{path} includes itself, so it would never end.")
    if includes > _MOST_INCLUDES:
        raise KnnPraatError(f"A script can include at most {_MOST_INCLUDES} files.")


def _own_lines(text: str, file: Path) -> Iterator[Line]:
    starts: list[tuple[int, list[str]]] = []
    for number, indented in enumerate(text.split("\n"), 1):
        piece = indented.lstrip()
        if piece.startswith(("...", "…")) and starts:
            starts[-1][1].append(piece[1:] if piece[0] == "…" else piece[3:])
        else:
            starts.append((number, [piece]))
    lines = (Line(file, number, "".join(pieces)) for number, pieces in starts)
    return (line for line in lines if line.text.strip() and line.text[0] not in "#;!")
