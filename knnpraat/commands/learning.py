"""Filling an instance base."""

from __future__ import annotations

from dataclasses import replace
from enum import StrEnum
from typing import Annotated

import numpy as np

from knnpraat.commands.context import DEFAULT_CONTEXT, Context
from knnpraat.commands.declaration import Group, command
from knnpraat.commands.modification import shuffle
from knnpraat.commands.results import Grid
from knnpraat.commands.setting_types import Measuring, Scaling, Seed
from knnpraat.commands.settings import About
from knnpraat.commands.shared import emulation, remarks
from knnpraat.commands.shared.columns import aligned, require_label_per_row, usable_rows
from knnpraat.commands.shared.instances import geometry_of
from knnpraat.engine.space import Metric, Scale, distance_shares
from knnpraat.errors import KnnPraatError
from knnpraat.objects import KNN, Categories, PatternList
from knnpraat.objects.labels import pick
from knnpraat.wording import listed

_SHARES_SHOWN = 12
_OVERWHELMING = 0.95


class Ordering(StrEnum):
    RANDOM = "random"
    SEQUENTIAL = "sequential"


class Mode(StrEnum):
    APPEND = "append"
    REPLACE = "replace"


Ordered = Annotated[Ordering, About("Whether to shuffle the whole instance base.")]
_MODES = {
    "Append new information": Mode.APPEND,
    "Replace current instance base": Mode.REPLACE,
    "Replace current instancebase": Mode.REPLACE,
    "Replace current intancebase": Mode.REPLACE,
}


@command(
    "To KNN Classifier",
    group=Group.LEARNING,
    example="train --name vowels --scale zscore",
    makes="Classifier",
    asks_name=True,
    emulates=True,
)
def to_knn_classifier(
    patterns: PatternList,
    categories: Categories,
    *,
    ordering: Ordered = Ordering.RANDOM,
    scale: Scaling = Scale.NONE,
    metric: Measuring = Metric.EUCLIDEAN,
    seed: Seed = 0,
    context: Context = DEFAULT_CONTEXT,
) -> KNN:
    """Build a classifier from labelled patterns.

    It shows each feature's share of the distance, so that one in the wrong unit stands out.
    """
    empty = KNN(scale=scale, metric=metric)
    return learn(empty, patterns, categories, ordering=ordering, seed=seed, context=context)


@command("Learn", group=Group.LEARNING, example="vowels test", changes=True, emulates=True)
def learn(
    knn: KNN,
    patterns: PatternList,
    categories: Categories,
    *,
    mode: Annotated[
        Mode, About("What becomes of the old instances.", spellings=_MODES)
    ] = Mode.APPEND,
    ordering: Ordered = Ordering.RANDOM,
    seed: Seed = 0,
    context: Context = DEFAULT_CONTEXT,
) -> KNN:
    """Add labelled patterns to a classifier.

    Rows that lack a feature or a label are skipped.
    """
    require_label_per_row(patterns, categories)
    emulation.admit_knn(knn, context)
    emulation.admit_patterns(patterns, context)
    if knn.metric == Metric.MAHALANOBIS and patterns.levels:
        raise KnnPraatError(
            f"The Mahalanobis metric needs numbers, but {listed(patterns.levels)} "
            "holds nominal values. Choose another --metric."
        )
    knn = _extended(knn.emptied() if mode is Mode.REPLACE else knn, patterns, categories, context)
    remarks.on_lookalike_labels(knn.labels, context)
    _show_shares(knn, context)
    return shuffle(knn, seed=seed, context=context) if ordering is Ordering.RANDOM else knn


def _extended(knn: KNN, patterns: PatternList, categories: Categories, context: Context) -> KNN:
    bare = replace(patterns, other_columns={}, table_order=[])
    new = aligned(bare, knn.patterns) if knn.patterns else bare
    usable = usable_rows(new, categories)
    remarks.require_usable(usable, "Skipped", context)
    rows = np.flatnonzero(usable)
    return replace(
        knn,
        patterns=_stacked(knn.patterns, new.take(rows)) if knn.patterns else new.take(rows),
        labels=knn.labels + pick(categories.labels, rows),
        source_rows=np.append(knn.source_rows, knn.rows_offered + rows),
        rows_offered=knn.rows_offered + len(patterns),
        discarded_by=np.append(knn.discarded_by, np.zeros_like(rows)),
    )


def _stacked(old: PatternList, new: PatternList) -> PatternList:
    def joined(first: list[str] | None, second: list[str] | None) -> list[str] | None:
        if first is None and second is None:
            return None
        return (first or [""] * len(old)) + (second or [""] * len(new))

    return replace(
        old,
        values=np.vstack([old.values, new.values]),
        levels=new.levels,
        groups=joined(old.groups, new.groups),
        row_names=joined(old.row_names, new.row_names),
    )


def _show_shares(knn: KNN, context: Context) -> None:
    patterns = knn.patterns
    if patterns is None or patterns.width == 1 or patterns.bitmap_width:
        return
    points = patterns.values[knn.kept]
    space = geometry_of(knn).fit(points)
    shares = distance_shares(points, space)
    largest = np.argsort(-shares, kind="stable")[:_SHARES_SHOWN]
    names = patterns.feature_names
    rows = [[names[feature], f"{100 * shares[feature]:.1f} %"] for feature in largest]
    if patterns.width > len(largest):
        rest = max(shares.sum() - shares[largest].sum(), 0)
        rows.append([f"{patterns.width - len(largest)} more", f"{100 * rest:.1f} %"])
    context.detail(Grid(["Feature", "Share of the distance"], rows))
    if shares.max() > _OVERWHELMING and knn.scale == Scale.NONE and space.whitening is None:
        context.detail(
            f"Feature {names[largest[0]]} drowns the others. If it is no true feature, leave it "
            "out; if its unit differs, use --scale zscore."
        )
