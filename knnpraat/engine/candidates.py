"""Three fast ways to shortlist the nearest points. None of them decides anything.

Each gives, for every query, a shortlist and a floor: no point off the list is nearer than that.
"""

from __future__ import annotations

from typing import Any, Protocol

import numpy as np

from knnpraat.arrays import Floats, Ints

# Below this many pairs of points a tree saves nothing, and importing SciPy takes time.
_FEW_PAIRS = 100_000
_STRIP = 16
# A product takes this many points at a time, so that its result stays near the cache.
_TILE = 24_000


class Finder(Protocol):
    # What a query costs, as numbers held in memory or their worth in time. It sizes the blocks.
    footprint: int

    def shortlist(self, queries: Floats, width: int, retry: bool) -> tuple[Ints, Floats]: ...


def best_finder(points: Floats, manhattan: bool, features: int, queries: int) -> Finder:
    """A tree's work grows about fourfold with each feature, and the others' with the points."""
    if len(points) * queries > _FEW_PAIRS and 4**features <= 2 * len(points):
        return Tree(points, manhattan, features)
    return Scan(points, manhattan) if manhattan else Product(points)


class Tree:
    """A k-d tree, for few features and many rows."""

    def __init__(self, points: Floats, manhattan: bool, features: int) -> None:
        from scipy.spatial import cKDTree

        self.footprint = min(4**features, len(points)) // 16
        self._tree = cKDTree(points, leafsize=40, balanced_tree=False)
        self._power = 1 if manhattan else 2
        # Queries in this order walk the same branches one after another.
        self.order: Ints = self._tree.indices

    def shortlist(self, queries: Floats, width: int, retry: bool) -> tuple[Ints, Floats]:
        distances, nearest = self._tree.query(queries, width, p=self._power)
        return nearest, distances[:, -1]


class Scan:
    """Every distance, for the Manhattan metric, which no product can give."""

    def __init__(self, points: Floats, manhattan: bool) -> None:
        self._points = points
        self._metric = "cityblock" if manhattan else "euclidean"
        self.footprint = len(points) * (1 + points.shape[1] // 64)

    def shortlist(self, queries: Floats, width: int, retry: bool) -> tuple[Ints, Floats]:
        from scipy.spatial.distance import cdist

        nearest, distances = _smallest(cdist(queries, self._points, self._metric), width)
        return nearest, distances[:, -1]


class Product:
    """One matrix product per block of queries, for many features.

    It computes (1 - g)(|q|² + |x|²) - 2 q·x. Rounding the coordinates to a unit roundoff u, and
    summing p + 1 products in any order, errs by less than 2(p + 4)u(|q|² + |x|²), as 2|q||x| is at
    most |q|² + |x|². With g twice that factor, the result is never above the squared distance.
    """

    def __init__(self, points: Floats) -> None:
        self._points = points
        # A power of two, so exact, that brings the points within float32's range.
        largest = max(points.max(), -points.min())
        self._unit = 2.0 ** -int(np.frexp(max(largest, 1e-150))[1])
        self._tables: dict[type, Any] = {}
        self._table(np.float32)
        self.footprint = max(min(len(points), _TILE) // 8, points.size // 15_000)

    def shortlist(self, queries: Floats, width: int, retry: bool) -> tuple[Ints, Floats]:
        # Where float32 could not tell the neighbours apart, float64 may.
        precision = np.float64 if retry else np.float32
        with np.errstate(over="ignore", invalid="ignore"):
            extended, norms = self._extended(queries, precision)
            extended[:, :-1] *= -2
            extended[:, -1] = 1
            nearest, bounds = _smallest_products(extended, self._table(precision), width)
            underflow = extended.shape[1] * 16 * float(np.finfo(precision).tiny)
            floors = np.sqrt(np.maximum(bounds[:, -1] + norms - underflow, 0)) / self._unit
        # A query so far out that products may have overflowed proves nothing.
        return nearest, np.where(norms < np.finfo(precision).max / 16, floors, 0)

    def _extended(self, points: Floats, precision: Any) -> tuple[Any, Floats]:
        """The points with a column to spare, and their squared norms less the error bound."""
        count, dimensions = points.shape
        extended = np.empty((count, dimensions + 1), dtype=precision)
        np.multiply(points, self._unit, out=extended[:, :-1], casting="same_kind")
        margin = 2 * (dimensions + 4) * float(np.finfo(precision).eps)
        norms = np.einsum("ij,ij->i", points, points) * self._unit * self._unit
        return extended, norms * (1 - margin)

    def _table(self, precision: type) -> Any:
        if precision not in self._tables:
            table, norms = self._extended(self._points, precision)
            table[:, -1] = norms
            self._tables[precision] = table
        return self._tables[precision]


def _smallest_products(queries: Any, table: Any, width: int) -> tuple[Ints, Any]:
    columns, scores = [], []
    for start in range(0, len(table), _TILE):
        tile = table[start : start + _TILE]
        its_columns, its_scores = _smallest(queries @ tile.T, min(width, len(tile)))
        columns.append(start + its_columns)
        scores.append(its_scores)
    return _smallest_among(np.hstack(columns), np.hstack(scores), width)


def _smallest(scores: Any, width: int) -> tuple[Ints, Any]:
    """The columns of each row's smallest scores, and those scores, with the largest one last."""
    rows, columns = scores.shape
    strips = columns // _STRIP
    if strips <= 2 * width:
        chosen = np.argpartition(scores, width - 1, axis=1)[:, :width]
        return chosen, _gather(scores, chosen)
    # They lie in the strips with the smallest minima, or in the columns that are left over.
    minima = scores[:, : strips * _STRIP].reshape(rows, _STRIP, strips).min(axis=1)
    best, _ = _smallest(minima, width)
    within = (best[:, :, None] + strips * np.arange(_STRIP)).reshape(rows, -1)
    pool = np.hstack([within, np.tile(np.arange(strips * _STRIP, columns), (rows, 1))])
    return _smallest_among(pool, _gather(scores, pool), width)


def _smallest_among(columns: Ints, scores: Any, width: int) -> tuple[Ints, Any]:
    chosen = np.argpartition(scores, width - 1, axis=1)[:, :width]
    return _gather(columns, chosen), _gather(scores, chosen)


def _gather(table: Any, columns: Ints) -> Any:
    """As `take_along_axis`, but several times as fast."""
    return table.take(columns + table.shape[1] * np.arange(len(table))[:, None])
