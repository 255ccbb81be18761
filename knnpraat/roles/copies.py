"""Finding rows that are copies of others, exact or rounded.

Two rows may also be equal because their features are coarse. But then as many rows miss each other
by a hair, and that is the test: matches are copies only if they far outnumber the near misses.
"""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy

import numpy as np

from knnpraat.arrays import Bools, Floats, Ints
from knnpraat.engine.search.ties import row_hashes
from knnpraat.roles.codes import number_codes

_SAMPLE = 1000
_FINE = 20  # values; a feature with fewer is not rounded any further
_RICH = 60  # bits; rows with so much information are never equal by chance
_BY_CHANCE = 4  # pairs of equal rows, among any others
_MOST_COPIES = 10  # of each row, on average
_FLOAT32 = 1e-7  # its relative precision
_MOST_PAIRS = 1 << 21  # to compare at a time


def find_copies(values: Floats, nominal: Bools) -> Ints | None:
    """Return for each row of (rows, features) the first row of its set of copies; None if none."""
    if (pairs := _copy_pairs(values, values, nominal)) is None:
        return None
    firsts = np.arange(len(values))
    while (firsts[pairs[0]] != firsts[pairs[1]]).any():
        for one, other in (pairs, pairs[::-1]):
            np.minimum.at(firsts, one, firsts[other])
        firsts = firsts[firsts]
    # A few rows that recur all over the table describe words or conditions.
    return firsts if _MOST_COPIES * len(np.unique(firsts)) >= len(firsts) else None


def find_originals(new: Floats, old: Floats) -> Ints:
    """Return for each new row the old row that it copies, or -1. Either may be the rounded one."""
    found, numeric = np.full(len(new), -1), np.zeros(new.shape[1], bool)
    if pairs := _copy_pairs(old, new, numeric):
        found[pairs[1]] = pairs[0]
    if pairs := _copy_pairs(new, old, numeric):
        found[pairs[0]] = pairs[1]
    return found


def _copy_pairs(queries: Floats, rows: Floats, nominal: Bools) -> tuple[Ints, Ints] | None:
    """Return the places of queries, and of rows that they equal or are rounded from."""
    if nominal.all() or not len(queries) or not len(rows):
        return None
    rounded, is_own = _Table(rows, nominal), queries is rows
    sample, every = rounded.affordable_sample(queries), np.arange(len(queries))
    # Each kind must show by itself, or exact copies would bring chance roundings along.
    found = [
        table.match(queries, every, is_own)
        for table in (rounded, rounded.without_rounding())
        if _outnumber_near_misses(table, queries, sample, is_own)
    ]
    if not found:
        return None
    return np.concatenate([it[0] for it in found]), np.concatenate([it[1] for it in found])


def _outnumber_near_misses(table: _Table, queries: Floats, sample: Ints, is_own: bool) -> bool:
    if not (matches := len(table.match(queries, sample, is_own)[0])):
        return False
    # In one table, each of a pair finds the other.
    by_chance = max(2 * _BY_CHANCE, len(sample) / 50) if is_own else _BY_CHANCE
    is_rich = table.bits >= _RICH
    if is_rich and not table.rounds:
        return True
    if not table.is_fine or (matches < by_chance and not is_rich):
        return False
    misses = sum(len(table.match(queries, sample, is_own, side)[0]) for side in (-1, 1)) / 2
    return matches > 4 * misses + (by_chance if misses else 0)


