"""What the search needs of a distance."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import ClassVar, Protocol

import numpy as np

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

    @classmethod
    def after(cls, earlier: FittedDistance | None, data: Dataset, scale: Scale) -> FittedDistance:
        """Fit it, perhaps building on another distance that was fitted on the same rows."""
        return cls(data, scale)

    @abstractmethod
    def between(self, queries: Floats, points: Floats, shortlist: Ints) -> Floats:
        """The exact distances (queries, width) from each query to the points on its shortlist."""

    @abstractmethod
    def weighted(self, weights: Floats) -> FittedDistance:
        """With a further factor for each feature."""

    def geometry(self, points: Floats, shortlist: Ints, distances: Floats) -> tuple[Floats, Floats]:
        """Return the squared lengths that kriging works with, the last distance being the unit.

        They are those (queries, k, k) among the points on each shortlist, and those (queries, k)
        from the query. A Manhattan or cosine distance is itself a squared length in some space.
        """
        among = [self.between(points[column], points, shortlist) for column in shortlist.T]
        units = last_or_one(distances)
        return np.stack(among, axis=1) / units[:, :, None], distances / units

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


def last_or_one(distances: Floats) -> Floats:
    """Return each query's last distance as a column, or 1 where all its neighbours lie at 0."""
    return np.where(distances[:, -1:] > 0, distances[:, -1:], 1)


def squares_among(offsets: Floats) -> Floats:
    """Return the squared lengths (queries, k, k) between offsets (queries, k, axes).

    The offsets must be from a point among them, or the subtraction would lose the digits.
    """
    squares: Floats = offsets @ offsets.transpose(0, 2, 1)
    own = np.einsum("ijj->ij", squares).copy()
    squares *= -2
    squares += own[:, :, None]
    squares += own[:, None, :]
    return np.maximum(squares, 0, out=squares)
