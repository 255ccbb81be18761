"""Whether one classifier really beats another."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from knnpraat.commands.declaration import command
from knnpraat.commands.setting_types import (
    ClassPriors,
    HoldOut,
    NeighbourCount,
    SearchScore,
    TaskChoice,
    Validating,
    Voting,
)
from knnpraat.commands.signature import Group
from knnpraat.context import DEFAULT_CONTEXT, Context
from knnpraat.errors import KnnPraatError
from knnpraat.objects import KNN
from knnpraat.reporting.score_tables import breakdown_table, difference_table
from knnpraat.reporting.summary import novelty
from knnpraat.results import Report
from knnpraat.study.classifier import Classifier
from knnpraat.study.comparison import differences, in_same_folds
from knnpraat.study.scorecard import Breakdown
from knnpraat.study.validation import Plan
from knnpraat.wording import counted, numerals


@dataclass
class Comparison(Report):
    """`value`, `interval` and `p_value` are those of the first difference."""

    interval: Sequence[float]
    p_value: float
    total: int
    scores: dict[str, dict[str, Any]]  # the full score of each KNN
    # For each pair: the first one's score less the second one's.
    differences: list[dict[str, Any]]


@command("Compare", group=Group.STUDIES, extension=True, example="vowels lobanov")
def compare(
    *knns: KNN,
    method: Validating = None,
    hold_out: HoldOut = None,
    k: NeighbourCount = None,
    vote: Voting = None,
    priors: ClassPriors = None,
    score: SearchScore = None,
    task: TaskChoice = None,
    context: Context = DEFAULT_CONTEXT,
) -> Comparison:
    """Test whether classifiers differ, on the rows that they share and in the same folds.

    Each difference comes with a 95 percent interval and a paired p value, by speaker where there
    are groups. The classifiers must have been made from the same table.
    """
    if len(knns) < 2:
        raise KnnPraatError(f"Comparing takes at least two KNNs, and got {len(knns)}.")
    names = _names(context, len(knns))
    settings: dict[str, Any] = {"k": k, "vote": vote, "priors": priors, "score": score}
    classifiers = [Classifier(it, None, context, task=task, **settings) for it in knns]
    validation, scored = in_same_folds(
        dict(zip(names, classifiers, strict=True)), Plan(method, hold_out)
    )
    found = differences(scored, validation)
    scores = Breakdown("KNN", {name: it.scorecard() for name, it in scored.items()})
    first, total = found[0], validation.data.size
    return Comparison(
        first["difference"],
        f"On {counted(total, 'shared row')}, for {novelty(validation)}:",
        first["interval"],
        first["p_value"],
        total,
        scores.as_json(),
        found,
        grids=[
            breakdown_table(scores)._replace(title=""),
            difference_table(found, validation.score),
        ],
    )


def _names(context: Context, count: int) -> list[str]:
    names = list(context.names or numerals(count))
    if len(set(names)) == count:
        return names
    return [f"{name} (id {id})" for name, id in zip(names, context.ids, strict=True)]
