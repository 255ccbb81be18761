"""The full score on a test set."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from knnpraat.arrays import Bools
from knnpraat.commands.shared import remarks
from knnpraat.commands.shared.classifier import Answers, Classifier
from knnpraat.commands.shared.scorecard import Scorecard, Scored, grouping, split_scores
from knnpraat.engine.poll import Predictions
from knnpraat.objects import PatternList
from knnpraat.objects.labels import pick, present


def scored_answers(
    classifier: Classifier,
    answers: Answers,
    patterns: PatternList,
    labels: Sequence[str],
    by: str | None,
    among: Bools | bool = True,
) -> Scorecard:
    """Of the rows that have both an answer and a label. Speakers are the units of its interval."""
    usable = present(labels) & np.isin(np.arange(len(patterns)), answers.rows)
    remarks.require_usable(usable | np.logical_not(among), "Left out", classifier.context)
    usable &= among
    rows = np.flatnonzero(usable)
    truth, classes = classifier.truth(labels, patterns, rows)
    if patterns.groups and (known := classifier.patterns.groups):
        remarks.on_known_speakers(pick(patterns.groups, rows), known, classifier.context)
    predictions = Predictions(*(it[usable[answers.rows]] for it in answers.predictions))
    scored = Scored(truth, predictions, classes, grouping(patterns.groups, rows))
    card = scored.scorecard()
    if by:
        cards = scored.by(pick(patterns.cells(by), rows))
        card.by, grid = split_scores(patterns.heading(by), cards)
        card.grids = [grid]
    return card
