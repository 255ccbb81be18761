"""What emulating Praat 6.1.09 refuses, and what it cannot give. Without emulation, nothing is."""

from __future__ import annotations

from knnpraat.context import Context
from knnpraat.errors import KnnPraatError
from knnpraat.objects import KNN, PatternList
from knnpraat.options import option

UNSEEDED = "Praat's randomness had no seed"


def note_unavailable(what: str, why: str, context: Context) -> None:
    if context.emulate_praat:
        context.note(f"Praat's own result for {what} cannot be had: {why}. This is knnpraat's.")


def admit_knn(knn: KNN, context: Context) -> None:
    if knn.predictor.scale != "none":
        refuse(f"a scale ({knn.predictor.scale})", context)
    if knn.predictor.metric != "euclidean":
        refuse(f"the {knn.predictor.metric} metric", context)
    if knn.patterns:
        admit_patterns(knn.patterns, context)


def admit_patterns(patterns: PatternList, context: Context) -> None:
    if patterns.levels:
        refuse("nominal features", context)
    if context.emulate_praat and not patterns.complete.all():
        refuse(f"missing values (row {patterns.complete.argmin() + 1} has one)", context)


def refuse(novelty: str, context: Context) -> None:
    if context.emulate_praat:
        raise KnnPraatError(
            f"Praat 6.1.09 never had {novelty}, so there is nothing to emulate. "
            f"Leave out {option('emulate_praat', True)}."
        )
