"""Each speaker's tokens in brief."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from knnpraat.arrays import Bools, Floats, Ints

# Of the classes, and of the tokens. Short of this, a condition only clears some odd ones away.
_MANY = 0.25


class Profiles(NamedTuple):
    """The number of each speaker's tokens, and their statistics before any normalization."""

    counts: Ints  # (speakers,)
    # (speakers, 4, features): the mean, the standard deviation, the skewness, and the covariance of
    # the z-scores with their mean over all features. NaN where a speaker has no value.
    statistics: Floats

    @classmethod
    def of(cls, values: Floats, speakers: Ints) -> Profiles:
        """Summarize values (tokens, features), whose speakers are numbered without gaps."""
        counts = np.bincount(speakers)
        starts = np.cumsum(counts) - counts
        values = values[np.argsort(speakers, kind="stable")].astype(np.float64, copy=False)
        known = np.add.reduceat(~np.isnan(values), starts, dtype=np.int64)
        # Taking out the least value first leaves a feature that never varies with exactly 0.
        least = np.fmin.reduceat(values, starts)
        values -= np.repeat(least, counts, axis=0)
        with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
            means = np.add.reduceat(np.nan_to_num(values), starts) / known
            deviations = np.nan_to_num(values - np.repeat(means, counts, axis=0))
            spreads = np.sqrt(np.add.reduceat(deviations**2, starts) / (known - 1))
            scores = np.nan_to_num(
                deviations / np.repeat(spreads, counts, axis=0), posinf=0, neginf=0
            )
            overall = scores.sum(axis=1, keepdims=True) / max(values.shape[1], 1)
            shapes = [np.add.reduceat(scores * it, starts) / known for it in (scores**2, overall)]
        return cls(counts, np.stack([least + means, spreads, *shapes], axis=1))

    @property
    def means(self) -> Floats:
        return self.statistics[:, 0]

    @property
    def spreads(self) -> Floats:
        return self.statistics[:, 1]

    def take(self, speakers: Ints | Bools) -> Profiles:
        return Profiles(self.counts[speakers], self.statistics[speakers])

    def z_scores(self, values: Floats, speakers: Ints) -> Floats:
        """Normalize values (tokens, features) as Lobanov did. Without a spread, they become 0."""
        deviations, spreads = values - self.means[speakers], self.spreads[speakers]
        scores = np.where(np.isnan(values), np.nan, 0)
        return np.asarray(np.divide(deviations, spreads, out=scores, where=spreads > 0))


def lacks_many_classes(kept: Ints, classes: Ints) -> bool:
    """Say whether the classes of the tokens that are kept give other profiles than all tokens'."""
    lacking = np.isin(classes, kept, invert=True)
    share_of_classes = len(np.unique(classes[lacking])) / len(np.unique(classes))
    return bool(min(share_of_classes, lacking.mean()) >= _MANY)
