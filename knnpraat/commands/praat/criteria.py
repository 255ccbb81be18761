"""The tests by which Praat's Extract commands choose rows."""

from __future__ import annotations

import operator
import re
from collections.abc import Sequence
from enum import StrEnum

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.commands.praat.regex import compiled


class NumberCriterion(StrEnum):
    EQUAL = "equal to"
    UNEQUAL = "not equal to"
    LESS = "less than"
    AT_MOST = "less than or equal to"
    GREATER = "greater than"
    AT_LEAST = "greater than or equal to"


class TextCriterion(StrEnum):
    """A word is a run of letters, digits and underscores; ink is a run of anything but space."""

    EQUAL = "is equal to"
    NOT_EQUAL = "is not equal to"
    CONTAINS = "contains"
    NOT_CONTAINS = "does not contain"
    START = "starts with"
    NOT_START = "does not start with"
    END = "ends with"
    NOT_END = "does not end with"
    WORD = "contains a word equal to"
    NOT_WORD = "does not contain a word equal to"
    WORD_START = "contains a word starting with"
    NOT_WORD_START = "does not contain a word starting with"
    WORD_END = "contains a word ending with"
    NOT_WORD_END = "does not contain a word ending with"
    INK = "contains ink equal to"
    NOT_INK = "does not contain ink equal to"
    INK_START = "contains ink starting with"
    NOT_INK_START = "does not contain ink starting with"
    INK_END = "contains ink ending with"
    NOT_INK_END = "does not contain ink ending with"
    REGEX = "matches (regex)"


_COMPARISONS = {
    NumberCriterion.EQUAL: operator.eq,
    NumberCriterion.UNEQUAL: operator.ne,
    NumberCriterion.LESS: operator.lt,
    NumberCriterion.AT_MOST: operator.le,
    NumberCriterion.GREATER: operator.gt,
    NumberCriterion.AT_LEAST: operator.ge,
}

# By the name of the criterion; its NOT_ twin has the same pattern.
_PATTERNS = {
    "EQUAL": r"\A{}\Z",
    "CONTAINS": "{}",
    "START": r"\A{}",
    "END": r"{}\Z",
    "WORD": r"(?<!\w){}(?!\w)",
    "WORD_START": r"(?<!\w){}",
    "WORD_END": r"{}(?!\w)",
    "INK": r"(?<!\S){}(?!\S)",
    "INK_START": r"(?<!\S){}",
    "INK_END": r"{}(?!\S)",
}


def matching_numbers(numbers: Floats, criterion: NumberCriterion, number: float) -> Ints:
    return np.flatnonzero(_COMPARISONS[criterion](numbers, number))


def matching_texts(texts: Sequence[str], criterion: TextCriterion, text: str) -> Ints:
    pattern, wanted = _pattern(criterion, text), not criterion.name.startswith("NOT_")
    return np.flatnonzero([bool(pattern.search(it)) == wanted for it in texts])


def _pattern(criterion: TextCriterion, text: str) -> re.Pattern[str]:
    if criterion is TextCriterion.REGEX:
        return compiled(text)
    test = criterion.name.removeprefix("NOT_")
    # Praat finds the empty text in everything, even as a word.
    return re.compile(_PATTERNS[test].format(re.escape(text)) if text or test == "EQUAL" else "")
