"""Euclidean, once the covariance of the instances is taken out."""

from __future__ import annotations

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.engine.dataset import Dataset
from knnpraat.engine.distances.projected import Projected, principal_axes

# An axis with less than this share of the largest variance is taken to have none.
_SINGULAR = 1e-12


class Mahalanobis(Projected):
    takes_nominal = False

    def axes(self, scores: Floats, data: Dataset) -> Floats:
        variances, axes = principal_axes(scores - scores.mean(axis=0))
        real = variances > _SINGULAR * variances.max()
        return np.asarray(axes[:, real] / np.sqrt(variances[real] * data.size / (data.size - 1)))
