"""Whether one classifier really beats another."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations
from typing import Any

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.commands.context import DEFAULT_CONTEXT, Context
from knnpraat.commands.declaration import Group, command
from knnpraat.commands.results import Grid, Report
from knnpraat.commands.setting_types import (
    ClassPriors,
    HoldOut,
    NeighbourCount,
    SearchScore,
    Task,
    TaskChoice,
    Validating,
    Voting,
)
from knnpraat.commands.shared.classifier import Classifier
from knnpraat.commands.shared.held_out import scored_in
from knnpraat.commands.shared.scorecard import Scored, four_digits, p_text, split_scores
from knnpraat.commands.shared.summary import novelty
from knnpraat.commands.shared.targets import task_of
from knnpraat.commands.shared.tokens import combined_codes
from knnpraat.commands.shared.validation import Validation
from knnpraat.engine.parallel import stage
from knnpraat.engine.resampling import Method
from knnpraat.engine.scores import Score
from knnpraat.engine.statistics import holm_adjusted, paired_difference
from knnpraat.errors import KnnPraatError
from knnpraat.objects import KNN
from knnpraat.objects.identity import places_among
from knnpraat.objects.labels import pick
from knnpraat.options import option
from knnpraat.wording import counted, listed, numerals

_PLAN = ("method", "hold_out")


@dataclass
class Comparison(Report):
    """`value`, `interval` and `p_value` are those of the first difference."""

    interval: Sequence[float]
    p_value: float
    total: int
    scores: dict[str, dict[str, Any]]  # the full score of each KNN
    # For each pair: the first one's score less the second one's.
    differences: list[dict[str, Any]]


@command("Compare", group=Group.EVALUATION, extension=True, example="vowels lobanov")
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
    tasks = {task_of(it, task) for it in knns}
    if len(tasks) > 1:
        raise KnnPraatError(
            f"Some of these KNNs predict classes, and some numbers. Choose with {option('task')}."
        )
    regression = Task.REGRESSION in tasks
    settings: dict[str, Any] = {"k": k, "vote": vote, "priors": priors, "score": score}
    classifiers = [Classifier(it, None, context, regression=regression, **settings) for it in knns]
    shared = _shared_ids(classifiers, names, context)
    leader = min(classifiers, key=_precedence)
    if method is None and hold_out is None:
        method, hold_out = _common_plan(classifiers, shared, context)
        own = {key: it for key, it in leader.knn.defaults.items() if key not in _PLAN}
        leader.knn = replace(leader.knn, defaults=own)
    if len({it.scoring for it in classifiers}) > 1:
        raise KnnPraatError(
            f"The KNNs were made for different scores. Say which counts, with {option('score')}."
        )
    few_folds = not all(it.recipe.is_blind for it in classifiers)
    rows = np.sort(places_among(shared, leader.patterns.row_ids))
    plan = Validation(leader, method, hold_out, rows, few_folds)
    context.detail(f"method {plan.description}")
    context.used({"validation": plan.description})
    scored = []
    for number, classifier in enumerate(classifiers):
        progress = stage(context.progress, number, len(knns))
        validation = plan.for_classifier(classifier)
        predictions = validation.predict(classifier.cheap_shares, progress)
        scored.append(
            scored_in(plan, predictions)._replace(
                truth=validation.data.targets, classes=classifier.classes
            )
        )
    differences = _differences(dict(zip(names, scored, strict=True)), plan)
    cards = {name: it.scorecard() for name, it in zip(names, scored, strict=True)}
    scores, table = split_scores("KNN", dict(cards))
    first, total = differences[0], plan.data.size
    return Comparison(
        first["difference"],
        f"On {counted(total, 'shared row')}, for {novelty(plan)}:",
        first["interval"],
        first["p_value"],
        total,
        scores,
        differences,
        grids=[table._replace(title=""), _grid(differences, plan.score)],
    )


def _names(context: Context, count: int) -> list[str]:
    names = list(context.names or numerals(count))
    if len(set(names)) == count:
        return names
    return [f"{name} (id {id})" for name, id in zip(names, context.ids, strict=True)]


def _precedence(classifier: Classifier) -> tuple[Any, ...]:
    """Rank the KNNs for whose rows and groups make the folds, whichever was named first."""
    patterns, knn = classifier.patterns, classifier.knn
    return not patterns.groups, not knn.prunings, patterns.row_ids.tobytes(), patterns.groups or []


def _common_plan(
    classifiers: list[Classifier], shared: Ints, context: Context
) -> tuple[Method | None, str | None]:
    """Return the method and the held-out column that serve all: their own, or else the speakers."""
    plans = {tuple(map(it.knn.defaults.get, _PLAN)) for it in classifiers}
    groupings = {
        combined_codes([pick(groups, places_among(shared, it.patterns.row_ids))]).tobytes()
        for it in classifiers
        if (groups := it.patterns.groups)
    }
    if groupings and len(plans) > 1:
        context.note(
            "The KNNs were validated in different ways, so here their speakers are held out. "
            f"For another way, use {option('hold_out')} or {option('method')}."
        )
        plans = {(None, None)}
    method, column = min(plans, key=lambda it: (not it[1], not it[0], str(it)))
    if len({it for _, it in plans if it}) > 1 or (len(groupings) > 1 and not (method or column)):
        raise KnnPraatError(
            f"The KNNs hold out different columns. Name one with {option('hold_out')}."
        )
    return Method(str(method)) if method else None, str(column) if column else None


def _shared_ids(classifiers: list[Classifier], names: list[str], context: Context) -> Ints:
    """Of the rows that all of them have learned."""
    ids = [it.patterns.row_ids for it in classifiers]
    shared = reduce(np.intersect1d, ids)
    if not len(shared):
        raise KnnPraatError(
            f"The KNNs {listed(names)} have no rows in common. Make them from one table: a row is "
            "known by all its cells, whichever of them are features."
        )
    labels = [
        pick(it.knn.labels, places_among(shared, own))
        for it, own in zip(classifiers, ids, strict=True)
    ]
    for name, its_labels in zip(names, labels, strict=True):
        for one, other in zip(labels[0], its_labels, strict=True):
            if one != other:
                raise KnnPraatError(
                    f'The KNNs predict different things: a row that is "{one}" for {names[0]} is '
                    f'"{other}" for {name}. Make them with the same label.'
                )
    if (most := max(map(len, ids))) > len(shared):
        context.note(
            f"The KNNs share {len(shared)} of up to {most} rows. Only those are trained on and "
            "scored here."
        )
    return shared


def _differences(scored: dict[str, Scored], plan: Validation) -> list[dict[str, Any]]:
    every, found = np.arange(plan.data.size), []
    losses = {
        name: plan.classifier.scoring.of(it.truth).losses(it.predictions.answers, every)
        for name, it in scored.items()
    }
    for first, second in combinations(scored, 2):
        gains, one_row = _gains(losses[first], losses[second], plan.data.is_regression)
        tests = [paired_difference(gains, it, one_row) for it in scored[first].samples()]
        tested = max(tests, key=lambda it: it.interval.width)
        found.append(
            {"first": first, "second": second, "difference": tested.mean}
            | {"interval": list(tested.interval), "p_value": tested.p_value}
        )
    adjusted = holm_adjusted(np.array([it["p_value"] for it in found])).tolist()
    return [it | {"p_holm": p} for it, p in zip(found, adjusted, strict=True)]


def _gains(first: Floats, second: Floats, regression: bool) -> tuple[Floats, float]:
    """Each row's part in the difference of the scores, and how large a single row's may be."""
    if not regression:
        return 100 * (second - first), 100
    # The difference of two RMSEs is that of their squares, over their sum.
    both = math.sqrt(first.mean()) + math.sqrt(second.mean()) or 1
    return (first - second) / both, both / 4


def _grid(differences: list[dict[str, Any]], score: Score) -> Grid:
    def text(value: float) -> str:
        return f"{value:+z.1f}" if score.unit else "+" * (value >= 0) + four_digits(value)

    several = len(differences) > 1
    rows = [
        [
            f"{it['first']} - {it['second']}",
            text(it["difference"]),
            " to ".join(map(text, it["interval"])),
            p_text(it["p_value"]),
            *[p_text(it["p_holm"])] * several,
        ]
        for it in differences
    ]
    headings = ["KNNs", "Difference", "95 % interval", "p", *["p after Holm"] * several]
    return Grid(headings, rows, f"{score.title}{', in points' if score.unit else ''}:")