class _Table:
    """Rows, sorted so that those which may match a query lie together."""

    def __init__(self, rows: Floats, nominal: Bools) -> None:
        sample = np.sort(rows[:: len(rows) // _SAMPLE + 1], axis=0)
        counts = 1 + np.count_nonzero(np.diff(sample, axis=0) > 0, axis=0)
        self._rows = rows
        self._columns = np.argsort(np.where(nominal, 0, -counts), kind="stable")
        self._is_fine = (counts >= min(_FINE, max(3, len(sample) // 2))) & ~nominal
        self._numeric = sample[:, ~nominal]
        self.is_fine = bool(self._is_fine.any())
        self._spreads = np.fmax.reduce(sample) - np.fmin.reduce(sample)
        keys = self._keys(rows)
        self._order = np.argsort(keys, kind="stable")
        self._sorted = keys[self._order]
        self.rounds = True

    def without_rounding(self) -> _Table:
        """Return the table in which a query matches equal rows, rather than finer ones."""
        exact = copy(self)
        exact.rounds = False
        return exact

    @property
    def bits(self) -> float:
        """The information in a row's numbers, if the features were independent."""
        shares = [np.bincount(number_codes(it) + 1) / len(it) for it in self._numeric.T]
        return -float(sum(it[it > 0] @ np.log2(it[it > 0]) for it in shares))

    def _keys(self, rows: Floats) -> Floats:
        """The finest feature; or where all are coarse, a hash of them."""
        if self.is_fine:
            return _without_gaps(rows[:, self._columns[0]])
        return (row_hashes(_without_gaps(rows) + 0.0) >> 12).astype(np.float64)

    def affordable_sample(self, queries: Floats) -> Ints:
        """Return some queries from all over the table; fewer if each has many rows to meet."""
        sample = np.arange(0, len(queries), len(queries) // _SAMPLE + 1)
        if self.is_fine:  # a gap has no next value, and so no near miss
            sample = sample[~np.isnan(queries[sample, self._columns[0]])]
        starts, ends = self._windows(queries[sample], 0)
        return sample[:: np.sum(ends - starts) // _MOST_PAIRS + 1]

    def match(self, queries: Floats, which: Ints, own: bool, side: int = 0) -> tuple[Ints, Ints]:
        """Return those of `which` queries that match a row, and one such row for each.

        With `own`, the queries are the rows, and do not match themselves. With a `side` of 1 or
        -1, the finest feature is first moved to the next value there, which gives near misses.
        """
        found = np.full(len(which), -1)
        for batch, asking, places in _pairs(*self._windows(queries[which], side)):
            asked, rows = queries[which[batch]], self._order[places]
            least_slack = self._least_slack(asked)
            if own:
                others = rows != which[batch][asking]
                asking, rows = asking[others], rows[others]
            for column in self._columns[self.is_fine :]:
                if not len(rows):
                    break
                cells = _without_gaps(asked[:, column])
                gaps = np.abs(cells[asking] - _without_gaps(self._rows[rows, column]))
                slack = self._rounding(cells, column, least_slack)
                slack = slack if self.rounds else np.minimum(slack, np.abs(cells) * _FLOAT32)
                close = gaps <= slack[asking]
                asking, rows = asking[close], rows[close]
            if self.rounds and not side:
                differ = _differ(asked, asking, self._rows, rows)
                asking, rows = asking[differ], rows[differ]
            found[batch[asking][::-1]] = rows[::-1]
        return which[found >= 0], found[found >= 0]

    def _windows(self, queries: Floats, side: int) -> tuple[Ints, Ints]:
        """Return where the sorted rows that each query may match start and end."""
        keys, known = self._keys(queries), self._sorted
        rounding = self._rounding(keys, self._columns[0], self._least_slack(queries))
        slack = rounding if self.rounds else np.minimum(rounding, np.abs(keys) * _FLOAT32)
        if side:
            # A whole last digit further, as people who measure by eye favour round numbers.
            beyond = keys + side * (rounding + (rounding - slack) * (1 - 1e-3))
            edge = np.searchsorted(known, beyond, "right" if side > 0 else "left")
            nearest = known[np.clip(edge - (side < 0), 0, len(known) - 1)]
            is_last = side * nearest <= side * beyond
            keys = np.where(is_last, -np.inf, nearest + side * slack * (1 - 1e-3))
        return np.searchsorted(known, keys - slack), np.searchsorted(known, keys + slack, "right")

    def _least_slack(self, queries: Floats) -> Floats:
        """A row that was cut to two decimals may have lost all digits of a small feature."""
        cells = _without_gaps(queries[:, self._columns[:8]])
        return np.asarray(_half_last_digit(cells, 0).min(axis=1))

    def _rounding(self, cells: Floats, column: int, least: Floats) -> Floats:
        """Return how far each cell may lie from what it was rounded from."""
        if not self._is_fine[column]:
            return np.zeros(len(cells))
        as_in_float32 = np.abs(cells) * _FLOAT32
        coarsest = int(np.floor(np.log10(self._spreads[column] / 4)))
        return np.maximum(np.maximum(_half_last_digit(cells, coarsest), least), as_in_float32)


def _half_last_digit(cells: Floats, coarsest: int) -> Floats:
    """Return 0.05 for 2.3, and 5 for 230, but no more than half of 10 to the `coarsest` power."""
    halves = np.zeros(cells.shape)
    for unit in 10.0 ** np.arange(coarsest - 7, coarsest + 1):
        in_units = cells / unit
        halves[np.abs(in_units - np.rint(in_units)) < 1e-6] = unit * (0.5 + 1e-6)
    return halves


def _differ(queries: Floats, asking: Ints, rows: Floats, places: Ints) -> Bools:
    """Say which pairs of a query and a row differ by more than float32 would make them."""
    differ = np.zeros(len(asking), bool)
    for own, other in zip(queries.T, rows.T, strict=True):
        differ |= np.abs(own[asking] - other[places]) > _FLOAT32 * np.abs(own[asking])
    return differ


def _without_gaps(cells: Floats) -> Floats:
    """Return the cells with one number for all gaps, which no measurement comes near."""
    return np.nan_to_num(cells.astype(np.float64), nan=-1e200)


def _pairs(starts: Ints, ends: Ints) -> Iterator[tuple[Ints, Ints, Ints]]:
    """Yield batches of queries, with pairs of a query of the batch and a place in its window."""
    sizes = ends - starts
    batches = np.flatnonzero(np.diff(np.cumsum(sizes) // _MOST_PAIRS)) + 1
    for numbers in np.split(np.arange(len(sizes)), batches):
        its_sizes = sizes[numbers]
        offsets = starts[numbers] - (np.cumsum(its_sizes) - its_sizes)
        places = np.arange(its_sizes.sum()) + np.repeat(offsets, its_sizes)
        yield numbers, np.repeat(np.arange(len(numbers)), its_sizes), places
