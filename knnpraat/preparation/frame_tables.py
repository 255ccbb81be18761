"""Recognizing a table whose rows are the frames of tracks, and so vouch for each other."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.objects import PatternList
from knnpraat.objects.labels import present
from knnpraat.options import option
from knnpraat.preparation.tokens import combined_codes, times_in

_TOKEN = re.compile(r"token|id|.*_id", re.IGNORECASE)
_TIME = re.compile(
    r"time|percent|(?<![a-z])(t|ms|sec|pct|perc|prop|proportion|frame|point|sample|measurement)s?"
    r"(?![a-z])",
    re.IGNORECASE,
)
_FEWEST_FRAMES = 1.5  # per token, on average
_RISING = 0.95  # of the steps in time, as rounding can make two times equal


def track_column(patterns: PatternList, labels: Sequence[str]) -> str | None:
    """Find the column that names the tokens, if the rows are frames of tracks in any order.

    It is named token, id or *_id, is not the group, and has runs of one label and a rising time.
    """
    headings = [*patterns.other_columns, *(patterns.columns or [])]
    candidates = [name for name in headings if _TOKEN.fullmatch(name.strip())]
    clocks = [name for name in headings if _TIME.search(name)]
    if patterns.tracks or not candidates or not clocks:
        return None
    speakers = combined_codes([patterns.groups or [""] * len(patterns)])
    classes = np.where(present(labels), combined_codes([labels]), -1)
    times = [times_in(patterns, name) for name in clocks]
    found = {}
    for name in candidates:
        if (cells := patterns.cells(name)) != patterns.groups:
            tokens = combined_codes([cells, *filter(None, [patterns.groups])])
            found[name] = max(_count_tracks(tokens, speakers, classes, it) for it in times)
    # A word's id may pass for a token's too, but the token's is the finer.
    return max(found, key=found.__getitem__) if any(found.values()) else None


def frames_note(column: str) -> str:
    """Tell the user about a column that `track_column` found."""
    return (
        f'The rows are frames of tracks, so each token in "{column}" is held out whole. For a row '
        f"per token, import the table with {option('token', column)} and {option('time')}."
    )


def _count_tracks(tokens: Ints, speakers: Ints, classes: Ints, times: Floats) -> int:
    """Count the tracks that the rows form, as they stand or once sorted. It may be 0."""
    if count := _count_runs(tokens, classes, times):
        return count
    # Sorted, the repetitions of a word would look like a track too. But frames follow each other
    # directly, or else their times count from the token's start, and so recur.
    unbroken = np.count_nonzero(np.diff(tokens[np.lexsort((times, speakers))])) <= tokens.max()
    if not unbroken and 2 * len(np.unique(times)) > len(times):
        return 0
    order = np.lexsort((times, tokens))
    return _count_runs(tokens[order], classes[order], times[order])


def _count_runs(tokens: Ints, classes: Ints, times: Floats) -> int:
    within = np.diff(tokens) == 0
    runs = len(tokens) - int(np.count_nonzero(within))
    if len(tokens) < _FEWEST_FRAMES * runs or tokens.max(initial=0) <= classes.max(initial=0):
        return 0  # rows of their own, or the label by another name
    labelled = (classes[:-1] >= 0) & (classes[1:] >= 0)
    if np.diff(classes)[within & labelled].any():
        return 0
    return runs if np.mean(np.diff(times)[within] > 0) >= _RISING else 0
