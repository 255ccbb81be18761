"""The sum of the absolute differences."""

from __future__ import annotations

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.engine.distances.featurewise import FeatureWise


class Manhattan(FeatureWise):
    manhattan = True

    def between(self, queries: Floats, points: Floats, shortlist: Ints) -> Floats:
        differences = self.differences(queries, points, shortlist)
        return np.asarray(np.einsum("ijk->ij", np.abs(differences, out=differences)))
