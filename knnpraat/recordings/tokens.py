"""The tokens of a recording, with the texts that surround each in its TextGrid."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from knnpraat.formats.praat.textgrid import Mark, Tier
from knnpraat.formats.recordings import Pair
from knnpraat.formats.tables.sheet import distinct
from knnpraat.names import composed
from knnpraat.objects.identity import fingerprint
from knnpraat.recordings.sounds import SoundFormat
from knnpraat.recordings.tiers import NamedTier

# What aligners and corpora write for a pause, or for noise in place of speech.
SILENCE_MARKS = frozenset(
    {"sil", "sp", "spn", "pau", "epi", "h#", "#", "_", "<sil>", "<p:>", "<p>", "<eps>"}
    | {"{sl}", "[sil]", "<silence>", "[silence]", "<pause>", "<noise>", "[noise]"}
    | {"<usb>", "<nib>", "<unk>", "<spoken_noise>", "<vocnoise>", "<laugh>", "[laughter]"}
    | {"{ns}", "{br}", "{cg}", "{lg}", "{ls}"}
)
# Intervals that are no further apart than this many seconds are neighbours.
_TOUCHING = 1e-3
# Round times often fall just between two samples, where the least error would tip the rounding.
_OFF_THE_HALF = 0.01


class Recording(NamedTuple):
    files: Pair
    format: SoundFormat
    digest: str  # of its samples


class Token(NamedTuple):
    recording: Recording
    start: float
    end: float
    label: str = ""
    previous: str = ""
    next: str = ""
    tier: str = ""  # the kind of its tier, such as phones
    speaker: str = ""  # as the name of its tier has it
    texts: tuple[tuple[str, str], ...] = ()  # the kind of each other tier, and its text here
    point: float | None = None  # the time of the point that it is a window around

    @property
    def times(self) -> tuple[float, float]:
        """Where its mark starts and ends in the TextGrid. For a point, both are its time."""
        return (self.start, self.end) if self.point is None else (self.point, self.point)

    @property
    def fingerprint(self) -> str:
        """What it is known by, whatever its file is called and however it is measured."""
        times = (self.start, self.end) if self.point is None else (self.point,)
        # In whole samples, as programs that save a TextGrid again round its times.
        samples = [round(time * self.recording.format.rate + _OFF_THE_HALF) for time in times]
        return fingerprint(f"{self.recording.digest} {samples} {self.speaker}")


def tier_tokens(
    recording: Recording, own: NamedTier, tiers: list[NamedTier], window: float
) -> Iterator[Token]:
    """Yield a token for each labelled mark of a tier, in the order of time.

    Of the other tiers, those of the same speaker and those of no speaker give their texts.
    """
    others = [it for it in tiers if it is not own and it.speaker in ("", own.speaker)]
    kinds = distinct(it.kind or f"tier {it.number}" for it in others)
    timelines = [_Timeline(it.tier) for it in others]
    marks, has_points = _in_order(own.tier), own.tier.has_points
    reach = window / 2 if has_points else 0

    def neighbour(mark: Mark, at: int) -> str:
        if not 0 <= at < len(marks):
            return ""
        gap = max(marks[at].start - mark.end, mark.start - marks[at].end)
        return marks[at].text if has_points or gap <= _TOUCHING else ""

    for at, mark in enumerate(marks):
        if mark.text:
            start, end = mark.start - reach, mark.end + reach
            yield Token(
                recording,
                start,
                end,
                mark.text,
                neighbour(mark, at - 1),
                neighbour(mark, at + 1),
                own.kind,
                own.speaker,
                tuple(zip(kinds, (it.text_for(start, end) for it in timelines), strict=True)),
                mark.start if has_points else None,
            )


def _in_order(tier: Tier) -> list[Mark]:
    """Sort the marks by time, and strip the spaces around their texts, which nobody can see."""
    marks = (mark._replace(text=composed(mark.text).strip()) for mark in tier.marks)
    return sorted(marks, key=lambda mark: (mark.start, mark.end))


class _Timeline:
    """A tier in which texts are looked up by time."""

    def __init__(self, tier: Tier) -> None:
        self._has_points = tier.has_points
        self._marks = [mark for mark in _in_order(tier) if mark.text]
        self._starts = [mark.start for mark in self._marks]

    def text_for(self, start: float, end: float) -> str:
        """Return the text at a token's middle; of points, that of the nearest inside the token."""
        middle = (start + end) / 2
        if self._has_points:
            inside = self._marks[bisect_left(self._starts, start) : bisect_right(self._starts, end)]
            return min(inside, key=lambda it: abs(it.start - middle)).text if inside else ""
        at = bisect_right(self._starts, middle) - 1
        return self._marks[at].text if at >= 0 and middle <= self._marks[at].end else ""
