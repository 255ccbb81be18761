"""When two numbers count as the same, and when two rows are."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from knnpraat.arrays import Bools, Floats, Ints, joined_ranges

TOLERANCE = 1e-9
_BLOCK_CELLS = 1_000_000


def opens_tie(ascending: Floats) -> Bools:
    """Along the last axis: which values are not tied with the one before. So ties chain."""
    opens = np.ones(ascending.shape, dtype=bool)
    np.greater(ascending[..., 1:] * (1 - TOLERANCE), ascending[..., :-1], out=opens[..., 1:])
    return opens


def tied_ranks(values: Floats) -> Ints:
    """Each value's rank from the smallest up, with one rank for values that are tied."""
    order = np.argsort(values)
    ranks = np.empty(len(values), dtype=np.int64)
    ranks[order] = np.cumsum(opens_tie(values[order])) - 1
    return ranks


class Sites(NamedTuple):
    """Equal rows, merged. It only saves work: no answer depends on which rows were merged."""

    of_row: Ints
    rows: Ints  # site by site
    starts: Ints  # of each site in `rows`
    sizes: Ints
    firsts: Ints  # a row of each site

    @property
    def number(self) -> int:
        return len(self.sizes)

    @property
    def are_rows(self) -> bool:
        """Whether nothing was merged, so that each site has the number of its row."""
        return self.number == len(self.rows)

    def first_rows(self, sites: Ints) -> Ints:
        return sites if self.are_rows else self.firsts.take(sites)

    def one_each(self, by_row: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
        """Of something that every row has, each site's."""
        return by_row if self.are_rows else by_row.take(self.firsts, axis=0)

    def members(self, sites: Ints) -> Ints:
        """All rows of these sites, site by site."""
        return np.asarray(self.rows[joined_ranges(self.starts[sites], self.sizes[sites])])


def merge_equal(points: Floats, labels: Ints | None = None) -> Sites:
    """Merge the rows that are equal, and have the same label if there are labels."""
    hashes = row_hashes(points) + (0 if labels is None else labels.astype(np.uint64))
    rows = np.argsort(hashes)
    hashes = hashes[rows]
    suspects = np.flatnonzero(hashes[1:] == hashes[:-1]) + 1
    opens = np.ones(len(rows), dtype=bool)
    step = _BLOCK_CELLS // points.shape[1] + 1
    for start in range(0, len(suspects), step):
        block = suspects[start : start + step]
        # Equal points with equal hashes have equal labels too.
        one, other = points.take(rows[block], axis=0), points.take(rows[block - 1], axis=0)
        opens[block] = np.any(one != other, axis=1)
    if len(starts := np.flatnonzero(opens)) == len(rows):
        return Sites(starts, starts, starts, np.ones_like(starts), starts)
    of_row = np.empty(len(rows), dtype=np.int64)
    of_row[rows] = np.cumsum(opens) - 1
    return Sites(of_row, rows, starts, np.diff(starts, append=len(rows)), rows[starts])


def row_hashes(points: Floats) -> np.ndarray[tuple[int], np.dtype[np.uint64]]:
    """A 64-bit hash of each row: sorting these is many times faster than sorting the rows."""
    halves = np.ascontiguousarray(points).view(np.uint32)
    multipliers = np.cumprod(np.full(halves.shape[1], 0x9E3779B97F4A7C15, dtype=np.uint64))
    # Unlike a matrix product, this widens the halves without copying them all.
    widen: Any = np.uint64
    return np.asarray(np.einsum("ij,j->i", halves, multipliers, dtype=widen))
