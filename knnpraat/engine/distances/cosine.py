"""One less the cosine of the angle between two rows: their directions count, not their lengths."""

from __future__ import annotations

from copy import copy

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.engine.dataset import Dataset
from knnpraat.engine.distances.fitted import FittedDistance, last_or_one, squares_among
from knnpraat.engine.distances.scales import Scale, Scaler

# Directions that are nearer than this differ by rounding alone.
_RESOLUTION = 1e-14


class Cosine(FittedDistance):
    """It is half the squared chord between two directions, which keeps the digits of small angles.

    A row of zeros has no direction, and is at distance 1 from every row that has one.
    """

    takes_nominal = False
    manhattan = False

    def __init__(self, data: Dataset, scale: Scale) -> None:
        self._scale = scale
        self._origins, self._factors = Scaler.fit(data.features, scale)

    def weighted(self, weights: Floats) -> Cosine:
        other = copy(self)
        other._factors = self._factors * (np.abs(weights) / (np.abs(weights).max() or 1))
        return other

    def between(self, queries: Floats, points: Floats, shortlist: Ints) -> Floats:
        chords = self(points.take(shortlist.ravel(), axis=0)).reshape(*shortlist.shape, -1)
        chords -= self(queries)[:, None]
        squares = np.einsum("ijk,ijk->ij", chords, chords)
        return np.where(squares > _RESOLUTION**2, squares / 2, 0)

    def geometry(self, points: Floats, shortlist: Ints, distances: Floats) -> tuple[Floats, Floats]:
        directions = self(points.take(shortlist.ravel(), axis=0)).reshape(*shortlist.shape, -1)
        units = last_or_one(distances)
        among = squares_among(directions - directions[:, :1]) / (2 * units[:, :, None])
        return among, distances / units

    def for_folds(self, data: Dataset, folds: Ints) -> Cosine | None:
        return self if self._scale is Scale.NONE else None

    def embedding(self, points: Floats) -> Cosine:
        return self

    def __call__(self, points: Floats) -> Floats:
        """The rows at length 1, with one more axis on which only rows of zeros lie."""
        directions = np.empty((len(points), points.shape[1] + 1))
        directions[:, :-1], directions[:, -1] = points, 0
        if self._origins.any() or (self._factors != 1).any():
            directions[:, :-1] -= self._origins
            directions[:, :-1] *= self._factors
        with np.errstate(over="ignore"):
            lengths = np.sqrt(np.einsum("ij,ij->i", directions, directions))
        if (extreme := ~((lengths > 1e-140) & (lengths < np.inf))).any():
            rows = directions[extreme]
            rows[:, -1] = ~rows.any(axis=1)
            rows /= np.abs(rows).max(axis=1, keepdims=True)  # so that squares keep their digits
            directions[extreme], lengths[extreme] = rows, np.linalg.norm(rows, axis=1)
        directions *= 1 / lengths[:, None]
        return directions

    def floors(self, lengths: Floats, coordinates: Floats) -> Floats:
        return np.asarray(np.maximum(lengths - 2 * _RESOLUTION, 0) ** 2 / 2)
