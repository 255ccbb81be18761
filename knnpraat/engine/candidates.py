"""Three fast ways to shortlist the nearest points. None of them decides anything.

Each gives, for every query, a shortlist and a floor: no point off the list is nearer than that.
"""

from __future__ import annotations

from typing import Any, Protocol

import numpy as np

from knnpraat.arrays import Floats, Ints

# Below this many pairs of points a tree saves nothing, and importing SciPy takes time.
_FEW_PAIRS = 100_000
_MOST_TREE_DIMENSIONS = 10
_STRIP = 16


class Finder(Protocol):
    # The numbers that it holds in memory for each query.
    footprint: int

    def shortlist(self, queries: Floats, width: int, retry: bool) -> tuple[Ints, Floats]: ...


def best_finder(points: Floats, manhattan: bool, queries: int) -> Finder:
    count, dimensions = points.shape
    if count * queries > _FEW_PAIRS and dimensions <= _MOST_TREE_DIMENSIONS:
        return Tree(points, manhattan)
    return Scan(points, manhattan) if manhattan else Product(points)


class Tree:
    """A k-d tree, for few features and many rows."""

    footprint = 0

    def __init__(self, points: Floats, manhattan: bool) -> None:
        from scipy.spatial import cKDTree

        self._tree = cKDTree(points, leafsize=32, balanced_tree=False)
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

        return _smallest(cdist(queries, self._points, self._metric), width)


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
        self.footprint = len(points) // 8 + points.shape[1]

    def shortlist(self, queries: Floats, width: int, retry: bool) -> tuple[Ints, Floats]:
        # Where float32 could not tell the neighbours apart, float64 may.
        precision = np.float64 if retry else np.float32
        with np.errstate(over="ignore", invalid="ignore"):
            extended, norms = self._extended(queries, precision)
            extended[:, :-1] *= -2
            extended[:, -1] = 1
            nearest, bounds = _smallest(extended @ self._table(precision).T, width)
            underflow = extended.shape[1] * 16 * float(np.finfo(precision).tiny)
            floors = np.sqrt(np.maximum(bounds + norms - underflow, 0)) / self._unit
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


def _smallest(scores: Any, width: int) -> tuple[Ints, Floats]:
    """The columns of the smallest scores in each row, and the largest of those scores."""
    rows, columns = scores.shape
    strips = columns // _STRIP
    if strips > 4 * width:
        # They lie in the strips with the smallest minima, or in the columns that are left over.
        minima = scores[:, : strips * _STRIP].reshape(rows, _STRIP, strips).min(axis=1)
        best = np.argpartition(minima, width - 1, axis=1)[:, :width]
        within = (best[:, :, None] + strips * np.arange(_STRIP)).reshape(rows, -1)
        left_over = np.tile(np.arange(strips * _STRIP, columns), (rows, 1))
        pool = np.hstack([within, left_over])
        chosen, largest = _smallest(np.take_along_axis(scores, pool, axis=1), width)
        return np.take_along_axis(pool, chosen, axis=1), largest
    chosen = np.argpartition(scores, width - 1, axis=1)[:, :width]
    return chosen, scores[np.arange(rows), chosen[:, -1]].astype(np.float64)
