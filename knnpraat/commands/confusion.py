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
from knnpraat.errors import KnnPraatError
from knnpraat.objects import Categories, Confusion
from knnpraat.objects.labels import encode, present
from knnpraat.wording import counted

MOST_CLASSES = 5000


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
    context.report(
        ClassScores(None, "", *class_scores(confusion), grids=confusion_grids(confusion))
    )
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
    counts = (
        [label, *(f"{count:.10g}" for count in row)]
        for label, row in zip(confusion.row_labels, confusion.values, strict=True)
    )
    grids = [Grid(["", *confusion.column_labels], counts, "True class (rows) by answer (columns):")]
    if _has_scores(confusion):
        precision, recall = class_scores(confusion)
        scores = [[label, _percent(precision[label]), _percent(recall[label])] for label in recall]
        grids.append(Grid(["Class", "Precision", "Recall"], scores))
    return grids


def _has_scores(confusion: Confusion) -> bool:
    """One from a file or a script may lack labels, repeat them, or hold any numbers."""
    sides = confusion.row_labels, confusion.column_labels
    distinct = all(len(set(labels)) == len(labels) for labels in sides)
    return distinct and bool(np.all(np.isfinite(confusion.values) & (confusion.values >= 0)))


def _percent(fraction: float) -> str:
    return "?" if np.isnan(fraction) else f"{100 * fraction:.1f} %"
