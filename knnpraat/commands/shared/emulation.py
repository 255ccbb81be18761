"""What `--emulate-praat` means for a command: other rules, a refusal, or a note."""

from __future__ import annotations

from knnpraat.commands.context import Context
from knnpraat.engine.resampling import OUR_RULES, Rules
from knnpraat.errors import KnnPraatError
from knnpraat.objects import KNN, PatternList

UNSEEDED = "Praat's randomness had no seed"


def rules_for(context: Context) -> Rules:
    if not context.emulate_praat:
        return OUR_RULES
    from knnpraat.engine.praat_6109 import PRAAT_RULES

    return PRAAT_RULES


def admit_knn(knn: KNN, context: Context) -> None:
    if knn.scale != "none":
        refuse(f"a scale ({knn.scale})", context)
    if knn.metric != "euclidean":
        refuse(f"the {knn.metric} metric", context)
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
            "Leave out --emulate-praat."
        )


def without_emulation(what: str, why: str, context: Context) -> Rules:
    """For what cannot be emulated: says so, and gives knnpraat's own rules."""
    if context.emulate_praat:
        context.note(f"Praat's own result for {what} cannot be had: {why}. This is knnpraat's.")
    return OUR_RULES
