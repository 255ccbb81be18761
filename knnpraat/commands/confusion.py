"""Comparing answers with the truth."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.commands.context import DEFAULT_CONTEXT, Context
from knnpraat.commands.declaration import Group, command
from knnpraat.commands.results import Grid, Report
from knnpraat.commands.settings import About
from knnpraat.commands.shared.rows import beside
from knnpraat.commands.shared.scorecard import class_grid
from knnpraat.errors import KnnPraatError
from knnpraat.objects import Categories, Confusion
from knnpraat.objects.labels import encode, present
from knnpraat.wording import counted

MOST_CLASSES = 5000
_MOST_COLUMNS_SHOWN, _CONFUSIONS_SHOWN = 50, 20


class Truth(StrEnum):
    FIRST = "first"
    SECOND = "second"


@dataclass
class ClassScores(Report):
    precision: dict[str, float]
    recall: dict[str, float]


@command(
    "To Confusion", group=Group.EVALUATION, example="test vowels_test", makes="{first}_{second}"
)
def to_confusion(
    first: Categories,
    second: Categories,
    *,
    truth: Annotated[
        Truth, About("Which of the two holds the true labels.", extension=True)
    ] = Truth.FIRST,
    context: Context = DEFAULT_CONTEXT,
) -> Confusion:
    """Count which classes were taken for which.

    Rows are true classes and columns are answers. Shows each class's precision and recall.
    """
    if len(first) != len(second):
        raise KnnPraatError(
            f"The two Categories have {len(first)} and {len(second)} labels; "
            "they must label the same rows."
        )
    second = beside(first, second, "The two Categories")
    true, answers = (first, second) if truth is Truth.FIRST else (second, first)
    labelled = np.flatnonzero(present(true.labels) & present(answers.labels))
    if len(labelled) == 0:
        raise KnnPraatError(
            f"No row has a label in both Categories ({counted(len(true), 'row')} in all). "
            'An empty label and "?" count as no label.'
        )
    if len(labelled) < len(true):
        context.note(f"Left out {counted(len(true) - len(labelled), 'row')} without a label.")
        true, answers = true.take(labelled), answers.take(labelled)
    confusion = count_confusions(true.labels, answers.labels)
    grids = [confusion_overview(confusion), *_class_table(confusion)]
    context.report(ClassScores(None, "", *class_scores(confusion), grids=grids))
    return confusion


def count_confusions(true: list[str], answers: list[str]) -> Confusion:
    (stimuli, rows), (responses, columns) = encode(true), encode(answers)
    if len(stimuli) * len(responses) > MOST_CLASSES**2:
        raise KnnPraatError(
            f"A Confusion takes at most {MOST_CLASSES} classes, "
            f"and these labels have {max(len(stimuli), len(responses))}."
        )
    counts = np.zeros((len(stimuli), len(responses)))
    np.add.at(counts, (rows, columns), 1)
    return Confusion(counts, stimuli, responses)


def class_scores(confusion: Confusion) -> tuple[dict[str, float], dict[str, float]]:
    """Each class's precision and recall; NaN where it was never answered, or never true."""
    rows = {label: row for row, label in enumerate(confusion.row_labels)}
    columns = {label: column for column, label in enumerate(confusion.column_labels)}
    hits = {it: confusion.values[rows[it], columns[it]] for it in rows.keys() & columns.keys()}

    def shares(places: dict[str, int], totals: Floats) -> dict[str, float]:
        return {
            label: float(hits.get(label, 0) / totals[places[label]])
            if label in places and totals[places[label]]
            else np.nan
            for label in sorted(rows | columns)
        }

    return shares(columns, confusion.values.sum(axis=0)), shares(rows, confusion.values.sum(axis=1))


def confusion_grids(confusion: Confusion) -> list[Grid]:
    """Every cell, however many there are."""
    return [_matrix(confusion), *_class_table(confusion)]


def confusion_overview(confusion: Confusion) -> Grid:
    """The matrix; or, where nobody could read that, the commonest confusions."""
    counts, true, said = confusion.values, confusion.row_labels, confusion.column_labels
    if max(counts.shape) <= _MOST_COLUMNS_SHOWN:
        return _matrix(confusion)
    wrong = [
        (row, column) for row, column in np.argwhere(counts).tolist() if true[row] != said[column]
    ]
    wrong.sort(key=lambda cell: -counts[cell])
    rows = [[true[it[0]], said[it[1]], f"{counts[it]:.10g}"] for it in wrong[:_CONFUSIONS_SHOWN]]
    title = f"The commonest confusions among {len(true)} classes:"
    return Grid(["True class", "Answer", "Rows"], rows, title)


def _matrix(confusion: Confusion) -> Grid:
    counts = (
        [label, *(f"{count:.10g}" for count in row)]
        for label, row in zip(confusion.row_labels, confusion.values, strict=True)
    )
    return Grid(["", *confusion.column_labels], counts, "True class (rows) by answer (columns):")


def _class_table(confusion: Confusion) -> list[Grid]:
    if not _has_scores(confusion):
        return []
    precision, recall = class_scores(confusion)
    return [class_grid({"Precision": precision, "Recall": recall})]


def _has_scores(confusion: Confusion) -> bool:
    """One from a file or a script may lack labels, repeat them, or hold any numbers."""
    sides = confusion.row_labels, confusion.column_labels
    distinct = all(len(set(labels)) == len(labels) for labels in sides)
    return distinct and bool(np.all(np.isfinite(confusion.values) & (confusion.values >= 0)))
