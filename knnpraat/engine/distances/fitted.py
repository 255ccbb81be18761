"""What the search needs of a distance."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import ClassVar, Protocol

from knnpraat.arrays import Floats, Ints
from knnpraat.engine.dataset import Dataset
from knnpraat.engine.distances.scales import Scale


class Embedding(Protocol):
    """Plain coordinates, in which a finder can shortlist neighbours quickly."""

    manhattan: bool  # lengths there are Manhattan's, and otherwise Euclid's

    def __call__(self, points: Floats) -> Floats:
        """The coordinates (rows, axes) of prepared rows."""

    def floors(self, lengths: Floats, coordinates: Floats) -> Floats:
        """For each query, the least distance of a point that lies at least this length away."""


class FittedDistance(ABC):
    """A metric with all that it has learned from the training rows, such as their scale."""

    uses_labels: ClassVar[bool] = False
    takes_weights: ClassVar[bool] = True
    takes_nominal: ClassVar[bool] = True

    @abstractmethod
    def __init__(self, data: Dataset, scale: Scale) -> None: ...

    @abstractmethod
    def between(self, queries: Floats, points: Floats, shortlist: Ints) -> Floats:
        """The exact distances (queries, width) from each query to the points on its shortlist."""

    @abstractmethod
    def weighted(self, weights: Floats) -> FittedDistance:
        """With a further factor for each feature."""

    def prepare(self, rows: Floats) -> Floats:
        """Rows of features in the form that `between` and the embedding take."""
        return rows

    def embedding(self, points: Floats) -> Embedding | None:
        """Without one the search measures every pair, which is slow but as right."""
        return None

    def for_folds(self, data: Dataset, folds: Ints) -> FittedDistance | None:
        """One distance that stands for those fitted without each fold in turn, if there is one."""
        return None

    def without(self, folds: Ints) -> tuple[FittedDistance, Floats | float]:
        """After `for_folds`: as fitted without one fold, or without each query's own.

        With it comes the least ratio of a distance there to the distance here.
        """
        return self, 1.0
