"""Drawing a test set."""

from __future__ import annotations

import numpy as np

from knnpraat.arrays import Bools, Ints


def stratified(strata: Ints, fraction: float, seed: int) -> Bools:
    """That fraction of the rows, and of each stratum as nearly as whole rows allow."""
    random = np.random.RandomState(seed)
    sizes = np.bincount(strata)
    quotas = np.floor(sizes * fraction + 1e-9).astype(np.int64)
    short = int(len(strata) * fraction + 0.5) - quotas.sum()
    remainders = np.round(sizes * fraction - quotas, 9)
    quotas[np.lexsort((random.rand(len(sizes)), -remainders))[:short]] += 1
    order = np.lexsort((random.rand(len(strata)), strata))
    places = np.empty(len(strata), dtype=np.int64)
    places[order] = np.arange(len(strata)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return np.asarray(places < quotas[strata])
