"""Answering a new table, and scoring the answers if it has the labels."""

from __future__ import annotations

from typing import NamedTuple

from knnpraat.errors import KnnPraatError
from knnpraat.names import matched
from knnpraat.objects import KNN, Categories, PatternList
from knnpraat.objects.labels import is_present, present, spelled_like
from knnpraat.objects.numbers import are_numbers
from knnpraat.options import option
from knnpraat.preparation.alignment import with_speakers_like
from knnpraat.preparation.class_conditions import with_statistics_of
from knnpraat.preparation.known_rows import own_instances
from knnpraat.preparation.rows import labels_for
from knnpraat.preparation.targets import Task, task_of
from knnpraat.recipe import prepare
from knnpraat.study.answers import Answers
from knnpraat.study.classifier import Classifier
from knnpraat.study.scorecard import Scorecard
from knnpraat.study.testing import score_answers
from knnpraat.study.unfamiliar import unfamiliar_rows


class Leeway(NamedTuple):
    """What the user allows that would otherwise be avoided or refused."""

    normalize_all: bool = False
    unfamiliar: bool = False


def label_rows(
    classifier: Classifier,
    patterns: PatternList,
    truth: Categories | None,
    every_share: bool,
    by: str | None,
    leeway: Leeway,
    tokens: PatternList | None = None,
) -> tuple[PatternList, Answers, Scorecard | None]:
    """Return the table with a row for each answer, the answers, and the score of the new rows.

    `tokens` are all rows of the same speakers, if the patterns are only some classes of those.
    """
    knn, context = classifier.knn, classifier.context
    if every_share and not classifier.classes:
        raise KnnPraatError(f"This KNN predicts a number. Leave out {option('shares', True)}.")
    truth = labels_for(patterns, truth) if truth else _own_labels(knn, patterns)
    if by and truth is None:
        raise KnnPraatError(f"{option('by')} splits a score, and this table has no labels.")
    patterns = with_speakers_like(patterns, classifier.patterns)
    queries, truth, table = prepare(knn, patterns, truth, context)
    if tokens:
        quiet = context._replace(note=lambda _: None, detail=lambda _: None)
        queries = with_statistics_of(queries, prepare(knn, tokens, None, quiet).patterns)
    asked = classifier.queries(queries, leeway.normalize_all)
    far = unfamiliar_rows(classifier, queries, asked, truth is not None, leeway.unfamiliar)
    for_score = classifier.cheap_shares if truth else 0  # otherwise the winner's share will do
    shares = len(classifier.classes) if every_share else for_score or 1
    answers = classifier.answer(queries, shares, asked)._replace(unfamiliar=far)
    return table, answers, _score(classifier, answers, queries, truth.labels, by) if truth else None


def is_scorable(knn: KNN, labels: Categories) -> bool:
    """Say whether these are labels at all: an uncoded table may have a stand-in in the column."""
    found = list(filter(is_present, set(labels.labels)))
    if task_of(knn) is Task.REGRESSION:
        return are_numbers(found)
    return not set(spelled_like(found, knn.labels)).isdisjoint(knn.labels)


def _own_labels(knn: KNN, patterns: PatternList) -> Categories | None:
    """Return the column that is named as the KNN's label was, if it holds any of its labels."""
    for name in matched([knn.label_column or ""], list(patterns.other_columns)).values():
        if is_scorable(knn, labels := Categories(patterns.other_columns[name], name)):
            return labels
    return None


def _score(
    classifier: Classifier,
    answers: Answers,
    queries: PatternList,
    labels: list[str],
    by: str | None,
) -> Scorecard | None:
    """Score only the new rows, as a training row is its own nearest neighbour."""
    labelled = present(labels) & answers.answered
    new = own_instances(queries, classifier.patterns, among=labelled) < 0
    if not new.all():
        classifier.context.note("The training rows are left out of any score.")
        if not (new & labelled).any():
            return None
    return score_answers(classifier, answers, queries, labels, by, among=new)
