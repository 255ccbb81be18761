"""Euclidean, once the spread of the rows around their class means is taken out."""

from __future__ import annotations

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.engine.dataset import Dataset
from knnpraat.engine.distances.projected import Projected, principal_axes


class WithinClass(Projected):
    uses_labels = True

    def axes(self, scores: Floats, data: Dataset) -> Floats:
        count, width = scores.shape
        classes = data.classes()
        deviations = scores - class_means(scores, classes)[classes]
        # A feature that no class varies in must not outweigh all others on so little evidence.
        spreads = np.sqrt(np.maximum(np.mean(deviations**2, axis=0), 1 / count))
        deviations /= spreads
        basis = None
        if width > count:  # the rows span only part of the space, and the rest adds alike to all
            basis = np.linalg.qr((scores / spreads).T)[0]
            deviations = deviations @ basis
        variances, axes = principal_axes(deviations)
        axes = (axes if basis is None else basis @ axes) / spreads[:, None]
        return np.asarray(axes / np.sqrt(shrunk_variances(variances, deviations, width)))


def class_means(scores: Floats, classes: Ints) -> Floats:
    """By (class, feature)."""
    sizes = np.bincount(classes)
    sums = np.add.reduceat(scores[np.argsort(classes, kind="stable")], np.cumsum(sizes) - sizes)
    return np.asarray(sums / sizes[:, None])


def shrunk_variances(variances: Floats, deviations: Floats, width: int) -> Floats:
    """Drawn towards their mean by Ledoit and Wolf's (2004) rule: the more, the fewer the rows."""
    count, mean = len(deviations), variances.sum() / width
    squares = np.sum(variances**2)
    dispersion = squares - width * mean**2
    noise = (np.mean(np.einsum("ij,ij->i", deviations, deviations) ** 2) - squares) / count
    share = max(noise / dispersion, 1 / count) if dispersion > max(noise, 0) else 1
    return np.asarray((1 - share) * variances + share * (mean or 1))
