"""FeatureWeights: how much each feature counts in a distance."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from knnpraat.arrays import LARGEST_MAGNITUDE, Array, Floats, Ints
from knnpraat.errors import KnnPraatError
from knnpraat.objects.base import own_numbers, own_texts, require_length
from knnpraat.objects.identity import row_ids_field
from knnpraat.objects.tabular import Tabular
from knnpraat.wording import counted


@dataclass(eq=False)
class FeatureWeights(Tabular):
    """A factor for each feature's difference. Only its size matters, as distances square it."""

    weights: Floats
    columns: list[str] | None = None
    # If they were found from labels: how, and on which rows. Validation there finds them anew.
    found_by: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)
    found_on: Ints = row_ids_field()

    if TYPE_CHECKING:  # it takes more than it keeps

        def __init__(
            self,
            weights: Iterable[Any],
            columns: Iterable[str] | None = None,
            *rest: Any,
            **more: Any,
        ): ...

    def __post_init__(self) -> None:
        if hasattr(self.weights, "keys"):  # a dictionary or a pandas Series, by feature
            by_name: dict[Any, float] = dict(self.weights)
            if self.columns is None and all(isinstance(name, str) for name in by_name):
                self.columns, self.weights = list(by_name), np.array(list(by_name.values()))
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

    @property
    def summary(self) -> str:
        return counted(len(self), "weight")

    def _headings(self) -> list[str]:
        return ["weight"]

    def _row_names(self) -> list[str] | None:
        return self.columns

    def _cells(self, rows: slice) -> Array:
        return self.weights[rows]

    def _column(self, name: str) -> Any:
        """The weight of the feature of that name."""
        return dict(zip(self.columns or (), self.weights.tolist(), strict=False))[name]
