"""What a column is for, where the user does not say: judged by its name and its cells."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Sequence
from enum import StrEnum

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.objects import NO_LABEL
from knnpraat.objects.numbers import numbers_in

# In fewer rows than this, a measurement may count up, or follow the labels, by chance.
ENOUGH_ROWS = 10
_SPEAKER = re.compile(
    r"(speaker|spk|talker|subject|subj|participant)[ _.-]*(id|number|code|name)?", re.IGNORECASE
)
_ID_OR_TIME = re.compile(r"(.*_)?id|start|beg|end|time|t", re.IGNORECASE)
_FAVE_CODE = re.compile(r"plt_.*|nFormants")
_ANSWER = re.compile(r"answer(_\d+)?")
_SHARE = re.compile(r"(share|filled)(_.*)?")


class LeftOut(StrEnum):
    """Why a column is no feature."""

    TEXT = "text"
    SPEAKER = "named as a speaker"
    ID_OR_TIME = "named as an id or a time"
    ROW_NUMBERS = "row numbers"
    ROW_NAMES = "row names"
    LABEL = "the label in another form"
    FAVE_CODE = "FAVE's own codes"
    ANSWERS = "a classifier's answers"
    CONDITION = "used to choose rows"
    UNASKED = "not asked for"
    IGNORED = "ignored"
    EMPTY = "empty"


def names_speakers(heading: str) -> bool:
    return _SPEAKER.fullmatch(heading) is not None


def names_id_or_time(heading: str) -> bool:
    return _ID_OR_TIME.fullmatch(heading) is not None


class Headings:
    """What the other headings of a table tell about one of them."""

    def __init__(self, names: Sequence[str]) -> None:
        from_fave = any(map(_FAVE_CODE.fullmatch, names))
        self._was_classified = any(map(_ANSWER.fullmatch, names))
        # FAVE calls the speaker `name`.
        self._name_is_speaker = from_fave and not any(map(names_speakers, names))

    def is_speaker(self, name: str) -> bool:
        return names_speakers(name) or (self._name_is_speaker and name == "name")

    def is_fave_code(self, name: str) -> bool:
        """Most are the vowel's class in another form."""
        return _FAVE_CODE.fullmatch(name) is not None

    def is_answer(self, name: str) -> bool:
        """One of the columns that `classify` adds, which have seen the labels."""
        return self._was_classified and bool(_ANSWER.fullmatch(name) or _SHARE.fullmatch(name))


def are_measurements(heading: str, labels: Iterable[str]) -> bool:
    """Such as ages or heights, rather than names or numbers that count the speakers."""
    if names_speakers(heading) or names_id_or_time(heading):
        return False
    numbers = numbers_in(list(set(labels) - {"", NO_LABEL}))
    if np.isnan(numbers).any():
        return False
    return bool((numbers % 1).any() or np.ptp(numbers) >= len(numbers)) if len(numbers) else False


def numbers_rows(values: Floats) -> bool:
    """Whether they are a run of whole numbers, each once, in any order."""
    if len(values) < ENOUGH_ROWS or np.ptp(values) != len(values) - 1:
        return False
    return bool(values[0] % 1 == 0 and (np.diff(np.sort(values)) == 1).all())


def classes_recoded(cells: Iterable[Hashable], labels: Iterable[str]) -> int:
    """The number of classes if cells and labels match one to one, and otherwise 0."""
    label_of: dict[Hashable, str] = {}
    cell_of: dict[str, Hashable] = {}
    for cell, label in zip(cells, labels, strict=True):
        if label in ("", NO_LABEL):
            continue
        cell = cell if cell == cell else ""  # NaN differs from itself
        if label_of.setdefault(cell, label) != label or cell_of.setdefault(label, cell) != cell:
            return 0
    return len(cell_of)
