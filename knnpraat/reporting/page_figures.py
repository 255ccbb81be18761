"""The figures of a report, each with its caption."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from knnpraat.context import Context
from knnpraat.objects import NO_LABEL, Categories
from knnpraat.plots import charts
from knnpraat.plots.canvas import Drawing
from knnpraat.reporting import classifier_pictures, pictures
from knnpraat.study.columns import rows_by_value, values_in
from knnpraat.study.findings import Findings
from knnpraat.study.held_out import HeldOut

_MOST_CLASSES_DRAWN, _MOST_PANELS, _PANELS_PER_FIGURE = 50, 200, 16
_QUIET = Context(note=lambda _: None)


def figures(findings: Findings) -> Iterator[tuple[Drawing, str]]:
    found = findings.held_out
    classifier, scored = found.validation.classifier, found.scored
    if not scored.classes:
        pair = scored.truth, scored.predictions.answers
        drawing = classifier_pictures.predictions(*pair, classifier.knn.label_column or "Value")
        yield drawing, "The held-out predictions. On the line they would be exact."
        return
    if len(scored.classes) > _MOST_CLASSES_DRAWN:
        return
    if not found.within:
        yield from _roc(found)
    if confusion := scored.confusion():
        yield pictures.confusion(confusion, percent=True), "The held-out answers to each class."
    patterns = classifier.patterns
    if np.count_nonzero(~patterns.nominal) < 2 or not patterns.complete.any():
        return
    labels = Categories(classifier.knn.labels, classifier.knn.label_column)
    if findings.study.within:
        yield from _panels(found, labels, findings.study.within)
    else:
        drawing = pictures.scatter(patterns, labels, ellipses=True, means=True, context=_QUIET)
        yield drawing, "The tokens by their true class."


def _roc(found: HeldOut) -> Iterator[tuple[Drawing, str]]:
    card, positive = found.card, found.scored.positive
    if positive is None or card.sensitivity is None or card.specificity is None:
        return
    own = 1 - card.specificity, card.sensitivity
    yield (
        partial(charts.draw_roc, curve=found.scored.roc_curve(positive), own=own),
        f'The ROC curve for finding "{card.positive}", over all cut-offs of its share (AUC '
        f"{card.auc:.3f}). The dot marks the answers that were scored.",
    )


def _panels(found: HeldOut, labels: Categories, column: str) -> Iterator[tuple[Drawing, str]]:
    """Draw a panel for each value of the column, in as many figures as keep them legible."""
    patterns = found.validation.classifier.patterns
    by_value = rows_by_value(values_in(patterns, column, found.validation.classifier.knn))
    parts = [it for name, it in by_value.items() if name != NO_LABEL]
    if len(parts) > _MOST_PANELS:
        return
    for places in np.array_split(np.arange(len(parts)), math.ceil(len(parts) / _PANELS_PER_FIGURE)):
        rows = np.concatenate([parts[place] for place in places])
        if patterns.complete[rows].any():
            some = patterns.take(rows), labels.take(rows)
            drawing = pictures.scatter(*some, ellipses=True, facet=column, context=_QUIET)
            yield drawing, f"The tokens of each {found.within}, by their true class."
