"""The kinds of bookkeeping, and what the rules for them share."""

from __future__ import annotations

from enum import StrEnum
from typing import TypeVar

import numpy as np

from knnpraat.arrays import Floats

Key = TypeVar("Key")

FEWEST_CODES = 4  # fewer values are a property, such as the sex
MANY_CODES = 8  # fewer may well be a rating or a count
GLANCE = 1000  # rows, which are enough to clear most measurements
SAMPLE = 20_000  # rows, for a closer look
WITNESSES = 16  # other columns, or classes, that a column is compared with
MOSTLY = 0.85  # of the steps from row to row


class Bookkeeping(StrEnum):
    COUNTER = "a counter"
    TIME = "time stamps"
    CODE = "codes, as for speakers or items"


def known_values(values: Floats) -> Floats:
    return values[~np.isnan(values)]


def thins_out(stretches: list[Floats]) -> bool:
    """Tell whether ascending values lie further apart at the ends of their stretches than inside.

    No single step counts for much, as a recording has pauses, and a list of codes may end in 999.
    """
    outer, inner = [], []
    for steps in (np.diff(it) for it in stretches if len(it) > 3 and it[-1] > it[0]):
        end = max(1, round(len(steps) ** 0.5 / 2))
        usual = steps[end:-end].mean() or steps.mean()
        steps = np.minimum(steps / usual, 8 if len(steps) > 30 else 4)
        outer += [steps[:end], steps[-end:]]
        inner.append(steps[end:-end])
    if not outer:
        return False
    ends, middles = np.concatenate(outer), np.concatenate(inner)
    return bool(ends.mean() > middles.mean() * (1.25 + 1.6 / len(ends) ** 0.5))
