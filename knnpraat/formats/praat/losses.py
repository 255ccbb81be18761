"""What Praat's files have no room for: details that may go, and those that answers depend on."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from knnpraat.objects import KNN, Categories, FeatureWeights, PatternList, PraatObject
from knnpraat.objects.recipe import Pruning
from knnpraat.wording import counted, listed


def essentials(item: PraatObject) -> list[str]:
    """List what the object would give other answers without."""
    if isinstance(item, PatternList) and item.levels:
        noun = "feature" if len(item.levels) == 1 else "features"
        return [f"the nominal {noun} {listed(item.levels)}"]
    if not isinstance(item, KNN):
        return []
    own, plain, patterns = item.predictor, KNN().predictor, item.patterns
    # A KNN that forgot its normalization would take raw measurements, and answer them wrongly.
    normalization = patterns and patterns.normalization
    found = {
        f"the scale {own.scale}": own.scale != plain.scale,
        f"the metric {own.metric}": own.metric != plain.metric,
        f"the normalization {normalization}": normalization,
        "the missing values": patterns and not patterns.complete.all(),
        "the equal priors": own.priors == "equal",
        "the tracks": patterns and patterns.tracks,
        "the way its recordings were measured": patterns and patterns.measuring,
    }
    return _present(found) + (essentials(patterns) if patterns else [])


def details(item: PraatObject) -> list[str]:
    """List what the object can lose, and still give the same answers to the same question."""
    match item:
        case PatternList():
            return _present(
                {
                    "column names": item.columns,
                    "groups": item.groups,
                    "row names": item.row_names,
                    "the table's other columns": item.other_columns,
                    "the name of the normalization": item.normalization,
                    "the values before normalization": item.raw_names,
                    "the tracks": item.tracks,
                    "the shape of the bitmaps": item.bitmap_width,
                }
            )
        case Categories():
            return _present({"column names": item.column})
        case KNN():
            return (details(item.patterns) if item.patterns else []) + _knn_details(item)
        case FeatureWeights():
            return _present({"the record of how the weights were found": item.found_by})
    return []


def _knn_details(knn: KNN) -> list[str]:
    defaults = ", ".join(f"{name} {value}" for name, value in knn.defaults.items())
    from_table = knn.patterns and knn.patterns.columns
    reordered = not np.array_equal(knn.source_rows, np.arange(len(knn.labels)))
    discarded = counted(len(knn.labels) - knn.size, "discarded instance")
    return _present(
        {
            "the table's row numbers": from_table and reordered,
            f"the defaults ({defaults})": defaults,
            "the record of training": knn.tuned,
            "the blend, of which only the leading space is left": len(knn.blend) > 1,
            "the normalization of new speakers": knn.predictor.normalized,
            f"the record of pruning ({discarded})": knn.step(Pruning),
        }
    )


def _present(candidates: Mapping[str, object]) -> list[str]:
    return [phrase for phrase, value in candidates.items() if value]
