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
from knnpraat.commands.setting_types import (
    Incomplete,
    IncompleteRows,
    MetricChoice,
    ScaleChoice,
    Seed,
)
from knnpraat.commands.settings import About
from knnpraat.commands.shared import emulation, remarks
from knnpraat.commands.shared.classifier import instances_of
from knnpraat.commands.shared.columns import aligned, answerable
from knnpraat.commands.shared.rows import labels_for
from knnpraat.commands.shared.stacking import bare, stacked
from knnpraat.engine.dataset import Dataset
from knnpraat.engine.distances import Metric
from knnpraat.engine.distances.featurewise import FeatureWise, distance_shares
from knnpraat.engine.distances.scales import Scale
from knnpraat.errors import KnnPraatError
from knnpraat.objects import KNN, Categories, PatternList
from knnpraat.objects.labels import pick, present, spelled_like
from knnpraat.options import option
from knnpraat.wording import listed

_SHARES_SHOWN = 12
_CELLS_SAMPLED = 4_000_000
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
    scale: ScaleChoice = Scale.NONE,
    metric: MetricChoice = Metric.EUCLIDEAN,
    seed: Seed = 0,
    context: Context = DEFAULT_CONTEXT,
    incomplete: IncompleteRows = Incomplete.FILL,
) -> KNN:
    """Build a classifier from labelled patterns.

    It shows each feature's share of the distance, so that one in the wrong unit stands out.
    """
    empty = KNN(scale=scale, metric=metric, fills_gaps=incomplete is Incomplete.FILL)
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

    It skips the rows that have no label, and those that lack the features that it needs. A
    classifier from train makes its choices anew.
    """
    emulation.admit_knn(knn, context)
    emulation.admit_patterns(patterns, context)
    if mode is Mode.REPLACE:
        if knn.normalizes:
            patterns = aligned(patterns, knn, None, context)
        knn = replace(knn.emptied(), normalizes=knn.normalizes, table_options=knn.table_options)
    knn = extended(knn, patterns, categories, context)
    if knn.tuned:
        from knnpraat.commands.shared.tuning import retuned

        knn = retuned(knn, context)
    _show_shares(knn, context)
    return shuffle(knn, seed=seed, context=context) if ordering is Ordering.RANDOM else knn


def extended(knn: KNN, patterns: PatternList, categories: Categories, context: Context) -> KNN:
    """With the usable rows after those that it has."""
    labels = spelled_like(labels_for(patterns, categories).labels, knn.labels)
    if patterns.levels and not Metric(knn.metric).kind.takes_nominal:
        raise KnnPraatError(
            f"The {knn.metric} metric needs numbers, but {listed(patterns.levels)} "
            f"holds nominal values. Choose another {option('metric')}."
        )
    new = bare(aligned(patterns, knn, labels, context))
    usable = answerable(new, knn.fills_gaps) & present(labels)
    remarks.require_usable(usable, "Skipped", context)
    remarks.on_gaps(usable & ~new.complete, context)
    remarks.on_lookalike_labels(knn.labels + labels, context)
    rows = np.flatnonzero(usable)
    new = new if usable.all() else new.take(rows)
    return replace(
        knn,
        patterns=stacked(knn.patterns, new) if knn.patterns else new,
        labels=knn.labels + pick(labels, rows),
        source_rows=np.append(knn.source_rows, knn.rows_offered + rows),
        rows_offered=knn.rows_offered + len(patterns),
        discarded_by=np.append(knn.discarded_by, np.zeros_like(rows)),
        label_column=knn.label_column or categories.column,
        origin="",
        offered_ids=np.append(knn.offered_ids, patterns.row_ids),
    )


def _show_shares(knn: KNN, context: Context) -> None:
    """From a sample, as a glance is all that it is for."""
    patterns, kind = instances_of(knn), Metric(knn.metric).kind
    rows = np.flatnonzero(knn.kept & patterns.complete)
    rows = rows[:: len(rows) * patterns.width // _CELLS_SAMPLED + 1]
    if not len(rows) or not (kind.takes_weights and issubclass(kind, FeatureWise)):
        return
    points = patterns.values[rows]
    distance = kind(Dataset.of(points, nominal=patterns.nominal), Scale(knn.scale))
    if patterns.width == 1 or patterns.bitmap_width:
        return
    shares = distance_shares(points, distance)
    largest = np.argsort(-shares, kind="stable")[:_SHARES_SHOWN]
    names = patterns.feature_names
    lines = [[names[feature], f"{100 * shares[feature]:.1f} %"] for feature in largest]
    if patterns.width > len(largest):
        rest = max(shares.sum() - shares[largest].sum(), 0)
        lines.append([f"{patterns.width - len(largest)} more", f"{100 * rest:.1f} %"])
    context.detail(Grid(["Feature", "Share of the distance"], lines))
    if shares.max() > _OVERWHELMING and knn.scale == Scale.NONE:
        context.detail(
            f"Feature {names[largest[0]]} drowns the others. If it is no true feature, leave it "
            f"out; if its unit differs, use {option('scale', 'zscore')}."
        )
