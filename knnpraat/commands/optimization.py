"""Model selection: the best k and vote."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.commands.context import DEFAULT_CONTEXT, Context
from knnpraat.commands.declaration import Group, command
from knnpraat.commands.results import Grid, Report
from knnpraat.commands.setting_types import LargestK, LearningRate, Seed, Seeds, Validating
from knnpraat.commands.settings import About
from knnpraat.commands.shared import emulation, remarks
from knnpraat.commands.shared.instances import Instances
from knnpraat.engine.classification import correct_for_every_k
from knnpraat.engine.parallel import Progress
from knnpraat.engine.resampling import Method
from knnpraat.engine.selection import Candidate, greedy, ranked
from knnpraat.engine.trial import Targets, Trial
from knnpraat.engine.vote import Vote
from knnpraat.objects import KNN, FeatureWeights

_CANDIDATES_SHOWN = 5


class Search(StrEnum):
    EXHAUSTIVE = "exhaustive"
    GREEDY = "greedy"


@dataclass
class Optimum(Report):
    """`value` is k. `scores` has an entry for every k and vote."""

    k: int
    vote: Vote
    scores: list[dict[str, Any]]
    total: int
    correct: int | None = None
    rmse: float | None = None

    @classmethod
    def of(cls, best: Candidate, measure: str, scores: Targets, total: int) -> Optimum:
        every = [Candidate(k + 1, vote) for k in range(scores.shape[1]) for vote in Vote]
        return cls(
            best.k,
            f"{best.k} (vote weighting: {best.vote.replace('-', ' ')})",
            best.k,
            best.vote,
            [{"k": it.k, "vote": it.vote, measure: scores[it.cell].item()} for it in every],
            total,
            **{measure: scores[best.cell].item()},
        )


@command(
    "Get optimized parameters",
    group=Group.QUERIES,
    example="vowels --k-max 20 --method leave-one-group-out",
    emulates=True,
)
def get_optimized_parameters(
    knn: KNN,
    weights: FeatureWeights | None = None,
    *,
    method: Validating = Method.LEAVE_ONE_OUT,
    k_max: LargestK = 50,
    seeds: Seeds = 10,
    learning_rate: LearningRate = 0.2,
    search: Annotated[
        Search, About("Only the greedy search uses seeds and a learning rate.", extension=True)
    ] = Search.EXHAUSTIVE,
    seed: Seed = 0,
    context: Context = DEFAULT_CONTEXT,
) -> Optimum:
    """Find the k and the vote that validate best.

    It also shows the best few, so that you can see how flat the optimum is.
    """
    rules = emulation.without_emulation("model selection", emulation.UNSEEDED, context)
    instances = Instances(knn, weights, context, rules)
    total = len(instances.labels)
    correct = scores_for_every_k(instances, instances.labels, correct_for_every_k, method, k_max)
    errors = (total - correct).astype(np.float64)
    best = (
        greedy(errors, seeds, learning_rate, seed) if search is Search.GREEDY else ranked(errors)[0]
    )
    show_best(errors, "Accuracy", lambda it: f"{100 * correct[it.cell] / total:.2f} %", context)
    return Optimum.of(best, "correct", correct, total)


def scores_for_every_k(
    instances: Instances,
    targets: Targets,
    score: Callable[[Trial, Targets, int, Progress], Targets],
    method: Method,
    k_max: int,
) -> Targets:
    """A score by (vote, k), summed over the folds. k stops where the training parts do."""
    validation = instances.validation(method, 1)
    k_max = min(k_max, validation.voters)
    trials = validation.trials(targets, instances.weights, instances.context.progress)
    scores = sum(score(it, targets[it.held_out], k_max, progress) for it, progress in trials)
    instances.context.detail(f"k from 1 to {k_max}, method {validation.method_used}")
    return np.asarray(scores)


def show_best(
    losses: Floats, heading: str, score: Callable[[Candidate], str], context: Context
) -> None:
    rows = [[str(it.k), it.vote, score(it)] for it in ranked(losses)[:_CANDIDATES_SHOWN]]
    context.detail(Grid(["k", "Vote", heading], rows))
    remarks.on_best_of_search(context)
