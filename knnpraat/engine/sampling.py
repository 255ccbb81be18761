"""Drawing a test set."""

from __future__ import annotations

import numpy as np

from knnpraat.arrays import Bools, Ints

_MOST_DRAWS = 20
_NEAR_ENOUGH = 0.1  # of the smaller side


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


def whole_groups(groups: Ints, fraction: float, seed: int) -> Bools:
    """The rows of random groups, which together have about that fraction of the rows.

    With a fraction between 0 and 1, each side gets a group at least.
    """
    if fraction in (0, 1):
        return np.full(len(groups), bool(fraction))
    random = np.random.RandomState(seed)
    random.rand()  # as `stratified` does, so that equal groups are drawn as its rows would be
    sizes, wanted = np.bincount(groups), len(groups) * fraction
    draws = []
    for _ in range(_MOST_DRAWS):
        drawn = _filled(np.argsort(random.rand(len(sizes))), sizes, wanted)
        miss = abs(sizes[drawn].sum() - wanted)
        draws.append((miss, drawn))
        if miss <= _NEAR_ENOUGH * min(wanted, len(groups) - wanted):
            break
    return np.isin(groups, min(draws, key=lambda draw: draw[0])[1])


def _filled(order: Ints, sizes: Ints, wanted: float) -> list[int]:
    """Each group in turn that brings the number of rows nearer to what is wanted."""
    drawn, rows = [], 0
    for group, size in zip(order.tolist(), sizes[order].tolist(), strict=True):
        if rows + size / 2 <= wanted:
            drawn.append(group)
            rows += size
    return drawn[: len(sizes) - 1] or [int(order[sizes[order].argmin()])]
