"""Everything that is said about a set of answers whose truth is known."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.commands.results import NOT_IN_JSON, Grid, Report
from knnpraat.engine.dataset import Targets
from knnpraat.engine.poll import Predictions
from knnpraat.objects.labels import encode, pick, present
from knnpraat.wording import counted, number_text

if TYPE_CHECKING:
    from knnpraat.engine.statistics import Interval, Sample

_MOST_CLASSES_SHOWN = 100


@dataclass
class Scorecard(Report):
    """`value` is the accuracy or the RMSE. Accuracies are percentages, other scores fractions."""

    total: int
    correct: int | None = None
    interval: Sequence[float] | None = None
    baseline: float | None = None
    balanced_accuracy: float | None = None
    kappa: float | None = None
    auc: float | None = None
    precision: dict[str, float] | None = None
    recall: dict[str, float] | None = None
    f1: dict[str, float] | None = None
    rmse: float | None = None
    mae: float | None = None
    r2: float | None = None
    p_value: float | None = None
    permutations: int | None = None
    # The scores for each value of a column, or the reason why it has none.
    by: dict[str, dict[str, Any]] | None = None
    within: dict[str, dict[str, Any]] | None = None

    @classmethod
    def brief(cls, truth: Targets, answers: Targets) -> Scorecard:
        """The accuracy in Praat's sentence, or the RMSE."""
        if truth.dtype.kind == "f":
            rmse = math.sqrt(np.mean((answers - truth) ** 2))
            return cls(rmse, f"{number_text(rmse)} (root-mean-square error)", len(truth))
        correct = int(np.count_nonzero(answers == truth))
        percent = 100 * correct / len(truth)
        text = f"{number_text(percent)} percent of the instances correctly classified."
        return cls(percent, text, len(truth), correct)

    def figure(self, value: float | None) -> str:
        """On the scale of its `value`, for people."""
        if value is None:
            return ""
        return f"{value:.1f} %" if self.rmse is None else four_digits(value)

    def span(self) -> str:
        if self.interval is None:
            return ""
        return " to ".join(map(self.figure, self.interval)).replace(" % to", " to")

    def overview(self) -> Grid:
        span = f"95 % interval {self.span()}" if self.interval else ""
        if self.rmse is None:
            rows = [
                ["Accuracy", self.figure(self.value), span],
                ["Baseline", self.figure(self.baseline), "always answering the commonest class"],
                ["Balanced accuracy", self.figure(self.balanced_accuracy), "the mean recall"],
                ["Cohen's kappa", _fixed(self.kappa, 2), ""],
                ["AUC", _fixed(self.auc, 3), ""],
            ]
        else:
            rows = [
                ["RMSE", self.figure(self.value), span],
                ["Baseline", self.figure(self.baseline), "the RMSE of always answering the mean"],
                ["MAE", self.figure(self.mae), ""],
                ["R²", _fixed(self.r2, 2), ""],
            ]
        rows.append(["p", p_text(self.p_value), f"against {self.permutations} shufflings"])
        return Grid(
            ["Score", "Value", ""], [["n", str(self.total), ""], *(it for it in rows if it[1])]
        )

    def class_table(self) -> list[Grid]:
        if self.precision is None or self.recall is None or self.f1 is None:
            return []
        return [class_grid({"Precision": self.precision, "Recall": self.recall, "F1": self.f1})]


@dataclass
class WithScore(Report):
    """A report that may bring a full score, which JSON has beside its own fields."""

    score: Scorecard | None = field(metadata=NOT_IN_JSON)

    def as_json(self) -> dict[str, Any]:
        return (self.score.as_json() if self.score else {}) | super().as_json()


