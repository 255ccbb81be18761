"""Scores as tables for people."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from knnpraat.engine.scores import Score
from knnpraat.objects import Confusion
from knnpraat.results import Grid
from knnpraat.study.confusion import class_scores
from knnpraat.study.scorecard import Breakdown, Scorecard, four_digits
from knnpraat.wording import counted

_MOST_CLASSES_SHOWN, _WORST_SHOWN = 100, 20
_MOST_COLUMNS_SHOWN, _CONFUSIONS_SHOWN = 50, 20


def score_tables(card: Scorecard) -> list[Grid]:
    """Return the overview, the scores of each class, and those for each value of a column."""
    return [overview(card), *class_table(card), *map(breakdown_table, card.breakdowns)]


def overview(card: Scorecard) -> Grid:
    span = f"95 % interval {_span(card)}" if card.interval else ""
    if card.rmse is None:
        rows = [
            ["Accuracy", card.figure(card.value), span],
            ["Baseline", card.figure(card.baseline), "always answering the commonest class"],
            ["Balanced accuracy", card.figure(card.balanced_accuracy), "the mean recall"],
            ["Cohen's kappa", _fixed(card.kappa, 2), ""],
            ["AUC", _fixed(card.auc, 3), ""],
        ]
    else:
        rows = [
            ["RMSE", card.figure(card.value), span],
            ["Baseline", card.figure(card.baseline), "the RMSE of always answering the mean"],
            ["MAE", card.figure(card.mae), ""],
            ["R²", _fixed(card.r2, 2), ""],
        ]
    rows.append(["p", _p_text(card.p_value), f"against {card.permutations} shufflings"])
    return Grid(["Score", "Value", ""], [["n", str(card.total), ""], *(it for it in rows if it[1])])


def class_table(card: Scorecard) -> list[Grid]:
    if card.precision is None or card.recall is None or card.f1 is None:
        return []
    return [_by_class({"Precision": card.precision, "Recall": card.recall, "F1": card.f1})]


def breakdown_table(breakdown: Breakdown) -> Grid:
    """Return a row for each value of a column, with its scores or the reason why it has none."""
    column, cards = breakdown
    scored = [it for it in cards.values() if isinstance(it, Scorecard)]
    readings: dict[str, Callable[[Scorecard], str]] = {
        "n": lambda it: str(it.total),
        "Accuracy" if scored[0].rmse is None else "RMSE": lambda it: it.figure(it.value),
        "95 % interval": _span,
        "Baseline": lambda it: it.figure(it.baseline),
        "Balanced": lambda it: it.figure(it.balanced_accuracy),
        "AUC": lambda it: _fixed(it.auc, 3),
        "p": lambda it: _p_text(it.p_value),
    }
    shown = {name: read for name, read in readings.items() if any(map(read, scored))}
    no_reason = [""] * (len(scored) < len(cards))
    rows = [
        [name, *[""] * len(shown), card]
        if isinstance(card, str)
        else [name, *(read(card) for read in shown.values()), *no_reason]
        for name, card in cards.items()
    ]
    return Grid([column, *shown, *no_reason], rows, f"{counted(len(cards), 'value')} of {column}:")


def difference_table(differences: list[dict[str, Any]], score: Score) -> Grid:
    def text(value: float) -> str:
        return f"{value:+z.1f}" if score.unit else "+" * (value >= 0) + four_digits(value)

    tests = {"p": "p_value"} | ({"p after Holm": "p_holm"} if differences[1:] else {})
    rows = [
        [
            f"{it['first']} - {it['second']}",
            text(it["difference"]),
            " to ".join(map(text, it["interval"])),
            *(_p_text(it[key]) for key in tests.values()),
        ]
        for it in differences
    ]
    title = f"{score.title}{', in points' if score.unit else ''}:"
    return Grid(["KNNs", "Difference", "95 % interval", *tests], rows, title)


def confusion_overview(confusion: Confusion) -> Grid:
    """Return the matrix or, where nobody could read that, the commonest confusions."""
    counts, true, said = confusion.values, confusion.row_labels, confusion.column_labels
    if max(counts.shape) <= _MOST_COLUMNS_SHOWN:
        return confusion_matrix(confusion)
    cells = map(tuple, np.argwhere(counts).tolist())
    wrong = sorted((it for it in cells if true[it[0]] != said[it[1]]), key=lambda it: -counts[it])
    rows = [[true[it[0]], said[it[1]], f"{counts[it]:.10g}"] for it in wrong[:_CONFUSIONS_SHOWN]]
    title = f"The commonest confusions among {len(true)} classes:"
    return Grid(["True class", "Answer", "Rows"], rows, title)


def confusion_matrix(confusion: Confusion) -> Grid:
    counts = (
        [label, *(f"{count:.10g}" for count in row)]
        for label, row in zip(confusion.row_labels, confusion.values, strict=True)
    )
    return Grid(["", *confusion.column_labels], counts, "True class (rows) by answer (columns):")


def confusion_scores(confusion: Confusion) -> list[Grid]:
    """Return precision and recall, unless a file or a script gave it odd labels or numbers."""
    sides, counts = (confusion.row_labels, confusion.column_labels), confusion.values
    if any(len(set(it)) < len(it) for it in sides) or not np.all((counts >= 0) & (counts < np.inf)):
        return []
    precision, recall = class_scores(confusion)
    return [_by_class({"Precision": precision, "Recall": recall})]


def _by_class(scores: dict[str, dict[str, float]]) -> Grid:
    """Tabulate fractions by score and class. Of very many, keep the worst by the last score."""
    last, title = list(scores.values())[-1], ""
    labels = list(last)
    if len(labels) > _MOST_CLASSES_SHOWN:
        title = f"The {_WORST_SHOWN} worst of {len(labels)} classes:"
        labels = sorted(labels, key=lambda it: np.nan_to_num(last[it]))[:_WORST_SHOWN]
    rows = [[label, *(_percent(it[label]) for it in scores.values())] for label in labels]
    return Grid(["Class", *scores], rows, title)


def _span(card: Scorecard) -> str:
    if card.interval is None:
        return ""
    low, high = map(card.figure, card.interval)
    return f"{low.removesuffix(' %')} to {high}"


def _p_text(p_value: float | None) -> str:
    return "< 0.001" if p_value is not None and p_value < 0.0009 else _fixed(p_value, 3)


def _fixed(value: float | None, decimals: int) -> str:
    return "" if value is None else f"{value:z.{decimals}f}"


def _percent(fraction: float) -> str:
    return "?" if math.isnan(fraction) else f"{100 * fraction:.1f} %"
