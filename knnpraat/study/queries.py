"""New rows as a classifier takes them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from knnpraat.arrays import Bools, Floats, Ints
from knnpraat.context import Context
from knnpraat.errors import KnnPraatError
from knnpraat.objects import PatternList
from knnpraat.options import option
from knnpraat.recipe.profiling import SpeakerRule, unusual_speakers
from knnpraat.wording import counted


class Queries(NamedTuple):
    """Patterns with a KNN's features, in its order."""

    features: Floats  # (rows, features), prepared as the instances are stored
    answerable: Bools  # (rows,)
    filled: Bools  # (rows,): whether its answer rests on values that are filled in
    # If the KNN normalizes speakers: the features as measured (False) and normalized (True), and
    # for each row whether its speaker is normalized.
    views: dict[bool, Floats] | None = None
    is_normalized: Bools | None = None

    def parts(self, rows: Ints) -> list[tuple[bool, Ints, dict[bool, Floats]]]:
        """Split some rows by whether they are normalized: that, their places, and their views."""
        views = self.views or {False: self.features}
        marks = np.zeros_like(self.answerable) if self.is_normalized is None else self.is_normalized
        parts = []
        for normalized in (False, True):
            if len(places := np.flatnonzero(marks[rows] == normalized)):
                is_all = np.array_equal(rows[places], np.arange(len(marks)))
                own = views if is_all else {view: it[rows[places]] for view, it in views.items()}
                parts.append((normalized, places, own))
        return parts


def with_speaker_views(
    queries: Queries,
    patterns: PatternList,
    rule: SpeakerRule,
    normalize: bool | None,
    context: Context,
) -> Queries:
    """Normalize the speakers who are like the training speakers, and say which are not.

    `normalize` overrides that rule, for all speakers.
    """
    raw, normalized, is_usual = rule.views(patterns)
    if normalize:
        rule.require_speakers(patterns)
        is_usual = np.ones(len(patterns), bool)
    elif normalize is False:
        if raw is None:
            raise KnnPraatError(
                "No raw values were kept, so these rows cannot be answered without normalization. "
                "Train the KNN again from its table."
            )
        is_usual = np.zeros(len(patterns), bool)
        context.note("Answered all rows without normalization, as you asked.")
    elif not is_usual.all():
        why = unusual_speakers(patterns, is_usual)
        if raw is None:
            raise KnnPraatError(
                f"Normalizing would spoil the answers, as {why}, and no raw values were kept to "
                "fall back on. Train the KNN again from its table, or use classify with "
                f"{option('normalize', True)}."
            )
        if count := int(np.sum(~is_usual & queries.answerable)):
            context.note(f"Answered {counted(count, 'row')} without normalization, as {why}.")
    if rule.instances is None:  # it has its instances in one view only
        return queries
    views = {True: normalized} if raw is None else {False: raw, True: normalized}
    return queries._replace(views=views, is_normalized=is_usual)