def class_grid(scores: dict[str, dict[str, float]]) -> Grid:
    """Fractions by score and class. Of very many classes, those that score worst by the last."""
    last, title = list(scores.values())[-1], ""
    labels = list(last)
    if len(labels) > _MOST_CLASSES_SHOWN:
        title = f"The 20 worst of {len(labels)} classes:"
        labels = sorted(labels, key=lambda it: np.nan_to_num(last[it]))[:20]
    rows = [[label, *(_percent(it[label]) for it in scores.values())] for label in labels]
    return Grid(["Class", *scores], rows, title)


def four_digits(value: float) -> str:
    return f"{value:.0f}" if 999.9 < abs(value) < 1e9 else f"{value:z#.4g}"


def p_text(p_value: float | None) -> str:
    return "< 0.001" if p_value is not None and p_value < 0.0009 else _fixed(p_value, 3)


def _fixed(value: float | None, decimals: int) -> str:
    return "" if value is None else f"{value:z.{decimals}f}"


def _percent(fraction: float) -> str:
    return "?" if math.isnan(fraction) else f"{100 * fraction:.1f} %"


class Scored(NamedTuple):
    """Answers beside their truth. All arrays have a row for each."""

    truth: Targets
    predictions: Predictions
    classes: Sequence[str]  # none for regression
    # What may make rows depend on each other, the speakers first. -1 marks a row that has none.
    groupings: Sequence[Ints] = ()
    folds: int = 0  # that they were held out in; 0 for a test set
    # Where parts of the rows had classifiers of their own: each row's part. Chance is judged
    # within each, as knowing which classes a speaker favours is no skill.
    parts: Ints | None = None

    def samples(self) -> list[Sample]:
        """By each grouping that has several groups, or else by rows. The least sure one counts."""
        from knnpraat.engine.statistics import Sample

        rows = np.arange(len(self.truth))
        several = [it for it in self.groupings if np.any(it[it >= 0] != it.max())]
        units = [np.where(it < 0, -1 - rows, it) for it in several] or [rows] * (len(rows) > 1)
        return [Sample.of(self.truth, it, self.folds) for it in units]

    def take(self, rows: Ints) -> Scored:
        predictions = Predictions(*(it[rows] for it in self.predictions))
        groupings = [it[rows] for it in self.groupings]
        parts = None if self.parts is None else self.parts[rows]
        return Scored(self.truth[rows], predictions, self.classes, groupings, self.folds, parts)

    def _each_part(self) -> list[Scored]:
        if self.parts is None:
            return [self]
        return [self.take(np.flatnonzero(self.parts == it)) for it in np.unique(self.parts)]

    def scorecard(self) -> Scorecard:
        card = Scorecard.brief(self.truth, self.predictions.answers)
        (self._score_classes if self.classes else self._score_numbers)(card)
        return card

    def by(self, cells: Sequence[str]) -> dict[str, Scorecard | str]:
        """For each value of a column, which has a cell for each row."""
        return {name: self.take(rows).scorecard() for name, rows in rows_by_value(cells).items()}

    def _score_classes(self, card: Scorecard) -> None:
        from knnpraat.engine import statistics

        truth, answers, count = self.truth, self.predictions.answers, len(self.classes)
        right = answers == truth
        true, said, hits = (
            np.bincount(it, minlength=count) for it in (truth, answers, truth[right])
        )
        met = np.flatnonzero(true + said)

        def by_class(parts: Ints, wholes: Ints) -> dict[str, float]:
            fractions = np.divide(parts, wholes, out=np.full(count, np.nan), where=wholes > 0)
            return dict(zip(pick(self.classes, met), fractions[met].tolist(), strict=True))

        interval = _widest(statistics.proportion_interval(right, it) for it in self.samples())
        card.interval = interval and [100 * it for it in interval]
        parts = self._each_part()
        commonest, by_chance = np.sum([it._right_by_chance() for it in parts], axis=0).tolist()
        card.baseline = 100 * commonest / len(truth)
        card.balanced_accuracy = float(100 * np.mean(hits[true > 0] / true[true > 0]))
        if (chance := by_chance / len(truth)) < 1:
            card.kappa = (card.value / 100 - chance) / (1 - chance)
        areas = [(area, len(it.truth)) for it in parts if (area := it._auc()) is not None]
        if areas and np.count_nonzero(true) == 2:
            card.auc = sum(area * size for area, size in areas) / sum(size for _, size in areas)
        card.precision, card.recall = by_class(hits, said), by_class(hits, true)
        card.f1 = by_class(2 * hits, true + said)

    def _right_by_chance(self) -> tuple[float, float]:
        """How many rows the commonest class gets right, and how many shuffled answers would."""
        true, said = (
            np.bincount(it, minlength=len(self.classes))
            for it in (self.truth, self.predictions.answers)
        )
        return float(true.max()), float(true @ said) / len(self.truth)

    def _auc(self) -> float | None:
        from knnpraat.engine.statistics import area_under_curve

        both, shares = np.unique(self.truth), self.predictions.shares
        if len(both) != 2 or shares.shape[1] <= both[1]:
            return None
        lead = (1 + shares[:, both[1]] - shares[:, both[0]]) / 2
        return area_under_curve(lead, self.truth == both[1])

    def _score_numbers(self, card: Scorecard) -> None:
        from knnpraat.engine import statistics

        errors: Floats = self.predictions.answers - self.truth
        card.rmse, card.mae = card.value, float(np.abs(errors).mean())
        card.interval = _widest(statistics.rmse_interval(errors**2, it) for it in self.samples())
        truths = [it.truth for it in self._each_part()]
        card.baseline = math.sqrt(sum(len(it) * np.var(it) for it in truths) / len(errors))
        if any(map(np.ptp, truths)):
            card.r2 = 1 - (card.value / card.baseline) ** 2


