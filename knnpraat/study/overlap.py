"""The overlap of two classes within each speaker, for studies of a merger."""

from __future__ import annotations

import numpy as np

from knnpraat.engine.dataset import Dataset
from knnpraat.engine.overlap import bhattacharyya_affinity, pillai_score
from knnpraat.study.scorecard import Scorecard


def add_overlap(card: Scorecard, data: Dataset) -> None:
    """Add Pillai's score and the affinity of rows of two classes, or the reason for having none.

    They are over the numeric features, and rows with a missing value are left out.
    """
    values = data.features[:, ~data.nominal].astype(np.float64)
    width, complete = values.shape[1], ~np.isnan(values).any(axis=1)
    if not width:
        return
    first, second = (values[complete & (data.targets == it)] for it in (0, 1))
    if len(first) and len(second):
        card.pillai, card.pillai_p = pillai_score(first, second) or (None, None)
        card.bhattacharyya = bhattacharyya_affinity(first, second)
    if min(len(first), len(second)) <= width:
        card.problem = f"too few tokens for a covariance: it takes {width + 1} of each class"
    elif card.bhattacharyya is None:
        card.problem = "no covariance: a feature is constant, or follows from the others"
