"""What a search for settings optimizes.

A score is a sum of losses over rows, so that blocks of answers can be scored as they come.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from enum import StrEnum

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.engine.dataset import Targets, renumbered


class Score(ABC):
    title: str
    unit = "%"

    def __init__(self, truth: Targets) -> None:
        self.truth = truth

    @abstractmethod
    def losses(self, answers: Targets, rows: Ints) -> Floats:
        """The loss of each answer (..., rows) to these rows of the truth."""

    def value(self, loss: Floats) -> Floats:
        """The score as people read it, from the loss summed over all rows."""
        return 100 * (len(self.truth) - loss) / len(self.truth)

    def text(self, value: float) -> str:
        return f"{value:.2f} {self.unit}" if self.unit else f"{value:.6g}"


class Accuracy(Score):
    title = "Accuracy"

    def losses(self, answers: Targets, rows: Ints) -> Floats:
        return np.asarray(answers != self.truth[rows], dtype=np.float64)


class BalancedAccuracy(Score):
    """The mean recall: a mistake costs the more, the smaller its class."""

    title = "Balanced accuracy"

    def __init__(self, truth: Targets) -> None:
        super().__init__(truth)
        classes = renumbered(truth)
        sizes = np.bincount(classes)
        self._costs = (len(truth) / len(sizes) / sizes)[classes]

    def losses(self, answers: Targets, rows: Ints) -> Floats:
        return np.asarray((answers != self.truth[rows]) * self._costs[rows])


class Rmse(Score):
    title, unit = "RMSE", ""

    def losses(self, answers: Targets, rows: Ints) -> Floats:
        return np.asarray((answers - self.truth[rows]) ** 2)

    def value(self, loss: Floats) -> Floats:
        return np.sqrt(loss / len(self.truth))


class Scoring(StrEnum):
    ACCURACY = "accuracy"
    BALANCED = "balanced"

    def of(self, truth: Targets) -> Score:
        """Numbers are always scored by their RMSE."""
        if truth.dtype.kind == "f":
            return Rmse(truth)
        return {Scoring.ACCURACY: Accuracy, Scoring.BALANCED: BalancedAccuracy}[self](truth)
