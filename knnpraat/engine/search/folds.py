"""Passing over the instances of a query's own fold, so that one index serves all folds."""

from __future__ import annotations

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.engine.dataset import Targets


class FoldTally:
    """How many instances each fold has in each bin: at each site, say, or of each class."""

    def __init__(self, bins: Ints, folds: Ints) -> None:
        """Both have an entry for each instance, numbered from 0."""
        self._folds = int(folds.max()) + 2  # one to spare, for queries of no fold (-1)
        self._keys, self._cell_of_row = np.unique(bins * self._folds + folds, return_inverse=True)
        bin_of_cell, fold_of_cell = np.divmod(self._keys, self._folds)
        # For the usual bin, whose instances are all of one fold: its cell, and that fold.
        self._cell = np.zeros(int(bins.max()) + 1, np.int64)
        self._cell[bin_of_cell] = np.arange(len(self._keys))
        self._mixed = np.bincount(bin_of_cell) > 1
        self._sole_fold = np.where(self._mixed, -2, fold_of_cell[self._cell])
        self.counts = self.totals(None)

    def totals(self, amounts: Floats | None) -> Targets:
        """An amount for each instance, added up by bin and fold, in the form that `own` takes."""
        return np.bincount(self._cell_of_row, amounts)

    def own(self, totals: Targets, folds: Ints, bins: Ints) -> Targets:
        """Each query's own fold's total in each of its bins (queries, width)."""
        found = np.zeros(bins.shape, totals.dtype)
        sole = self._sole_fold.take(bins)
        at = np.flatnonzero(sole == folds[:, None])
        found.ravel()[at] = totals[self._cell[bins.take(at)]]
        if len(at := np.flatnonzero(sole == -2)):
            keys = bins.take(at) * self._folds + folds[at // bins.shape[1]]
            cells = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
            found.ravel()[at] = np.where(self._keys[cells] == keys, totals[cells], 0)
        return found

    def bins_beyond(self, fold: int) -> Ints:
        """The bins that hold an instance of another fold."""
        return np.flatnonzero(self._sole_fold != fold)
