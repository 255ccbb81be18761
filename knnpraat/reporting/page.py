"""A whole study as one web page."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from knnpraat.context import Context
from knnpraat.errors import KnnPraatError
from knnpraat.formats.web_page import WebPage
from knnpraat.objects import Categories, Confusion, PatternList
from knnpraat.objects.labels import pick
from knnpraat.plots import require_matplotlib
from knnpraat.plots.page import Page
from knnpraat.preparation.groups import group_column
from knnpraat.reporting.methods import methods
from knnpraat.reporting.score_tables import breakdown_table, confusion_overview, score_tables
from knnpraat.reporting.summary import estimate_text
from knnpraat.study.held_out import HeldOut, Study
from knnpraat.wording import counted

if TYPE_CHECKING:
    from knnpraat.plots.canvas import Drawing

# Beyond these, nobody reads a table or a figure.
_MOST_ROWS, _MOST_CLASSES_DRAWN = 200, 50
_DPI = 200


def study_page(found: HeldOut, study: Study, notes: list[str], context: Context) -> str:
    """Return the page as HTML. `notes` are those that the context has been given so far."""
    page = WebPage(f"{context.names[0] if context.names else 'KNN'}: a kNN study")
    page.paragraph(estimate_text(found), lead=True)
    _results(page, found, context)
    _speakers(page, found)
    _data(page, found)
    paragraph, references = methods(found, study)
    page.heading("Methods")
    page.paragraph(paragraph)
    if notes:
        page.heading("Notes")
        page.items(notes)
    page.heading("References")
    page.items(references)
    return page.html()


def _results(page: WebPage, found: HeldOut, context: Context) -> None:
    page.heading("Score")
    for grid in score_tables(found.card):
        page.table(*grid)
    if confusion := found.scored.confusion():
        page.heading("Confusions")
        page.table(*confusion_overview(confusion))
    try:
        require_matplotlib()
    except KnnPraatError as error:
        context.note(f"The report has no figures. {error}")
        return
    from knnpraat.plots.canvas import render

    for number, (drawing, caption) in enumerate(_figures(found, confusion)):
        if number == 0:
            page.heading("Figures")
        picture = render(drawing, Page("png", _DPI))
        page.figure(picture.content, picture.width, caption)


def _speakers(page: WebPage, found: HeldOut) -> None:
    patterns, card = found.validation.classifier.patterns, found.card
    speakers = set(patterns.groups or ())
    is_shown = speakers in (set(card.by or ()), set(card.within or ()))
    if patterns.groups and 1 < len(speakers) <= _MOST_ROWS and not is_shown:
        cards = found.scored.by(
            group_column(patterns) or "Speaker", pick(patterns.groups, found.rows)
        )
        page.heading("Each speaker")
        page.table(*breakdown_table(cards))


def _figures(found: HeldOut, confusion: Confusion | None) -> Iterator[tuple[Drawing, str]]:
    from knnpraat.reporting import classifier_pictures, pictures

    quiet, knn = Context(note=lambda _: None), found.validation.classifier.knn
    patterns = found.validation.classifier.patterns
    if confusion is None:
        pair = found.scored.truth, found.scored.predictions.answers
        drawing = classifier_pictures.predictions(*pair, knn.label_column or "Value")
        yield drawing, "Each row's held-out prediction. On the line it would be exact."
    elif len(found.scored.classes) <= _MOST_CLASSES_DRAWN:
        yield pictures.confusion(confusion, percent=True), "The held-out answers to each class."
        if np.count_nonzero(~patterns.nominal) > 1 and patterns.complete.any():
            labels = Categories(knn.labels, knn.label_column)
            drawing = pictures.scatter(patterns, labels, ellipses=True, means=True, context=quiet)
            yield drawing, "The tokens by their true class."


def _data(page: WebPage, found: HeldOut) -> None:
    classifier = found.validation.classifier
    patterns, labels = classifier.patterns, classifier.knn.labels
    page.heading("Data")
    features = [_feature(patterns, place) for place in range(min(patterns.width, _MOST_ROWS))]
    title = counted(patterns.width, "feature") + f" of {counted(len(patterns), 'row')}"
    title += f" (the first {_MOST_ROWS})" * (patterns.width > _MOST_ROWS)
    page.table(["Feature", "Missing", "Mean", "SD", "Minimum", "Maximum"], features, title)
    if 0 < len(classifier.classes) <= _MOST_ROWS:
        counts = Counter(labels)
        pairs = Counter(label for label, _ in set(zip(labels, patterns.groups or (), strict=False)))
        rows = [[it, str(counts[it]), *[str(pairs[it])] * bool(pairs)] for it in sorted(counts)]
        headings = ["Class", "Rows", *["Speakers"] * bool(pairs)]
        page.table(headings, rows, counted(len(counts), "class", "classes"))


def _feature(patterns: PatternList, place: int) -> list[str]:
    name, values = patterns.feature_headings[place], patterns.values[:, place].astype(np.float64)
    known = values[~np.isnan(values)]
    missing = str(len(values) - len(known))
    if name in patterns.levels:
        return [f"{name} ({counted(len(np.unique(known)), 'word')})", missing, *[""] * 4]
    if len(known) < 2:
        return [name, missing, *[""] * 4]
    size = float(np.abs(known).max()) or 1
    facts = known.mean(), size * (known / size).std(ddof=1), known.min(), known.max()
    # To four digits of the largest value, so that the mean of z-scores is 0.
    decimals = max(3 - int(np.floor(np.log10(size))), 0)
    return [name, missing, *(f"{it:z.{decimals}f}" for it in facts)]
