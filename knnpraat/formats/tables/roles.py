"""What a column is for, where the user does not say: judged by its name and its cells."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable
from enum import StrEnum

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.objects import NO_LABEL

# In fewer rows than this, a measurement may count up, or follow the labels, by chance.
ENOUGH_ROWS = 10
_SPEAKER = re.compile(
    r"(speaker|spk|talker|subject|subj|participant)[ _.-]*(id|number|code|name)?", re.IGNORECASE
)
_ID_OR_TIME = re.compile(r"(.*_)?id|start|beg|end|time|t", re.IGNORECASE)


class LeftOut(StrEnum):
    """Why a column is no feature."""

    TEXT = "text"
    SPEAKER = "named as a speaker"
    ID_OR_TIME = "named as an id or a time"
    ROW_NUMBERS = "row numbers"
    ROW_NAMES = "row names"
    LABEL = "the label in another form"
    CONDITION = "used to choose rows"
    UNASKED = "not asked for"
    IGNORED = "ignored"
    EMPTY = "empty"


def names_speakers(heading: str) -> bool:
    return _SPEAKER.fullmatch(heading) is not None


def names_id_or_time(heading: str) -> bool:
    return _ID_OR_TIME.fullmatch(heading) is not None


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
