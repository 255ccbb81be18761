"""The root of the summed squared differences."""

from __future__ import annotations

import numpy as np

from knnpraat.arrays import LARGEST_MAGNITUDE, Floats, Ints
from knnpraat.engine.dataset import Dataset
from knnpraat.engine.distances.featurewise import FeatureWise
from knnpraat.engine.distances.fitted import last_or_one, squares_among
from knnpraat.engine.distances.scales import Scale
from knnpraat.errors import KnnPraatError
from knnpraat.options import option

# The square of a smaller number loses digits, or vanishes.
_LEAST = 1 / LARGEST_MAGNITUDE


class Euclidean(FeatureWise):
    def __init__(self, data: Dataset, scale: Scale) -> None:
        if scale is Scale.NONE:
            _refuse_vanishing_squares(data.features)
        super().__init__(data, scale)

    def between(self, queries: Floats, points: Floats, shortlist: Ints) -> Floats:
        differences = self.differences(queries, points, shortlist)
        distances: Floats = np.sqrt(np.einsum("ijk,ijk->ij", differences, differences))
        if self.factors.min() < _LEAST**0.5:
            tiny = distances < _LEAST
            distances[tiny] = np.hypot.reduce(np.abs(differences[tiny]), axis=1)
        if self.resolution:
            distances[distances <= self.resolution] = 0
        return distances

    def geometry(self, points: Floats, shortlist: Ints, distances: Floats) -> tuple[Floats, Floats]:
        units = last_or_one(distances)
        offsets = self.differences(points[shortlist[:, 0]], points, shortlist)
        offsets /= units[:, :, None]
        among = squares_among(offsets[..., ~self.nominal] if self.nominal.any() else offsets)
        for column in np.flatnonzero(self.nominal):
            words = points[shortlist, column]
            # No two neighbours lie over two units apart, so the bound only stops an overflow.
            mismatch = np.minimum(self.factors[..., [column]] / units, 2) ** 2
            among += (words[:, :, None] != words[:, None, :]) * mismatch[:, :, None]
        return among, (distances / units) ** 2


def _refuse_vanishing_squares(points: Floats) -> None:
    """Otherwise every distance would be 0, without a sign of it."""
    # Two rows settle it for nearly all data.
    if len(points) < 2 or float(np.abs(points[0] - points[-1]).max()) >= _LEAST:
        return
    if 0 < (widest := float(np.ptp(points, axis=0).max())) < _LEAST:
        raise KnnPraatError(
            f"No two values of a feature differ by more than {widest:g}, which is too little to "
            f"measure. Use {option('scale', 'zscore')}, or a smaller unit."
        )
