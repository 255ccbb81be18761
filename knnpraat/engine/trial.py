"""A question for the neighbours."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.engine.space import Space

# Class numbers, or for regression the values.
Targets: TypeAlias = np.ndarray[Any, Any]


class Trial(NamedTuple):
    points: Floats
    targets: Targets
    space: Space
    # Without queries, each point in turn is left out and asks.
    queries: Floats | None = None
    # In validation: which rows of the instance base ask.
    held_out: Ints | None = None

    @property
    def size(self) -> int:
        """The number of answers."""
        return len(self.points if self.queries is None else self.queries)

    @property
    def voters(self) -> int:
        return len(self.points) - (self.queries is None)
