"""How much a nominal feature tells about the class."""

from __future__ import annotations

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.engine.dataset import Dataset, renumbered

# Two words of a feature that gives the class away lie this many standard deviations apart.
_FULL_WEIGHT = 4


def nominal_weights(data: Dataset) -> Floats:
    """A weight for each feature: 1 for a number, and by its gain ratio for a nominal one."""
    weights, classes = np.ones(len(data.nominal)), data.classes()
    for column in np.flatnonzero(data.nominal):
        ratio = _gain_ratio(renumbered(data.features[:, column]), classes)
        weights[column] = _FULL_WEIGHT * np.sqrt(ratio)
    return weights


def _gain_ratio(words: Ints, classes: Ints) -> float:
    """Quinlan's: the information about the class, over all the information in the feature."""
    own = _entropy(words)
    gain = own + _entropy(classes) - _entropy(words * (classes.max() + 1) + classes)
    return gain / own if gain > 1e-12 else 0


def _entropy(codes: Ints) -> float:
    shares = np.unique(codes, return_counts=True)[1] / len(codes)
    return float(-shares @ np.log(shares))
