"""Less certain shares for the rows that lack most of their measurements."""

from __future__ import annotations

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.engine.predictor import Predictions

MOSTLY_MISSING = 0.5


def missing_fractions(features: Floats) -> Floats:
    """Return the fraction of its features that each row lacks, or 0 where that is under half."""
    if not np.isnan(features.min(initial=0)):
        return np.zeros(len(features))
    fractions = np.isnan(features).mean(axis=1)
    return np.where(fractions >= MOSTLY_MISSING, fractions, 0)


def doubted(predictions: Predictions, missing: Floats, classes: int) -> Predictions:
    """Spread the `missing` part (rows,) of each vote evenly over the classes. No answer changes.

    Filled values are means of similar rows, so they lie where a vote is more certain than the few
    real measurements warrant.
    """
    if not classes or not missing.any():
        return predictions
    part = missing[:, None]
    return predictions._replace(shares=(1 - part) * predictions.shares + part / classes)
