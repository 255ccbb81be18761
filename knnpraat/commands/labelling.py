"""From a classifier and a new table to that table with its answers, in one step."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np

from knnpraat.arrays import Array, Bools, Floats
from knnpraat.commands.context import DEFAULT_CONTEXT, Context
from knnpraat.commands.declaration import Group, command, declaration_of
from knnpraat.commands.files import table_file
from knnpraat.commands.importing import import_table
from knnpraat.commands.results import NOT_IN_JSON, Named
from knnpraat.commands.setting_types import (
    ByColumn,
    ClassPriors,
    Force,
    NeighbourCount,
    Task,
    Voting,
)
from knnpraat.commands.settings import About
from knnpraat.commands.shared.classifier import Answers, Classifier
from knnpraat.commands.shared.familiar import own_instances
from knnpraat.commands.shared.new_tables import imported, options_for
from knnpraat.commands.shared.prepared import prepared_like, with_speakers_like
from knnpraat.commands.shared.rows import labels_for
from knnpraat.commands.shared.scorecard import Scorecard, WithScore
from knnpraat.commands.shared.targets import task_of
from knnpraat.commands.shared.testing import scored_answers
from knnpraat.commands.shared.tokens import tokens_like
from knnpraat.errors import KnnPraatError
from knnpraat.notebook import ROWS_SHOWN, html_block, html_table
from knnpraat.objects import KNN, NO_LABEL, Categories, FeatureWeights, PatternList, TableOfReal
from knnpraat.objects.data_frames import Source
from knnpraat.objects.labels import present, spelled_like
from knnpraat.objects.numbers import are_numbers
from knnpraat.options import option
from knnpraat.wording import counted, listed

if TYPE_CHECKING:
    from pandas import DataFrame

    from knnpraat.formats.tables.original import Original


@dataclass
class Labelled(WithScore):
    """With an entry for each row: its answer, and that answer's share of the vote."""

    answers: list[str] | list[float]
    share: list[float] | None = None
    shares: dict[str, list[float]] | None = None  # of each class
    filled: list[bool] | None = None  # whether the answer rests on values that were filled in
    # The user's table and the new columns, side by side.
    table: Sequence[Named] = field(default=(), repr=False, metadata=NOT_IN_JSON)

    def __len__(self) -> int:
        return len(self.answers)

    def __iter__(self) -> Iterator[str | float]:
        return iter(self.answers)

    def __getitem__(self, rows: Any) -> Any:
        return self.answers[rows] if isinstance(rows, int) else np.asarray(self)[rows]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.answers, dtype or (float if self.share is None else object))

    def to_frame(self) -> DataFrame:
        """The user's table with the new columns. A data frame keeps its index and its dtypes."""
        from knnpraat.formats.tables.data_frame import frame_of

        return frame_of(self.table, self.frame)

    @property
    def summary(self) -> str:
        measure = "RMSE" if self.share is None else "accuracy"
        score = f", {measure} {self.score.figure(self.value)}" if self.score else ""
        return counted(len(self), "answer") + score

    def _repr_html_(self) -> str:
        from knnpraat.formats.tables.export import side_by_side, text_rows

        headings, *rows = islice(text_rows(side_by_side(self.table)), 1 + ROWS_SHOWN)
        score = [self.score.overview().html()] if self.score else []
        return html_block(self.summary, [html_table(headings, rows, len(self)), *score])


@command("Classify", group=Group.FIRST_STEPS, extension=True, example="vowels test -o answers.csv")
def classify(
    knn: KNN,
    patterns: PatternList,
    categories: Categories | None = None,
    weights: FeatureWeights | None = None,
    *,
    output: Annotated[
        Path | None,
        About("The .csv, .tsv or .xlsx file to write. Default: standard output.", flag="-o"),
    ] = None,
    shares: Annotated[bool, About("Add every class's share of the vote.")] = False,
    k: NeighbourCount = None,
    vote: Voting = None,
    priors: ClassPriors = None,
    by: ByColumn = None,
    force: Force = False,
    context: Context = DEFAULT_CONTEXT,
) -> Labelled:
    """Add a classifier's answers to a table, and score them if the table has the labels.

    Columns are found by name, and prepared as they were for training. The new columns are answer,
    its share of the vote, and filled where an answer rests on values that were missing.
    """
    return _classify(
        knn,
        patterns,
        categories,
        weights,
        None,
        output=output,
        shares=shares,
        k=k,
        vote=vote,
        priors=priors,
        by=by,
        force=force,
        context=context,
    )


def _classify(
    knn: KNN,
    patterns: PatternList,
    categories: Categories | None,
    weights: FeatureWeights | None,
    original: Original | None,
    *,
    output: Path | None,
    shares: bool,
    by: str | None,
    force: bool,
    context: Context,
    **voting: Any,
) -> Labelled:
    """`original` has the cells of the files that the patterns were just read from, if any."""
    output = table_file(output, force, context)
    regression = task_of(knn) is Task.REGRESSION
    if regression and shares:
        raise KnnPraatError(f"This KNN predicts a number. Leave out {option('shares', True)}.")
    classifier = Classifier(knn, weights, context, **voting, regression=regression)
    truth = labels_for(patterns, categories) if categories else _own_labels(knn, patterns)
    patterns = with_speakers_like(patterns, classifier.patterns)
    patterns, truth = tokens_like(patterns, truth, classifier.patterns, context)
    queries = prepared_like(patterns, classifier.patterns, context)
    wanted = len(classifier.classes) if shares or regression else classifier.cheap_shares or 1
    answers = classifier.answer(queries, wanted, truth.labels if truth else None)
    card = _score(classifier, answers, queries, truth, by)
    labelled = _labelled(patterns, answers, shares, card, _vacant_suffix(patterns, context))
    grids = [card.overview(), *card.class_table(), *card.grids] if card else []
    if patterns.tracks:  # a token's row is none of the file's
        original = None
    if output:
        from knnpraat.formats.tables import write_table

        write_table(output, labelled.table, original)
        labelled.text = f"Wrote {counted(len(patterns), 'row')} to {output}."
        labelled.grids = grids
    else:
        labelled.text = _as_csv(labelled.table, original)
        for grid in grids:
            context.detail(grid)
    return labelled


