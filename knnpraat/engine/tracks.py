"""A few numbers that stand for a track, whatever its length and its steps.

A track is the straight lines between its frames, over positions from 0 to 1. It passes over a
missing value, and is level before its first value and after its last.

Frames come token after token, each in the order of time. `tokens` (frames,) numbers them from 0,
`positions` is (frames,), and `values` is (frames, measures).
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from knnpraat.arrays import Floats, Ints


def starts_of(tokens: Ints) -> Ints:
    """The first frame of each token."""
    return np.flatnonzero(np.diff(tokens, prepend=-1))


def positions_of(tokens: Ints, times: Floats) -> Floats:
    """Times as fractions of the way from their token's first frame to its last."""
    starts = starts_of(tokens)
    elapsed = times - times[starts][tokens]
    durations = np.maximum.reduceat(elapsed, starts)
    return np.asarray(elapsed / np.where(durations > 0, durations, 1)[tokens])


def cosine_coefficients(tokens: Ints, positions: Floats, values: Floats, count: int) -> Floats:
    """(tokens, measures, count): the mean, and then the integrals of track * √2 cos(k π x).

    That is the orthonormal DCT-II of N frames over √N, in the limit of many frames.
    """

    def coefficients(starts: Ints, x: Floats, y: Floats) -> list[Floats]:
        # Integrating by parts leaves a term for the rise of each straight line.
        rises, widths = np.diff(y, prepend=0), np.diff(x, prepend=0)
        rises[starts] = 0
        middles = x - widths / 2
        found = [y[starts] + np.add.reduceat(rises * (1 - middles), starts)]
        for k in range(1, count):
            terms = rises * np.sin(k * np.pi * middles) * np.sinc(k * widths / 2)
            found.append(0 - np.sqrt(2) / (k * np.pi) * np.add.reduceat(terms, starts))
        # A straight track has no curvature, and z-scores would make much of its rounding errors.
        noise = 1e-11 * np.maximum.reduceat(np.abs(y), starts)
        return [np.where(np.abs(it) > noise, it, 0) for it in found]

    return _per_track(tokens, positions, values, coefficients, count)


def values_at(tokens: Ints, positions: Floats, values: Floats, points: Sequence[float]) -> Floats:
    """(tokens, measures, points): the tracks at those positions."""

    def interpolated(starts: Ints, x: Floats, y: Floats) -> list[Floats]:
        lasts, found = np.append(starts[1:], len(x)) - 1, []
        for point in points:
            beyond = starts + np.add.reduceat(x <= point, starts, dtype=np.int64)
            left, right = np.maximum(beyond - 1, starts), np.minimum(beyond, lasts)
            widths = np.where(left < right, x[right] - x[left], np.inf)
            found.append(y[left] + (y[right] - y[left]) * (point - x[left]) / widths)
        return found

    return _per_track(tokens, positions, values, interpolated, len(points))


def _per_track(
    tokens: Ints,
    positions: Floats,
    values: Floats,
    summarize: Callable[[Ints, Floats, Floats], list[Floats]],
    count: int,
) -> Floats:
    """Summarize the known frames of each measure. A track without any gives missing values."""
    summaries = np.full((tokens.max(initial=-1) + 1, values.shape[1], count), np.nan)
    for measure, column in enumerate(values.T):
        if (known := ~np.isnan(column)).any():
            owners = tokens[known]
            starts = starts_of(owners)
            found = summarize(starts, positions[known], column[known])
            summaries[owners[starts], measure] = np.column_stack(found)
    return summaries