def _widest(intervals: Iterable[Interval | None]) -> Interval | None:
    return max(filter(None, intervals), key=lambda it: it.width, default=None)


def grouping(cells: Sequence[str] | None, rows: Ints) -> list[Ints]:
    """A column's values at some rows as one of `Scored.groupings`, if there is such a column."""
    if cells is None:
        return []
    return [np.where(present(cells), encode(cells)[1], -1)[rows]]


def rows_by_value(cells: Sequence[str]) -> dict[str, Ints]:
    """Numbers come in their order, and rows without a value last."""
    names, codes = encode(cells)
    rows = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    named = {name or "?": it for name, it in zip(names, rows, strict=True)}
    if "" in names and "?" in names:
        named["?"] = np.flatnonzero(~present(cells))
    order = sorted(named, key=lambda it: (it == "?", not it.isdecimal(), len(it) * it.isdecimal()))
    return {name: named[name] for name in order}


def split_scores(column: str, cards: dict[str, Scorecard | str]) -> tuple[dict[str, Any], Grid]:
    """For JSON and for people. A text stands where a value of the column has no score."""
    scored = [it for it in cards.values() if isinstance(it, Scorecard)]
    readings = {
        "n": lambda it: str(it.total),
        "Accuracy" if scored[0].rmse is None else "RMSE": lambda it: it.figure(it.value),
        "95 % interval": Scorecard.span,
        "Baseline": lambda it: it.figure(it.baseline),
        "Balanced": lambda it: it.figure(it.balanced_accuracy),
        "AUC": lambda it: _fixed(it.auc, 3),
        "p": lambda it: p_text(it.p_value),
    }
    shown: dict[str, Any] = {
        name: read for name, read in readings.items() if any(map(read, scored))
    }
    remarked = len(scored) < len(cards)
    rows = [
        [name, *[""] * len(shown), card]
        if isinstance(card, str)
        else [name, *(read(card) for read in shown.values()), *[""] * remarked]
        for name, card in cards.items()
    ]
    document = {
        name: {"problem": card} if isinstance(card, str) else card.as_json()
        for name, card in cards.items()
    }
    title = f"{counted(len(cards), 'value')} of {column}:"
    return document, Grid([column, *shown, *[""] * remarked], rows, title)
