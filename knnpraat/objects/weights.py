"""FeatureWeights: how much each feature counts in a distance."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from knnpraat.arrays import LARGEST_MAGNITUDE, Floats, Ints
from knnpraat.errors import KnnPraatError
from knnpraat.objects.base import PraatObject, own_numbers, own_texts, require_length
from knnpraat.objects.identity import row_ids_field


@dataclass(eq=False)
class FeatureWeights(PraatObject):
    """A factor for each feature's difference. Only its size matters, as distances square it."""

    weights: Floats
    columns: list[str] | None = None
    # If they were found from labels: how, and on which rows. Validation there finds them anew.
    found_by: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)
    found_on: Ints = row_ids_field()

    def __post_init__(self) -> None:
        self.weights = own_numbers(self.weights, 1, "FeatureWeights")
        self.found_by, self.found_on = dict(self.found_by), np.array(self.found_on, np.int64)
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
