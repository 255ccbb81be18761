"""How much each feature counts in a KNN's distances, so that one in the wrong unit stands out."""

from __future__ import annotations

import numpy as np

from knnpraat.context import Context
from knnpraat.engine.dataset import Dataset
from knnpraat.engine.distances import Metric
from knnpraat.engine.distances.featurewise import FeatureWise, distance_shares
from knnpraat.engine.distances.scales import Scale
from knnpraat.objects import KNN
from knnpraat.options import option
from knnpraat.results import Grid

_SHARES_SHOWN = 12
_CELLS_SAMPLED = 4_000_000
_OVERWHELMING = 0.95


def show_shares(knn: KNN, context: Context) -> None:
    """Show the shares in a sample of the instances, which is enough for a glance."""
    patterns, kind = knn.instances, Metric(knn.predictor.metric).kind
    rows = np.flatnonzero(knn.kept & patterns.complete)
    rows = rows[:: len(rows) * patterns.width // _CELLS_SAMPLED + 1]
    if (
        not len(rows)
        or kind.uses_labels
        or not (kind.takes_weights and issubclass(kind, FeatureWise))
    ):
        return
    points = patterns.values[rows]
    distance = kind(Dataset.of(points, nominal=patterns.nominal), Scale(knn.predictor.scale))
    if patterns.width == 1 or patterns.bitmap_width:
        return
    shares = distance_shares(points, distance)
    largest = np.argsort(-shares, kind="stable")[:_SHARES_SHOWN]
    names = patterns.feature_names
    lines = [[names[feature], f"{100 * shares[feature]:.1f} %"] for feature in largest]
    if patterns.width > len(largest):
        rest = max(shares.sum() - shares[largest].sum(), 0)
        lines.append([f"{patterns.width - len(largest)} more", f"{100 * rest:.1f} %"])
    context.detail(Grid(["Feature", "Share of the distance"], lines))
    if shares.max() > _OVERWHELMING and knn.predictor.scale == Scale.NONE:
        context.detail(
            f"Feature {names[largest[0]]} drowns the others. If it is no true feature, leave it "
            f"out; if its unit differs, use {option('scale', 'zscore')}."
        )
