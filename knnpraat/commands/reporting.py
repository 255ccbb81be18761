"""A whole study as one web page."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import numpy as np

from knnpraat.commands.confusion import confusion_overview, count_confusions
from knnpraat.commands.context import DEFAULT_CONTEXT, Context
from knnpraat.commands.declaration import Group, command
from knnpraat.commands.files import require_room
from knnpraat.commands.setting_types import (
    ByColumn,
    ClassPriors,
    Force,
    HoldOut,
    NeighbourCount,
    Permutations,
    Seed,
    Task,
    TaskChoice,
    Validating,
    Voting,
    WithinColumn,
)
from knnpraat.commands.settings import About
from knnpraat.commands.shared.classifier import Classifier
from knnpraat.commands.shared.held_out import HeldOut, Study, held_out
from knnpraat.commands.shared.methods import Methods
from knnpraat.commands.shared.scorecard import WithScore, split_scores
from knnpraat.commands.shared.summary import estimate_text
from knnpraat.commands.shared.targets import task_of
from knnpraat.commands.shared.validation import group_column
from knnpraat.errors import KnnPraatError
from knnpraat.formats.web_page import WebPage
from knnpraat.objects import KNN, Categories, Confusion, FeatureWeights, PatternList
from knnpraat.objects.labels import pick
from knnpraat.plots import require_matplotlib
from knnpraat.plots.page import Page
from knnpraat.wording import counted

if TYPE_CHECKING:
    from knnpraat.plots.canvas import Drawing

# Beyond these, nobody reads a table or a figure.
_MOST_ROWS, _MOST_CLASSES_DRAWN = 200, 50
_DPI = 200


@command("Report", group=Group.EVALUATION, extension=True, example="vowels -o study.html")
def report(
    knn: KNN,
    weights: FeatureWeights | None = None,
    *,
    output: Annotated[Path, About("The .html file to write.", flag="-o")],
    method: Validating = None,
    hold_out: HoldOut = None,
    k: NeighbourCount = None,
    vote: Voting = None,
    priors: ClassPriors = None,
    by: ByColumn = None,
    within: WithinColumn = None,
    permutations: Permutations = 0,
    task: TaskChoice = None,
    seed: Seed = 0,
    force: Force = False,
    context: Context = DEFAULT_CONTEXT,
) -> WithScore:
    """Write a classifier's held-out score as a web page, with all that a paper needs.

    The one file opens offline. It has the data, the score, tables, figures, and a methods paragraph
    with the settings that were used and the literature to cite.
    """
    from knnpraat.formats.disk import written_whole

    if output.suffix.lower() not in (".html", ".htm"):
        raise KnnPraatError(f"A report is a web page, so {output} must end in .html.")
    require_room(output, force, context)
    notes: list[str] = []

    def note(text: str, tell: Callable[[str], None] = context.note) -> None:
        notes.append(text)
        tell(text)

    context = context._replace(note=note)
    regression = task_of(knn, task) is Task.REGRESSION
    classifier = Classifier(
        knn, weights, context, k=k, vote=vote, priors=priors, regression=regression
    )
    study = Study(method, hold_out, by, within, permutations, seed)
    found = held_out(classifier, study)
    page = WebPage(f"{context.names[0] if context.names else 'KNN'}: a kNN study")
    page.paragraph(estimate_text(found), lead=True)
    _results(page, found, context)
    _speakers(page, found)
    _data(page, found)
    _methods(page, Methods(found, study), notes)
    with written_whole(output) as draft:
        draft.write_text(page.html(), encoding="utf-8", errors="backslashreplace")
    return WithScore(found.card.value, f"{estimate_text(found)}\nWrote {output}.", found.card)


def _results(page: WebPage, found: HeldOut, context: Context) -> None:
    card, scored = found.card, found.scored
    page.heading("Score")
    for grid in (card.overview(), *card.class_table(), *card.grids):
        page.table(*grid)
    confusion = None
    if scored.classes:
        labels = (pick(scored.classes, it) for it in (scored.truth, scored.predictions.answers))
        confusion = count_confusions(*labels)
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
        cards = found.scored.by(pick(patterns.groups, found.rows))
        page.heading("Each speaker")
        page.table(*split_scores(group_column(patterns) or "Speaker", cards)[1])


def _figures(found: HeldOut, confusion: Confusion | None) -> Iterator[tuple[Drawing, str]]:
    from knnpraat.commands.shared import classifier_pictures, pictures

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


def _methods(page: WebPage, methods: Methods, notes: list[str]) -> None:
    page.heading("Methods")
    page.paragraph(methods.paragraph)
    if notes:
        page.heading("Notes")
        page.items(notes)
    page.heading("References")
    page.items(methods.references)
