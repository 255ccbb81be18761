"""Praat's TextGrids: tiers of labelled intervals or points.

Every mark is kept as the file has it, also one that Praat would drop or move: an interval of no
length, two points at one time, and intervals that overlap or are out of order.
"""

from __future__ import annotations

import math
from pathlib import Path
from typing import NamedTuple

from knnpraat.errors import KnnPraatError
from knnpraat.formats.disk import decode, read_bytes, written_whole
from knnpraat.formats.praat.binary import SIGNATURE, BinaryReader
from knnpraat.formats.praat.reader import Reader
from knnpraat.formats.praat.text_reader import TextReader
from knnpraat.formats.praat.text_writer import TextWriter
from knnpraat.wording import number_text

_INTERVAL_TIER, _POINT_TIER = "IntervalTier", "TextTier"


class Mark(NamedTuple):
    """An interval or a point with its text. A point starts and ends at the same time."""

    start: float
    end: float
    text: str


class Tier(NamedTuple):
    name: str
    start: float
    end: float
    marks: list[Mark]
    has_points: bool = False


class TextGrid(NamedTuple):
    start: float
    end: float
    tiers: list[Tier]


def read_textgrid(path: Path) -> TextGrid:
    """Read a TextGrid in Praat's long text, short text or binary form."""
    reader = _reader(path)
    if (kind := reader.class_name()) != "TextGrid":
        raise reader.expected("a TextGrid", f'"{kind[:40]}"')
    start, end = _time(reader), _time(reader)
    count = reader.count("the number of tiers") if reader.exists("the tiers") else 0
    tiers = [_read_tier(reader) for _ in range(count)]
    reader.end()
    return TextGrid(start, end, tiers)


def _reader(path: Path) -> Reader:
    data = read_bytes(path)
    if data.startswith(SIGNATURE):
        return BinaryReader(path, data)
    text = decode(data, path)
    if "\0" in text:
        raise KnnPraatError(
            f"{path} is damaged, or is in UTF-16 without a byte-order mark. Save it as UTF-8."
        )
    if text.startswith('"Praat chronological'):
        raise KnnPraatError(f'{path} is chronological. In Praat, use "Save as text file" on it.')
    return TextReader(path, text)


def _read_tier(reader: Reader) -> Tier:
    if (kind := reader.class_name()) not in (_INTERVAL_TIER, _POINT_TIER):
        raise reader.expected(f"an {_INTERVAL_TIER} or a {_POINT_TIER}", f'"{kind[:40]}"')
    (name,) = reader.texts(1, "the name of a tier")
    tier = Tier(name, _time(reader), _time(reader), [], has_points=kind == _POINT_TIER)
    for _ in range(reader.count(f'the size of tier "{name}"')):
        start = _time(reader)
        end = start if tier.has_points else _time(reader)
        if end < start:
            raise KnnPraatError(
                f'{reader.path}, {reader.place}: an interval of tier "{name}" ends at {end:g} s, '
                f"before its start at {start:g} s."
            )
        tier.marks.append(Mark(start, end, *reader.texts(1, "a label")))
    return tier


def _time(reader: Reader) -> float:
    time = reader.number("a time")
    if math.isnan(time):
        raise reader.expected("a time", "an undefined number")
    return time + 0.0  # some programs write -0


def write_textgrid(path: Path, grid: TextGrid) -> None:
    """Write a TextGrid in UTF-8, laid out as Praat's own long text files are."""
    with written_whole(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = TextWriter(file)
        writer.header("TextGrid")
        _write_times(writer, grid)
        writer.exists("tiers", True)
        writer.members(len(grid.tiers))
        for number, tier in enumerate(grid.tiers, start=1):
            kind = _POINT_TIER if tier.has_points else _INTERVAL_TIER
            _write_tier(writer.member(number, kind, tier.name), tier)


def _write_tier(writer: TextWriter, tier: Tier) -> None:
    marks = "points" if tier.has_points else "intervals"
    _write_times(writer, tier)
    writer.integer(f"{marks}: size", len(tier.marks))
    for number, mark in enumerate(tier.marks, start=1):
        inner = writer.section(f"{marks} [{number}]:")
        if tier.has_points:
            inner.value("number", number_text(mark.start))
            inner.text("mark", mark.text)
        else:
            _write_times(inner, mark)
            inner.text("text", mark.text)


def _write_times(writer: TextWriter, span: TextGrid | Tier | Mark) -> None:
    writer.value("xmin", number_text(span.start))
    writer.value("xmax", number_text(span.end))
