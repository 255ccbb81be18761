"""Model selection: the best k and vote."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any

from knnpraat.arrays import Floats
from knnpraat.commands.context import DEFAULT_CONTEXT, Context
from knnpraat.commands.declaration import Group, command
from knnpraat.commands.results import Grid, Report
from knnpraat.commands.setting_types import (
    ClassPriors,
    HoldOut,
    LargestK,
    LearningRate,
    SearchScore,
    Seed,
    Seeds,
    Validating,
)
from knnpraat.commands.settings import About
from knnpraat.commands.shared import emulation, remarks
from knnpraat.commands.shared.targets import require_classes
from knnpraat.commands.shared.validation import Validation
from knnpraat.engine.scores import Accuracy, BalancedAccuracy, Score
from knnpraat.engine.selection import Candidate, greedy, ranked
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
    balanced_accuracy: float | None = None
    rmse: float | None = None


@command(
    "Get optimized parameters",
    group=Group.QUERIES,
    example="vowels --k-max 20",
    emulates=True,
)
def get_optimized_parameters(
    knn: KNN,
    weights: FeatureWeights | None = None,
    *,
    method: Validating = None,
    k_max: LargestK = 50,
    seeds: Seeds = 10,
    learning_rate: LearningRate = 0.2,
    search: Annotated[
        Search, About("Only the greedy search uses seeds and a learning rate.", extension=True)
    ] = Search.EXHAUSTIVE,
    seed: Seed = 0,
    context: Context = DEFAULT_CONTEXT,
    hold_out: HoldOut = None,
    score: SearchScore = None,
    priors: ClassPriors = None,
) -> Optimum:
    """Find the k and the vote that validate best.

    It also shows the best few, so that you can see how flat the optimum is.
    """
    require_classes(knn, "get-optimized-regression")
    classifier = emulation.own_classifier(
        knn, weights, context, "model selection", emulation.UNSEEDED, priors=priors, score=score
    )
    validation = Validation(classifier, method, hold_out)
    losses = validation.losses(k_max)
    best = greedy(losses, seeds, learning_rate, seed) if search is Search.GREEDY else None
    return optimum(losses, validation.score, context, best)


def optimum(
    losses: Floats, score: Score, context: Context, best: Candidate | None = None
) -> Optimum:
    """The report on losses by (vote, k), after showing the best few."""
    values, total, ranking = score.value(losses), len(score.truth), ranked(losses)
    shown = [
        [str(it.k), it.vote, score.text(values[it.cell])] for it in ranking[:_CANDIDATES_SHOWN]
    ]
    context.detail(Grid(["k", "Vote", score.title], shown))
    remarks.on_best_of_search(context)
    measure = "balanced_accuracy" if isinstance(score, BalancedAccuracy) else "rmse"
    if isinstance(score, Accuracy):
        measure, values = "correct", (total - losses).astype(int)
    best = best or ranking[0]
    every = [Candidate(k + 1, vote) for k in range(losses.shape[1]) for vote in Vote]
    return Optimum(
        best.k,
        f"{best.k} (vote weighting: {best.vote.replace('-', ' ')})",
        best.k,
        best.vote,
        [{"k": it.k, "vote": it.vote, measure: values[it.cell].item()} for it in every],
        total,
        **{measure: values[best.cell].item()},
    )