@command(
    "Classify table",
    group=Group.FIRST_STEPS,
    extension=True,
    subcommand="classify",
    example="vowels data/vowels-test.csv -o labelled.csv",
    adopts=(classify, import_table),
)
def classify_table(
    knn: KNN,
    weights: FeatureWeights | None = None,
    *,
    files: Annotated[Sequence[Source], About("The files; - is standard input.", argument=True)],
    context: Context = DEFAULT_CONTEXT,
    **settings: Any,
) -> Labelled:
    """Give it a table, with any of import's options, or else name a PatternList."""
    own = {name: settings.pop(name) for name in declaration_of(classify).settings}
    table_file(own["output"], own["force"], context)  # refused before a long read
    usual = declaration_of(import_table).settings
    given = {name: it for name, it in settings.items() if it != usual[name].default}
    reports: list[Any] = []
    reading = context._replace(report=reports.append)
    _, patterns, labels = imported(files, options_for(knn, files, given), reading)
    context.detail(reports[-1].text.split("\n")[0])
    if labels and "label" not in given and not _is_scorable(knn, labels, context):
        labels = None
    return _classify(knn, patterns, labels, weights, reports[-1].original, **own, context=context)


def _own_labels(knn: KNN, patterns: PatternList) -> Categories | None:
    """The patterns' column that is named as the KNN's label was, if it holds any of its labels."""
    wanted = (knn.label_column or "").casefold()
    for name, cells in patterns.other_columns.items():
        if name.casefold() == wanted and _is_scorable(knn, found := Categories(cells, name)):
            return found
    return None


def _is_scorable(knn: KNN, labels: Categories, context: Context | None = None) -> bool:
    """A table that is yet to be coded may have the column, empty or with a stand-in."""
    found = set(labels.labels)
    if task_of(knn) is Task.REGRESSION:
        scorable = are_numbers(found - {"", NO_LABEL})
    else:
        scorable = not set(spelled_like(list(found), knn.labels)).isdisjoint(knn.labels)
    if context and not scorable and present(labels.labels).any():
        context.note(
            f"The answers are not scored, as the KNN knows none of the labels in this table: "
            f"{listed(sorted(found), most=6)}."
        )
    return scorable


def _score(
    classifier: Classifier,
    answers: Answers,
    queries: PatternList,
    truth: Categories | None,
    by: str | None,
) -> Scorecard | None:
    """Of the new rows alone: a training row is its own nearest neighbour."""
    if truth is None:
        if by:
            raise KnnPraatError(f"{option('by')} splits a score, and this table has no labels.")
        return None
    labelled = present(truth.labels) & np.isin(np.arange(len(queries)), answers.rows)
    new = own_instances(queries, classifier.patterns, among=labelled) < 0
    if not new.all():
        classifier.context.note("The training rows are left out of any score.")
        if not (new & labelled).any():
            return None
    return scored_answers(classifier, answers, queries, truth.labels, by, among=new)


def _vacant_suffix(patterns: PatternList, context: Context) -> str:
    """Earlier answers stay, as someone may have corrected them."""
    taken = {name.casefold() for name in [*patterns.other_columns, *patterns.feature_names]}
    suffixes = chain([""], (f"_{number}" for number in count(2)))
    suffix = next(it for it in suffixes if not taken & {f"answer{it}", f"share{it}", f"filled{it}"})
    if suffix:
        context.note(
            f"The table has columns of those names, so the new answers are answer{suffix}."
        )
    return suffix


def _labelled(
    patterns: PatternList, answers: Answers, every_share: bool, card: Scorecard | None, suffix: str
) -> Labelled:
    numbers = answers.numbers()
    labelled = Labelled(card and card.value, "", card, numbers.values[:, 0].tolist())
    columns: dict[str, Floats] = {f"answer{suffix}": numbers.values[:, 0]}
    table = [Named("table", patterns)]
    if answers.classes:
        labelled.answers = answers.categories().labels
        table.append(Named("knn", Categories(labelled.answers, f"answer{suffix}")))
        columns = {f"share{suffix}": numbers.values.max(axis=1)}
        labelled.share = columns[f"share{suffix}"].tolist()
    if every_share:
        by_class = dict(zip(answers.classes, numbers.values.T, strict=True))
        columns |= {f"share{suffix}_{label}": it for label, it in by_class.items()}
        labelled.shares = {label: it.tolist() for label, it in by_class.items()}
    table.append(Named("knn", TableOfReal(np.column_stack([*columns.values()]), [], [*columns])))
    if answers.filled.any():
        labelled.filled = answers.filled.tolist()
        table.append(Named("knn", Categories(_yes_or_no(answers.filled), f"filled{suffix}")))
    labelled.table = table
    return labelled


def _yes_or_no(marks: Bools) -> list[str]:
    return ["yes" if it else "no" for it in marks.tolist()]


def _as_csv(table: Sequence[Named], original: Original | None) -> str:
    from knnpraat.formats.tables import print_table

    text = io.StringIO()
    print_table(table, text, original)
    return text.getvalue().removesuffix("\n")
