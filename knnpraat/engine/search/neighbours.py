"""What a search finds for a block of queries."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.engine.search.ties import opens_tie


class Neighbours(NamedTuple):
    """The nearest sites in order, through the tie at place k: arrays of (queries, width)."""

    queries: Ints  # (queries,): their rows among all that were asked
    sites: Ints
    counts: Ints  # the instances at each site, but for those that the query must pass over
    distances: Floats  # tied sites have the very same
    ties: Ints  # a number that tied sites share, rising through the block
    before: Ints  # the instances that are nearer than the site's tie
    tied: Ints  # the instances in that tie

    @classmethod
    def of(cls, queries: Ints, sites: Ints, counts: Ints, distances: Floats) -> Neighbours:
        """From shortlists that are in the order of their distances."""
        opens = opens_tie(distances)
        starts = np.flatnonzero(opens)
        ties = np.cumsum(opens).reshape(opens.shape) - 1
        running = np.concatenate([[0], np.cumsum(counts)])
        first = starts.take(ties)
        before = running.take(first)
        tied = running.take(np.append(starts[1:], counts.size).take(ties)) - before
        levelled = distances.take(first)
        return cls(queries, sites, counts, levelled, ties, before - before[:, :1], tied)

    @property
    def nearest(self) -> Floats:
        """The distance to each query's nearest instance, as a column."""
        first = np.argmax(self.counts > 0, axis=1)
        return np.asarray(self.distances[np.arange(len(first)), first, None])

    def shares(self, k: int) -> Floats:
        """How much of a place each instance at a site gets: ties share what is left."""
        return np.asarray(np.clip((k - self.before) / np.maximum(self.tied, 1), 0, 1))

    def holders(self, k: int) -> Ints:
        """For each query and each of its k places, a site that holds it, as a flat index."""
        filled = np.minimum(np.cumsum(self.counts, axis=1), k)
        places = np.diff(filled, axis=1, prepend=0).ravel()
        return np.repeat(np.arange(len(places)), places).reshape(-1, k)
