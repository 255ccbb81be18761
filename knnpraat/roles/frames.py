"""Whether rows are the frames of tracks: each token has one label, and a clock runs through it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.roles.codes import count_values, decides, number_codes, z_scores

_FEWEST_FRAMES = 1.5  # per token, on average
_NEARLY_ALL = 0.95  # of the steps in time, as rounding can make two times equal


def could_be_tokens(codes: Ints, classes: Ints) -> bool:
    """Tell whether values recur, each with one label, without being the label by another name."""
    values = count_values(codes)
    return count_values(classes) < values < int(np.sum(codes >= 0)) and decides(codes, classes)


class FrameColumns(NamedTuple):
    token: str
    time: str


class Clock(NamedTuple):
    """How a column runs through the rows of each token, once they are sorted by it."""

    is_regular: bool  # its steps within a token are equal
    is_relative: bool  # it starts anew in each token
    is_fraction: bool  # of the token, or of a second
    is_unbroken: bool  # no other token comes between a token's rows
    is_smooth: bool  # the measurements change little from one row to the next


def read_clock(times: Floats, tokens: Ints, speakers: Ints, features: Floats) -> Clock | None:
    """Return None unless a token's rows have different times. Features are (rows, features)."""
    tokens = number_codes(tokens)
    count = tokens.max() + 1
    if np.isnan(times).any() or len(tokens) < _FEWEST_FRAMES * count:
        return None
    order = np.lexsort((times, tokens))
    within = np.diff(tokens[order]) == 0
    steps = np.diff(times[order])
    if np.mean(steps[within] > 0) < _NEARLY_ALL:
        return None
    twice_within = within[1:] & within[:-1]
    are_equal = np.abs(np.diff(steps))[twice_within] <= 0.26 * steps[1:][twice_within]
    last = times.max()
    return Clock(
        is_regular=len(are_equal) > 0 and bool(are_equal.mean() > 0.9),
        is_relative=2 * len(np.unique(times)) <= len(times),
        is_fraction=bool(last <= 1 or (75 <= last <= 100 and np.median(steps[within]) > 1)),
        is_unbroken=np.count_nonzero(np.diff(tokens[np.lexsort((times, speakers))])) < count,
        is_smooth=_is_smooth(z_scores(features[order]), tokens[order]),
    )


def _is_smooth(scores: Floats, tokens: Ints) -> bool:
    """Tell whether in most features a row is more like the next than like others of its token."""
    within = np.diff(tokens) == 0
    starts = np.flatnonzero(np.append(True, ~within))
    means = np.add.reduceat(scores, starts) / np.bincount(tokens)[:, None]
    any_two = 2 * np.square(scores - means[tokens]).sum(axis=0)
    adjacent = np.square(np.diff(scores, axis=0)[within]).sum(axis=0)
    varying = any_two > 1e-9
    margin = 0.8 - 2 / np.sqrt(np.count_nonzero(within))
    return bool(2 * np.sum((adjacent < margin * any_two) & varying) > np.sum(varying))
