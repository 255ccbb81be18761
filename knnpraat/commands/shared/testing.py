"""The full score on a test set."""

from __future__ import annotations

from knnpraat.commands.shared.classifier import TestSet
from knnpraat.commands.shared.scorecard import Scorecard, Scored, grouping, split_scores
from knnpraat.engine.poll import Predictions
from knnpraat.objects import PatternList
from knnpraat.objects.labels import pick


def scored_on(
    test: TestSet, predictions: Predictions, patterns: PatternList, by: str | None
) -> Scorecard:
    """The test set's speakers are the units of its interval."""
    scored = Scored(test.truth, predictions, test.classes, grouping(patterns.groups, test.rows))
    card = scored.scorecard()
    if by:
        cards = scored.by(pick(patterns.cells(by), test.rows))
        card.by, grid = split_scores(patterns.heading(by), cards)
        card.grids = [grid]
    return card
