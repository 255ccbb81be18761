"""A recipe says how to make a classifier, and a model is one that was made from some rows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from knnpraat.arrays import Floats
from knnpraat.engine.dataset import Dataset
from knnpraat.engine.distances import Distance
from knnpraat.engine.distances.fitted import FittedDistance
from knnpraat.engine.parallel import Progress, stage, unreported
from knnpraat.engine.poll import Poll
from knnpraat.engine.vote import VoteRule


class Model(NamedTuple):
    data: Dataset  # the instances that vote
    distance: Distance
    rule: VoteRule
    weights: Floats | None = None
    # The rows that the distance is fitted on, where pruning has discarded some of them.
    unpruned: Dataset | None = None
    # Gives rows (rows, features) with their gaps filled.
    fill: Callable[[Floats], Floats] | None = None

    def fitted_distance(self) -> FittedDistance:
        fitted = self.distance.fit(self.unpruned or self.data)
        return fitted if self.weights is None else fitted.weighted(self.weights)

    def filled(self, queries: Floats) -> Floats:
        return self.fill(queries) if self.fill else queries

    def ask(self, queries: Floats) -> Poll:
        return Poll(self.data, self.fitted_distance(), self.rule, self.filled(queries))


class Step(Protocol):
    """Something that is learned from the training rows, and so anew in each fold."""

    def apply(self, model: Model, progress: Progress) -> Model: ...


class Recipe(NamedTuple):
    distance: Distance = Distance()
    rule: VoteRule = VoteRule()
    weights: Floats | None = None
    steps: Sequence[Step] = ()

    @property
    def is_blind(self) -> bool:
        """Whether it learns nothing but a scale, so that one fit can serve every fold."""
        return not self.steps and not self.distance.uses_labels

    def fit(self, data: Dataset, progress: Progress = unreported) -> Model:
        model = Model(data, self.distance, self.rule, self.weights)
        for number, step in enumerate(self.steps):
            model = step.apply(model, stage(progress, number, len(self.steps)))
        return model
