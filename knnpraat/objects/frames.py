"""The frames that a PatternList keeps if its tokens were made from tracks."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.objects.base import PraatObject, own_numbers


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
