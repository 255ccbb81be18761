"""KNN: an instance base, and how to measure distances in it."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from knnpraat.arrays import Array, Bools, Ints
from knnpraat.errors import KnnPraatError
from knnpraat.objects.base import PraatObject, own_texts, require_length
from knnpraat.objects.identity import own_ids, row_ids_field
from knnpraat.objects.labels import pick
from knnpraat.objects.patterns import PatternList
from knnpraat.objects.tabular import Tabular, text_array
from knnpraat.wording import counted, listed


@dataclass(eq=False)
class Pruning(PraatObject):
    """How a KNN was pruned, so that validation can do the same to each training part."""

    noise: float
    redundancy: float
    k: int
    seed: int
    rows_offered: int  # at the time: rows that were learned later escaped it


@dataclass(eq=False)
class KNN(Tabular):
    """All instances in stored order, those that pruning discarded included. `KNN()` is empty."""

    patterns: PatternList | None = None
    labels: list[str] = field(default_factory=list)
    scale: str = "none"
    metric: str = "euclidean"
    # For the settings k, vote, priors, score, task, method and hold_out.
    defaults: dict[str, int | str] = field(default_factory=dict)
    # Each instance's place among all rows offered for learning, the skipped ones included.
    source_rows: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    rows_offered: int = 0
    prunings: list[Pruning] = field(default_factory=list)
    # For each instance the number, from 1, of the pruning that discarded it; or 0.
    discarded_by: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    fills_gaps: bool = False  # rather than skipping the rows that have any
    weighs_nominal: bool = False  # by what each such feature tells about the class
    # Which of scale, metric, k and vote were chosen by validation, and so are in each fold.
    tuned: list[str] = field(default_factory=list)
    normalizes: bool = False  # raw queries as its instances were, rather than refusing them
    label_column: str | None = field(default=None, compare=False)
    # The options with which its table was imported, as far as new tables need them too.
    table_options: dict[str, Any] = field(default_factory=dict, compare=False)
    origin: str = field(default="", compare=False)  # the file and its rows, in words
    offered_ids: Ints = row_ids_field()  # of all rows offered, where those are known

    def __post_init__(self) -> None:
        if not isinstance(self.patterns, PatternList | None):
            raise KnnPraatError("Build a KNN with to_knn_classifier(patterns, categories).")
        # Where `train` has just made it: the score. Any change makes a KNN without one.
        self.estimate: Any = None
        self.labels = own_texts(self.labels)
        count = len(self.labels)
        require_length(self.labels, len(self.patterns or ()), "label", "row")
        self.patterns = self.patterns.copy() if self.patterns else None
        if self.patterns and not self.fills_gaps and not self.patterns.complete.all():
            row = np.argmin(self.patterns.complete) + 1
            raise KnnPraatError(f"Instance {row} of the KNN has an undefined value.")
        self.scale, self.metric = str(self.scale), str(self.metric)
        self.defaults, self.table_options = dict(self.defaults), deepcopy(self.table_options)
        self.tuned = list(self.tuned)
        self.prunings = [pruning.copy() for pruning in self.prunings]
        self.rows_offered = max(self.rows_offered, count)
        self.offered_ids = own_ids(self.offered_ids, self.rows_offered)
        self.source_rows = _per_instance(self.source_rows, np.arange(count))
        self.discarded_by = _per_instance(self.discarded_by, np.zeros(count, np.int64))

    @property
    def kept(self) -> Bools:
        return np.equal(self.discarded_by, 0)

    @property
    def size(self) -> int:
        """The number of instances that classify."""
        return int(np.count_nonzero(self.kept))

    def take(self, rows: Ints) -> KNN:
        return replace(
            self,
            patterns=self.patterns and self.patterns.take(rows),
            labels=pick(self.labels, rows),
            source_rows=self.source_rows[rows],
            discarded_by=self.discarded_by[rows],
        )

    def emptied(self) -> KNN:
        """Without instances, but with all its settings."""
        settings = ("scale", "metric", "defaults", "fills_gaps", "weighs_nominal", "tuned")
        return KNN(**{name: getattr(self, name) for name in settings})

    def __len__(self) -> int:
        return self.size

    @property
    def summary(self) -> str:
        facts = [counted(self.size, "instance")]
        if self.prunings:
            facts[0] += f" (pruned from {len(self.labels)})"
        if self.patterns and self.defaults.get("task") != "regression":
            classes = set(pick(self.labels, np.flatnonzero(self.kept)))
            facts.append(counted(len(classes), "class", "classes"))
        facts += [self.patterns.features_summary] if self.patterns else []
        facts += [f"scale {self.scale}", f"metric {self.metric}"]
        facts += [f"default {name.replace('_', '-')} {it}" for name, it in self.defaults.items()]
        facts += [f"{listed(self.tuned)} chosen by validation"] * bool(self.tuned)
        if self.estimate:
            facts.append(f"estimate {self.estimate.figure(self.estimate.value)}")
        return ", ".join(facts)

    def _headings(self) -> list[str]:
        return [*self.patterns.feature_names, self.label_column or "label"] if self.patterns else []

    def _cells(self, rows: slice) -> Array:
        """The instances that classify, each with its label last."""
        if self.patterns is None:
            return np.empty((0, 0))
        kept = np.flatnonzero(self.kept)[rows]
        return np.column_stack([self.patterns.take(kept), text_array(pick(self.labels, kept))])


def _per_instance(given: Ints, default: Ints) -> Ints:
    numbers = np.array(given if len(given) else default, dtype=np.int64)
    require_length(numbers, len(default), "record", "instance")
    return numbers
