"""On which rows, and for which label, feature weights were found."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from knnpraat.arrays import Bools, Ints
from knnpraat.objects import KNN, FeatureWeights, PatternList

# A few rows of two different tables may be equal by chance.
_BY_CHANCE = 0.05


def recognizable(*tables: PatternList) -> Ints:
    """The ids of their rows, and those of their bare values, which outlast a change of columns."""
    return np.unique(np.concatenate([ids for it in tables for ids in _ids(it)]))


def guiding_rows(weights: FeatureWeights | None, patterns: PatternList) -> Bools:
    """Which of the patterns the weights were found on."""
    if weights is None or not len(weights.found_on):
        return np.zeros(len(patterns), bool)
    guided = np.any([np.isin(ids, weights.found_on) for ids in _ids(patterns)], axis=0)
    return np.asarray(guided & (guided.mean() > _BY_CHANCE))


def _ids(patterns: PatternList) -> tuple[Ints, Ints]:
    return patterns.row_ids, PatternList(patterns.values, patterns.columns, patterns.levels).row_ids


def label_record(column: str | None, classes: Sequence[str]) -> dict[str, Any]:
    return {"label": column, "classes": len(classes)}


def other_label(weights: FeatureWeights | None, knn: KNN) -> str | None:
    """The column that they were found for, if it is neither the KNN's nor that in another form."""
    how = (weights and weights.found_by) or {}
    if not knn.label_column or how.get("label") in (None, knn.label_column):
        return None
    return None if how["classes"] == len(set(knn.labels)) else str(how["label"])
