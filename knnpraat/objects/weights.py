"""FeatureWeights: how much each feature counts in a distance."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from knnpraat.arrays import LARGEST_MAGNITUDE, Floats
from knnpraat.errors import KnnPraatError
from knnpraat.objects.base import PraatObject, own_numbers, own_texts, require_length


@dataclass(eq=False)
class FeatureWeights(PraatObject):
    """A factor for each feature's difference. As the distance squares it, its sign is idle."""

    weights: Floats
    columns: list[str] | None = None

    def __post_init__(self) -> None:
        self.weights = own_numbers(self.weights, 1, "FeatureWeights")
        if len(self) == 0:
            raise KnnPraatError("A FeatureWeights needs at least one weight.")
        unusable = np.flatnonzero(~(np.abs(self.weights) <= LARGEST_MAGNITUDE))
        if len(unusable):
            raise KnnPraatError(
                f"Weight {unusable[0] + 1} is {self.weights[unusable[0]]:g}; "
                f"a weight must be a number of at most {LARGEST_MAGNITUDE:g}."
            )
        if self.columns is not None:
            self.columns = own_texts(self.columns)
            require_length(self.columns, len(self), "column name", "weight")

    def __len__(self) -> int:
        return len(self.weights)
