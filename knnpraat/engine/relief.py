"""RELIEF-F: a feature scores by differing more between classes than within them."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from knnpraat.arrays import Bools, Floats, Ints
from knnpraat.engine.parallel import Progress, stage, unreported
from knnpraat.engine.search import Index, Neighbours
from knnpraat.engine.space import Geometry, Metric, Scale
from knnpraat.engine.ties import merge_equal


def relief_scores(
    points: Floats, labels: Ints, nominal: Bools, k: int, progress: Progress
) -> Floats:
    """There must be at least two classes, numbered without gaps."""
    space = Geometry(nominal, Scale.RANGE, Metric.MANHATTAN).fit(points)
    sizes = np.bincount(labels)
    distinct = merge_equal(points, labels)
    askers, their_labels = distinct.one_each(points), distinct.one_each(labels)
    scores = np.zeros(points.shape[1])
    for label, size in enumerate(sizes.tolist()):
        index = Index(points[labels == label], space)
        for asked, diffs in _mean_diffs(index, None, min(k, size - 1)):
            scores[space.columns] -= index.counts[asked] @ diffs
        others = their_labels != label
        # P(C) / (1 - P(class of R)), for each of the equal rows R
        weights = distinct.sizes[others] * size / (len(points) - sizes[their_labels[others]])
        its_progress = stage(progress, label, len(sizes))
        for asked, diffs in _mean_diffs(index, askers[others], min(k, size), its_progress):
            scores[space.columns] += weights[asked] @ diffs
    return scores / len(points)


def _mean_diffs(
    index: Index, queries: Floats | None, k: int, progress: Progress = unreported
) -> Iterator[tuple[Ints, Floats]]:
    """Blocks of queries, with each one's mean difference per feature to its k nearest."""
    asking = index.points if queries is None else index.space.active(queries)

    def digest(found: Neighbours) -> Floats:
        diffs = index.space.differences(asking[found.queries], index.points, found.sites)
        places = found.shares(k) * found.counts / k
        return np.asarray((places[:, None, :] @ np.abs(diffs))[:, 0])

    if k:
        yield from index.search(queries, k, digest, progress=progress)
