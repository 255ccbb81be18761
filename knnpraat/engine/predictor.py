"""What the layers above need of any way to predict: fit it, ask it, and validate it.

Throughout, `shares` is the number of columns of vote shares to give: one for each class, 1 for the
winner's share alone, or 0 for none.
"""

from __future__ import annotations

from typing import NamedTuple, Protocol

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.engine.dataset import Dataset, Targets
from knnpraat.engine.parallel import Progress


class Predictions(NamedTuple):
    answers: Targets  # (queries,)
    shares: Floats  # (queries, shares)

    @classmethod
    def empty(cls, count: int, like: Targets, shares: int) -> Predictions:
        return cls(np.empty(count, like.dtype), np.zeros((count, shares)))

    def put(self, rows: Ints, part: Predictions) -> None:
        self.answers[rows] = part.answers
        self.shares[rows, : part.shares.shape[1]] = part.shares


class FittedPredictor(Protocol):
    def predict(self, queries: Floats, shares: int, progress: Progress) -> Predictions:
        """Answer the queries (rows, features)."""


class Predictor(Protocol):
    def fit(self, data: Dataset, progress: Progress) -> FittedPredictor:
        """Learn from these rows."""

    def cross_predict(
        self, data: Dataset, folds: Ints, shares: int, progress: Progress
    ) -> Predictions:
        """Answer each row from the other folds. `folds` (rows,) are numbered without gaps."""
