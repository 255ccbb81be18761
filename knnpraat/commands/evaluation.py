"""How good a classifier is."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from knnpraat.arrays import Ints
from knnpraat.commands.confusion import confusion_grids, count_confusions
from knnpraat.commands.context import DEFAULT_CONTEXT, Context
from knnpraat.commands.declaration import Group, command
from knnpraat.commands.results import Report
from knnpraat.commands.setting_types import Neighbours, Validating, Voting
from knnpraat.commands.shared import remarks
from knnpraat.commands.shared.instances import Instances, labels_or_none
from knnpraat.engine.resampling import Method
from knnpraat.engine.vote import Vote
from knnpraat.objects import KNN, Categories, Confusion, FeatureWeights, PatternList
from knnpraat.objects.labels import pick
from knnpraat.wording import number_text


@dataclass
class Accuracy(Report):
    """`value` is a percentage."""

    correct: int
    total: int
    balanced_accuracy: float | None = None

    @classmethod
    def of(cls, answers: Ints, truth: Ints) -> Accuracy:
        correct, total = int(np.count_nonzero(answers == truth)), len(truth)
        percent = 100 * correct / total
        text = f"{number_text(percent)} percent of the instances correctly classified."
        return cls(percent, text, correct, total)


@command("Evaluate", group=Group.EVALUATION, example="vowels test -k 5 --vote flat", emulates=True)
def evaluate(
    knn: KNN,
    patterns: PatternList,
    categories: Categories,
    weights: FeatureWeights | None = None,
    *,
    k: Neighbours = 1,
    vote: Voting = Vote.INVERSE_SQUARED_DISTANCE,
    context: Context = DEFAULT_CONTEXT,
) -> Accuracy:
    """Score a classifier on a labelled test set."""
    instances = Instances(knn, weights, context)
    trial, truth = instances.test_set(patterns, categories, instances.labels, k)
    answers = instances.rules.classify(trial, k, vote, context.progress)
    remarks.settings_used(context, k, vote)
    return Accuracy.of(answers, instances.class_numbers(truth))


@command(
    "Get accuracy estimate",
    "Evaluate",
    group=Group.EVALUATION,
    example="vowels -k 5 --method leave-one-group-out",
    emulates=True,
)
def get_accuracy_estimate(
    knn: KNN,
    weights: FeatureWeights | None = None,
    *,
    method: Validating = Method.LEAVE_ONE_OUT,
    k: Neighbours = 1,
    vote: Voting = Vote.INVERSE_SQUARED_DISTANCE,
    context: Context = DEFAULT_CONTEXT,
) -> Accuracy:
    """Estimate how well a classifier will do on new data.

    Each of its instances is held out, alone or with others, and classified by the rest.
    """
    return Accuracy.of(*_held_out(Instances(knn, weights, context), method, k, vote))


@command(
    "Cross-validate",
    "Cross validate",
    group=Group.EVALUATION,
    extension=True,
    example="vowels -k 5 --method leave-one-group-out",
    makes="{knn}_heldout",
    emulates=True,
)
def cross_validate(
    knn: KNN,
    weights: FeatureWeights | None = None,
    *,
    method: Validating = Method.LEAVE_ONE_OUT,
    k: Neighbours = 1,
    vote: Voting = Vote.INVERSE_SQUARED_DISTANCE,
    context: Context = DEFAULT_CONTEXT,
) -> tuple[Categories, Confusion]:
    """Give each instance's held-out answer, and their confusion.

    The answers are in the order of the rows that the classifier learned from, with `?` for a row
    that it skipped, so they can be saved beside the table. Balanced accuracy is the mean recall.
    """
    instances = Instances(knn, weights, context)
    answers, truth = _held_out(instances, method, k, vote)
    confusion = count_confusions(pick(instances.classes, truth), pick(instances.classes, answers))
    accuracy = Accuracy.of(answers, truth)
    accuracy.balanced_accuracy = balanced = _balanced_accuracy(answers, truth)
    accuracy.text += f"\nBalanced accuracy: {number_text(balanced)} percent."
    accuracy.grids = confusion_grids(confusion)
    context.report(accuracy)
    rows = knn.source_rows[instances.validated]
    return Categories(labels_or_none(instances.classes, answers, rows, knn.rows_offered)), confusion


def _held_out(instances: Instances, method: Method, k: int, vote: Vote) -> tuple[Ints, Ints]:
    """The answers and the truth."""
    truth = instances.labels[instances.validated]
    validation = instances.validation(method, k)
    answers = validation.held_out(
        lambda trial, progress: instances.rules.classify(trial, k, vote, progress),
        truth,
        instances.weights,
        instances.context.progress,
    )
    remarks.settings_used(instances.context, k, vote, validation.method_used)
    return answers, truth


def _balanced_accuracy(answers: Ints, truth: Ints) -> float:
    """In exact fractions, so that with classes of one size it prints just as the accuracy does."""
    from fractions import Fraction

    sizes, hits = np.bincount(truth).tolist(), np.bincount(truth, answers == truth).tolist()
    recalls = [Fraction(int(hit), size) for hit, size in zip(hits, sizes, strict=True) if size]
    return float(100 * sum(recalls) / len(recalls))
