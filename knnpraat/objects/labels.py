"""Lists of texts: Categories and Strings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from knnpraat.arrays import Bools, Ints
from knnpraat.objects.base import PraatObject, own_texts

# The answer for a row that cannot be classified, and how Praat writes an empty cell.
NO_LABEL = "?"
_ABSENT = frozenset({"", NO_LABEL})


@dataclass(eq=False)
class Categories(PraatObject):
    """A label for each row. Labels are opaque text; only an empty one and `?` mean "none"."""

    labels: list[str]
    column: str | None = None  # the heading that they had in the user's table

    def __post_init__(self) -> None:
        self.labels = own_texts(self.labels)

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: Ints) -> Categories:
        return Categories(pick(self.labels, rows), self.column)


@dataclass(eq=False)
class Strings(PraatObject):
    strings: list[str]

    def __post_init__(self) -> None:
        self.strings = own_texts(self.strings)


def pick(texts: Sequence[str], rows: Ints) -> list[str]:
    return list(map(texts.__getitem__, rows.tolist()))


def present(texts: Sequence[str]) -> Bools:
    """Which of the texts are labels rather than gaps."""
    return ~np.fromiter(map(_ABSENT.__contains__, texts), bool, len(texts))


def encode(texts: Sequence[str]) -> tuple[list[str], Ints]:
    """The distinct texts in code-point order, and each text's place among them."""
    distinct = sorted(set(texts))
    places = {text: place for place, text in enumerate(distinct)}
    return distinct, np.fromiter(map(places.__getitem__, texts), np.int64, len(texts))
