"""What a PatternList keeps of the tracks that its tokens were made from."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.objects.base import PraatObject, own_numbers, own_texts
from knnpraat.wording import number_text


@dataclass(eq=False)
class Tracks(PraatObject):
    """How a table with a row per frame becomes one with a row per token."""

    token: list[str]  # the columns that tell a speaker's tokens apart
    time: str
    measures: list[str]  # the columns that change over time, such as F1
    dct: int  # how many coefficients stand for a track; 0 if points do
    points: list[float]  # in percent of the track

    def __post_init__(self) -> None:
        self.token, self.measures = own_texts(self.token), own_texts(self.measures)
        self.points = [float(point) for point in self.points]

    @property
    def features(self) -> dict[str, str]:
        """The name of each feature that is made, and the measure that it is made from."""
        endings = [*(f"dct{order}" for order in range(self.dct)), *map(number_text, self.points)]
        return {f"{measure}_{ending}": measure for measure in self.measures for ending in endings}


@dataclass(eq=False)
class Frames(PraatObject):
    """The frames of all tokens: token after token, each in the order of time."""

    lengths: Ints  # (tokens,): how many frames each has
    positions: Floats  # (frames,): from 0 at a token's first frame to 1 at its last
    values: Floats  # (frames, measures)

    def __post_init__(self) -> None:
        self.lengths = np.array(self.lengths, dtype=np.int64)
        self.positions = own_numbers(self.positions, 1, "track")
        self.values = own_numbers(self.values, 2, "track")

    @property
    def tokens(self) -> Ints:
        """The token of each frame."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    def take(self, tokens: Ints) -> Frames:
        lengths = self.lengths[tokens]
        shifts = np.cumsum(self.lengths)[tokens] - np.cumsum(lengths)
        frames = np.arange(lengths.sum()) + np.repeat(shifts, lengths)
        return Frames(lengths, self.positions[frames], self.values[frames])
