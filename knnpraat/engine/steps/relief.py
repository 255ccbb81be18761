"""RELIEF-F: a feature scores by differing more between classes than within them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.engine.dataset import Dataset, renumbered
from knnpraat.engine.distances.manhattan import Manhattan
from knnpraat.engine.distances.scales import Scale
from knnpraat.engine.model import Model
from knnpraat.engine.parallel import Progress, stage, unreported
from knnpraat.engine.search.folds import FoldTally
from knnpraat.engine.search.index import Index, Queries
from knnpraat.engine.search.neighbours import Neighbours
from knnpraat.engine.search.ties import merge_equal


class Relief(NamedTuple):
    k: int
    threshold: float  # weights below it become 0

    def apply(self, model: Model, progress: Progress) -> Model:
        return model._replace(weights=self.weights(self.scores(model.data, progress)))

    def weights(self, scores: Floats) -> Floats:
        return np.where(scores < self.threshold, 0.0, scores)

    def scores(self, data: Dataset, progress: Progress) -> Floats:
        points, labels = data.features, renumbered(data.targets)
        distance = Manhattan(data, Scale.RANGE)
        sizes = np.bincount(labels)
        distinct = merge_equal(points, labels)
        askers, their_labels = distinct.one_each(points), distinct.one_each(labels)
        scores = np.zeros(points.shape[1])
        for label, size in enumerate(sizes.tolist()):
            members = points[labels == label]
            index = Index(members, distance)
            sites, every = index.sites, np.arange(size)
            hits = Queries(members, sites.one_each(every), every, FoldTally(sites.of_row, every))
            for rows, diffs in _mean_diffs(index, distance, hits, min(self.k, size - 1)):
                scores[distance.columns] -= sites.sizes[sites.of_row[rows]] @ diffs
            misses = Queries(askers, np.flatnonzero(their_labels != label))
            its_progress = stage(progress, label, len(sizes))
            for rows, diffs in _mean_diffs(
                index, distance, misses, min(self.k, size), its_progress
            ):
                # P(C) / (1 - P(class of R)), for each of the equal rows R
                weights = distinct.sizes[rows] * size / (len(points) - sizes[their_labels[rows]])
                scores[distance.columns] += weights @ diffs
        return scores / len(points)


def _mean_diffs(
    index: Index, distance: Manhattan, queries: Queries, k: int, progress: Progress = unreported
) -> Iterator[tuple[Ints, Floats]]:
    """Blocks of queries, with each one's mean difference per feature to its k nearest."""
    if k:
        reduce_block = partial(_block_diffs, distance, queries.features, index.points, k)
        yield from index.search(queries, k, reduce_block, progress=progress)


def _block_diffs(
    distance: Manhattan, features: Floats, points: Floats, k: int, found: Neighbours
) -> Floats:
    diffs = distance.differences(distance.prepare(features[found.queries]), points, found.sites)
    places = found.shares(k) * found.counts / k
    return np.asarray((places[:, None, :] @ np.abs(diffs))[:, 0])
