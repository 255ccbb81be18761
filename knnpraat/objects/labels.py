"""Lists of texts: Categories and Strings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from knnpraat.arrays import Bools, Ints
from knnpraat.objects.base import PraatObject, own_texts
from knnpraat.objects.identity import own_ids, row_ids_field

# The answer for a row that cannot be classified, and how Praat writes an empty cell.
NO_LABEL = "?"
_ABSENT = frozenset({"", NO_LABEL})


@dataclass(eq=False)
class Categories(PraatObject):
    """A label for each row. Labels are opaque text; only an empty one and `?` mean "none"."""

    labels: list[str]
    column: str | None = None  # the heading that they had in the user's table
    row_ids: Ints = row_ids_field()  # of the rows that they label, where those are known
    # Answers were worked out for those rows, and may be set beside no others.
    are_answers: bool = field(default=False, kw_only=True, compare=False, repr=False)

    def __post_init__(self) -> None:
        self.labels = own_texts(self.labels)
        self.row_ids = own_ids(self.row_ids, len(self))

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: Ints) -> Categories:
        row_ids = self.row_ids[rows] if len(self.row_ids) == len(self) else self.row_ids[:0]
        return replace(self, labels=pick(self.labels, rows), row_ids=row_ids)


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
