"""The labels as the rules see them, and the columns that give them away."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from knnpraat.arrays import Ints
from knnpraat.objects import NO_LABEL
from knnpraat.objects.numbers import are_numbers, numbers_in
from knnpraat.roles.codes import ENOUGH_ROWS, count_values, decides, text_codes

_FEWEST_MEASURED_VALUES = 8
_SLICES = 3
_SLIPS = 0.02


def are_measurements(labels: Iterable[str]) -> bool:
    """Tell whether labels are such as ages or heights, rather than names or numbered classes."""
    distinct = list(set(labels) - {"", NO_LABEL})
    if not are_numbers(distinct):
        return False
    numbers = numbers_in(distinct)
    return bool((numbers % 1).any() or np.ptp(numbers) >= len(numbers))


def class_codes(labels: Sequence[str]) -> Ints:
    """Return each row's class, or -1. Measured labels are cut into low, middle and high."""
    codes = text_codes(labels)
    if count_values(codes) < _FEWEST_MEASURED_VALUES or not are_measurements(labels):
        return codes
    numbers = numbers_in(sorted(set(labels) - {"", NO_LABEL}))
    slices = np.argsort(np.argsort(numbers)) * _SLICES // len(numbers)
    return np.where(codes < 0, -1, slices[codes])


def gives_label_away(codes: Ints, classes: Ints) -> bool:
    """Tell whether a column's values recur, and each with one class, too often for chance."""
    known = (codes >= 0) & (classes >= 0)
    codes, classes = codes[known], classes[known]
    if len(codes) < ENOUGH_ROWS or not decides(codes, classes, _SLIPS):
        return False
    repeats = len(codes) - count_values(codes)
    chance_of_another_class = 1 - np.bincount(classes).max() / len(classes)
    return bool(4 * repeats >= len(codes) and repeats * chance_of_another_class >= 4)


def is_label_in_another_form(codes: Ints, labels: Ints) -> bool:
    """Tell whether a column's values and the labels match one to one. A gap counts as a value."""
    codes, labels = codes[labels >= 0] + 1, labels[labels >= 0]
    return count_values(labels) > 1 and decides(codes, labels) and decides(labels, codes)
