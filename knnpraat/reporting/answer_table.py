"""The user's table with the answers beside it."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from knnpraat.arrays import Array, Bools, Floats
from knnpraat.context import Context
from knnpraat.names import folded
from knnpraat.notebook import ROWS_SHOWN, html_block, html_table
from knnpraat.objects import Categories, PatternList, TableOfReal
from knnpraat.reporting.score_tables import overview, score_tables
from knnpraat.results import NOT_IN_JSON, Named
from knnpraat.study.answers import Answers
from knnpraat.study.scorecard import Scorecard, WithScore
from knnpraat.wording import counted

if TYPE_CHECKING:
    from pandas import DataFrame

    from knnpraat.formats.tables.original import Original


@dataclass
class Labelled(WithScore):
    """The result of `classify`: each row's answer, and that answer's share of the vote."""

    answers: list[str] | list[float]
    share: list[float] | None = None
    shares: dict[str, list[float]] | None = None  # of each class
    filled: list[bool] | None = None  # whether the answer rests on values that were filled in
    normalized: list[bool] | None = None  # if some speakers could not be normalized: which were
    unfamiliar: list[bool] | None = None  # whether the row is far from all that was learned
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
        """Return the table with the new columns. A data frame keeps its index and its dtypes."""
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
        score = [overview(self.score).html()] if self.score else []
        return html_block(self.summary, [html_table(headings, rows, len(self)), *score])


def _vacant_suffix(patterns: PatternList, marks: Iterable[str], context: Context) -> str:
    """Find a suffix for the new columns. Earlier answers stay: someone may have corrected them."""
    taken = {folded(name) for name in [*patterns.other_columns, *patterns.feature_names]}
    suffixes = chain([""], (f"_{number}" for number in count(2)))
    names = "answer", "share", *marks
    suffix = next(it for it in suffixes if not taken & {name + it for name in names})
    if suffix:
        context.note(
            f"The table has columns of those names, so the new answers are answer{suffix}."
        )
    return suffix


def with_answers(
    patterns: PatternList,
    answers: Answers,
    every_share: bool,
    card: Scorecard | None,
    context: Context,
) -> Labelled:
    """Set the answers beside the table, in columns whose names it does not have yet."""
    marks = {"filled": answers.filled, "unfamiliar": answers.unfamiliar}
    marks = {name: rows for name, rows in marks.items() if rows.any()}
    if answers.normalized is not None and not answers.normalized.all():
        marks["normalized"] = answers.normalized
    numbers, suffix = answers.numbers(), _vacant_suffix(patterns, ["filled", *marks], context)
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
    for name, rows in marks.items():
        setattr(labelled, name, rows.tolist())
        table.append(Named("knn", Categories(_yes_or_no(rows), name + suffix)))
    labelled.table = table
    return labelled


def _yes_or_no(marks: Bools) -> list[str]:
    return ["yes" if it else "no" for it in marks.tolist()]


def delivered(
    labelled: Labelled, output: Path | None, original: Original | None, context: Context
) -> Labelled:
    """Write the table to a file, or else make it the text, with the score as a detail."""
    from knnpraat.formats.tables import print_table, write_table

    grids = score_tables(labelled.score) if labelled.score else []
    if output:
        write_table(output, labelled.table, original)
        labelled.text, labelled.grids = f"Wrote {counted(len(labelled), 'row')} to {output}.", grids
        return labelled
    text = io.StringIO()
    print_table(labelled.table, text, original)
    labelled.text = text.getvalue().removesuffix("\n")
    for grid in grids:
        context.detail(grid)
    return labelled
