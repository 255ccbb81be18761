"""What a PatternList keeps of each normalization that it went through."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from knnpraat.arrays import Ints
from knnpraat.objects.base import PraatObject, own_texts


@dataclass(eq=False)
class Tally(PraatObject):
    """How often each speaker had each value of one column, such as each vowel."""

    column: str
    cells: list[str]  # the different values
    counts: Ints  # (pairs, 3): a place among the speakers, a place in `cells`, and a count

    def __post_init__(self) -> None:
        self.cells = own_texts(self.cells)
        self.counts = np.array(self.counts, dtype=np.int64)


@dataclass(eq=False)
class NormalizationStep(PraatObject):
    """A method and its columns, as they were then: taking rows or features changes nothing here."""

    method: str
    columns: list[str]  # features; or, for tracks, the measures that they are made from
    # If it works per speaker: the tokens that each speaker's statistics came from.
    speakers: list[str] = field(default_factory=list)
    token_counts: list[int] = field(default_factory=list)
    tallies: list[Tally] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.method = str(self.method)
        self.columns, self.speakers = own_texts(self.columns), own_texts(self.speakers)
        self.token_counts = list(self.token_counts)
        self.tallies = [tally.copy() for tally in self.tallies]
