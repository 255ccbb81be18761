"""Telling counters, time stamps and codes from measurements, by their values.

Such columns say where a row stands in the study, and as features they let a classifier look the
label up. Most rules rest on one difference: measurements thin out towards their extremes, and
neighbouring values mean nearly the same. Bookkeeping is spread evenly, and code 7 is no more like
code 8 than like code 80.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from typing import TypeVar

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.roles.codes import (
    ENOUGH_ROWS,
    centred_on,
    count_runs,
    means_by,
    sample_rows,
    z_scores,
)
from knnpraat.roles.labels import class_codes, gives_label_away

Key = TypeVar("Key")

FEWEST_CODES = 4  # fewer values are a property, such as the sex
_MANY_CODES = 8  # fewer may well be a rating or a count
_GLANCE = 1000  # rows, which are enough to clear most measurements
_SAMPLE = 20_000
_WITNESSES = 16
_MOSTLY = 0.85


class Bookkeeping(StrEnum):
    COUNTER = "a counter"
    TIME = "time stamps"
    CODE = "codes, as for speakers or items"


def find_bookkeeping(
    columns: Mapping[Key, Floats], labels: Sequence[str] | None = None
) -> dict[Key, Bookkeeping]:
    """Return the columns that are no measurements. NaN is a missing value."""
    rows = len(next(iter(columns.values()), ()))
    if rows < ENOUGH_ROWS:
        return {}
    glance, classes = sample_rows(rows, _GLANCE), None
    found = dict.fromkeys(_starts_and_ends(columns, glance), Bookkeeping.TIME)
    for applies, kind_of in ((_rises, _rising_kind), (_could_be_codes, _whole_number_kind)):
        others = [key for key in columns if key not in found]
        witnesses = others[:: len(others) // _WITNESSES + 1]
        for key in (key for key in others if applies(columns[key][glance])):
            if classes is None:
                classes = np.full(rows, -1) if labels is None else class_codes(labels)
            beside = [columns[it] for it in witnesses if it != key]
            if kind := kind_of(columns[key], beside, classes):
                found[key] = kind
    return found


def may_be_times(first_rows: Mapping[Key, Floats]) -> set[Key]:
    """Guess from a table's first rows which columns will turn out to be time stamps."""
    rising = (key for key, values in first_rows.items() if _rises(values))
    return {*rising, *_starts_and_ends(first_rows, slice(None))}


def _known(values: Floats) -> Floats:
    return values[~np.isnan(values)]


def _are_whole(values: Floats) -> bool:
    known = _known(values)
    return len(known) >= ENOUGH_ROWS and bool((known == np.rint(known)).all())


def _thins_out(stretches: list[Floats]) -> bool:
    """Tell whether ascending values lie further apart at the ends of their stretches than inside.

    No single step counts for much, as a recording has pauses, and a list of codes may end in 999.
    """
    outer, inner = [], []
    for steps in (np.diff(it) for it in stretches if len(it) > 3 and it[-1] > it[0]):
        end = max(1, round(len(steps) ** 0.5 / 2))
        usual = steps[end:-end].mean() or steps.mean()
        steps = np.minimum(steps / usual, 8 if len(steps) > 30 else 4)
        outer += [steps[:end], steps[-end:]]
        inner.append(steps[end:-end])
    if not outer:
        return False
    ends, middles = np.concatenate(outer), np.concatenate(inner)
    return bool(ends.mean() > middles.mean() * (1.25 + 1.6 / len(ends) ** 0.5))


# Columns that rise from row to row


def _rises(values: Floats) -> bool:
    steps = np.diff(_known(values))
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(rises and rises >= _MOSTLY * (rises + falls))


def _rising_kind(values: Floats, beside: list[Floats], classes: Ints) -> Bookkeeping | None:
    """Judge a column that mostly rises. The table may just be sorted by it."""
    known = _known(values)
    steps = np.diff(known)
    rises = steps[steps > 0]
    if len(rises) < _MANY_CODES:
        return None
    small, usual = np.quantile(rises, [0.1, 0.5])
    has_ties = np.count_nonzero(steps == 0) > 0.05 * len(steps)
    if has_ties and usual < 3.5 * small:
        return None  # any sorted column of few values looks so
    is_regular = np.mean(np.abs(rises - usual) < 0.02 * usual) > 0.7
    if is_regular and usual == 1:
        return Bookkeeping.COUNTER
    known = known[np.append(True, steps != 0)]
    stretches = np.split(known, np.flatnonzero(np.diff(known) < 0)[:_GLANCE] + 1)[:_GLANCE]
    is_set_back = len(stretches) > 1 and len(known) < 30 * len(stretches)
    # A clock that is set back starts near zero, and the formants of a rising glide do not.
    start, end = np.median([it[[0, -1]] for it in stretches], axis=0)
    if is_set_back and not 0 <= start <= end / 3:
        return None
    is_sorted_in_classes = 1 < count_runs(classes) == len(stretches) == classes.max() + 1
    if not is_regular and (is_sorted_in_classes or _thins_out(stretches)):
        return None
    # Events take time, whereas sorted measurements can lie ever so close together.
    keeps_its_distance = small > usual * (0.2 + 1.2 / len(rises) ** 0.5) and small != 1
    if is_regular or keeps_its_distance or len(stretches) > max(3, classes.max() + 1):
        return Bookkeeping.TIME
    is_harmful = _come_in_runs(classes) and not _others_follow(values, beside, classes)
    return Bookkeeping.TIME if is_harmful else None


def _come_in_runs(classes: Ints) -> bool:
    classes = classes[classes >= 0]
    changes_by_chance = len(classes) - np.square(np.bincount(classes)).sum() / max(len(classes), 1)
    return bool(count_runs(classes) < changes_by_chance / 2)


def _others_follow(values: Floats, beside: list[Floats], classes: Ints) -> bool:
    """Tell whether some other measurement goes steadily up or down with it, within the classes."""
    rows = np.flatnonzero(~np.isnan(values))
    rows = rows[:: len(rows) // _SAMPLE + 1]
    scores = centred_on(np.array([it[rows] for it in [values, *beside]]).T, classes[rows])
    # Means of long stretches, as the rows of one speaker are no independent evidence.
    stretches = np.argsort(np.argsort(scores[:, 0])) * 12 // len(rows)
    means = z_scores(means_by(stretches, scores))
    steadiness, strength = (np.abs(it[:, 0] @ it[:, 1:]) / len(it) for it in (means, scores))
    return bool(((steadiness > 0.85) & (strength > 0.3)).any())


# Columns that mark the starts and ends of intervals, in any order of the rows


def _starts_and_ends(columns: Mapping[Key, Floats], glance: Ints | slice) -> Iterator[Key]:
    sampled = ((key, values[glance]) for key, values in columns.items())
    clocks = [(key, values) for key, values in sampled if _could_be_times(values)]
    clocks.sort(key=lambda clock: np.nanmedian(clock[1]))
    for place, (key, starts) in enumerate(clocks):
        for other, ends in clocks[place + 1 : place + 6]:
            if _follow_closely(starts, ends):
                yield from (key, other)


def _could_be_times(values: Floats) -> bool:
    """Times count from the start of a recording, or else are seconds since 1970."""
    known = _known(values)
    if len(known) < ENOUGH_ROWS or (first := known.min()) < 0:
        return False
    return bool(first < known.mean() / 3 or first > 1e8) and len(np.unique(known)) >= ENOUGH_ROWS


def _follow_closely(starts: Floats, ends: Floats) -> bool:
    """Tell whether each end comes just after its start, be that early or late."""
    known = ~np.isnan(ends - starts)
    starts, lengths = starts[known], (ends - starts)[known]
    if len(starts) < ENOUGH_ROWS or lengths.min() < 0 or np.mean(lengths > 0) < 0.5:
        return False
    first, middle, third = np.quantile(starts, [0.25, 0.5, 0.75])
    early, late = lengths[starts <= middle].mean(), lengths[starts >= middle].mean()
    return bool(lengths.mean() < 0.2 * (third - first) and late < 1.6 * early)


# Whole numbers that name something


def _could_be_codes(values: Floats) -> bool:
    """Pixels and counts are whole too, but very often 0."""
    return _are_whole(values) and bool(np.mean(values == 0) <= 0.4)


def _whole_number_kind(values: Floats, beside: list[Floats], classes: Ints) -> Bookkeeping | None:
    rows = np.flatnonzero(~np.isnan(values))
    known = values if len(rows) == len(values) else values[rows]
    firsts = np.flatnonzero(np.append(True, known[1:] != known[:-1]))
    in_runs = 3 * len(firsts) <= 2 * len(known)
    take_turns = in_runs and _keep_one_order(known[firsts])
    if take_turns and _runs_are_codes(known[firsts], np.diff(firsts, append=len(known))):
        return Bookkeeping.CODE
    if is_property := in_runs and not take_turns:
        rows = rows[firsts]  # a speaker's age, or a token's duration, is one observation
    if len(rows) > _SAMPLE:
        rows = np.sort(np.random.default_rng(0).choice(rows, _SAMPLE, replace=False))
    distinct, codes, counts = np.unique(values[rows], return_inverse=True, return_counts=True)
    if len(distinct) < FEWEST_CODES or 2 * counts.max() > len(rows) or (distinct % 1).any():
        return None
    if not is_property and _are_dealt_evenly(distinct, counts):
        return Bookkeeping.COUNTER if np.median(counts) == 1 else Bookkeeping.CODE
    is_few = len(distinct) < _MANY_CODES
    if 3 * len(distinct) > 2 * len(rows) or _spread_like_measurements(distinct):
        return None
    if gives_label_away(codes, classes[rows]) and _classes_abut(distinct, codes, classes[rows]):
        return Bookkeeping.CODE
    looks_measured = _extremes_are_rare(counts) or (is_few and counts.max() > 2 * counts.min())
    if looks_measured and not take_turns and not _count_from_one(distinct):
        return None
    measured = np.array([it[rows] for it in beside]).reshape(-1, len(rows)).T
    jaggedness = _jaggedness_of_any(distinct, codes, measured, classes[rows])
    return Bookkeeping.CODE if jaggedness > (0.15 if looks_measured else 0.03) else None


def _keep_one_order(runs: Floats) -> bool:
    """Tell whether each value has one run, or all come round again in the same order."""
    runs = runs[:_SAMPLE]
    return len(np.unique(runs[:-1] + 1j * runs[1:])) <= 1.15 * len(np.unique(runs))


def _spread_like_measurements(distinct: Floats) -> bool:
    """A few arbitrary codes can have any spread."""
    return len(distinct) > 20 and _thins_out([distinct])


def _count_from_one(distinct: Floats) -> bool:
    return bool(distinct[0] % 100 in (0, 1) and np.ptp(distinct) < 1.2 * len(distinct))


def _extremes_are_rare(counts: Ints) -> bool:
    end = max(1, len(counts) // 5)
    rarest = min(np.median(counts[:end]), np.median(counts[-end:]))
    return bool(2.5 * rarest <= np.median(np.repeat(counts, counts)) / 1.5)


def _runs_are_codes(values: Floats, lengths: Ints) -> bool:
    """Judge numbers that take turns, by the value and the length of each run."""
    distinct, steps = np.unique(values), np.diff(values)
    if len(distinct) < FEWEST_CODES or 2 * lengths.max() > lengths.sum():
        return False
    if _count_from_one(distinct) and lengths.min() == lengths.max():
        return True
    if np.mean(steps > 0) > 0.7 or (steps < 0).all():  # the table may just be sorted by it
        is_even = lengths.max() <= 3 * np.median(lengths) and not _extremes_are_rare(lengths)
        return bool(len(distinct) >= 2 * _MANY_CODES and is_even and np.mean(steps == 1) > _MOSTLY)
    return not _spread_like_measurements(distinct)


def _are_dealt_evenly(distinct: Floats, counts: Ints) -> bool:
    """Tell whether the numbers are used more evenly than chance allows, such as each just once."""
    usual = np.median(counts)
    if len(distinct) < ENOUGH_ROWS or np.mean(counts == usual) < 0.9:
        return False
    neighbours = np.count_nonzero(np.diff(distinct) == 1)
    if usual > 1:
        return bool(neighbours >= 0.75 * len(distinct))
    # Among measurements, equal values are half as common as values that differ by one.
    ties = counts.sum() - len(counts)
    return bool(neighbours >= min(16, len(distinct) - 1) + 10 * ties)


def _classes_abut(distinct: Floats, codes: Ints, classes: Ints) -> bool:
    """A measurement can part the classes too, but then few of its values lie at their borders."""
    if _count_from_one(distinct):
        return True
    class_of = np.full(len(distinct), -1)
    np.maximum.at(class_of, codes, classes)
    counts = np.bincount(codes)
    if counts.min() == counts.max():
        return True
    class_of = class_of[class_of >= 0]
    return count_runs(class_of) > max(len(np.unique(class_of)) + 1, 0.15 * len(class_of))


def _jaggedness_of_any(distinct: Floats, codes: Ints, measured: Floats, classes: Ints) -> float:
    """Return how far the rows of each value stand apart, in their labels or measurements."""
    measured = z_scores(measured)
    _, rows = np.unique(codes + 1j * measured.sum(axis=1), return_index=True)
    if measured.shape[1]:  # a copy of a row is no further evidence
        codes, measured, classes = codes[rows], measured[rows], classes[rows]
    commonest = np.argsort(-np.bincount(classes[classes >= 0]), kind="stable")[:_WITNESSES]
    memberships = z_scores((classes[:, None] == commonest).astype(np.float64))
    witnesses = centred_on(measured, classes), memberships
    return max(_jaggedness(distinct, codes, scores) for scores in witnesses)


def _jaggedness(distinct: Floats, codes: Ints, scores: Floats) -> float:
    """Return how far, beyond chance, a value's mean lies off the line between its neighbours'."""
    scores = scores[:, scores.any(axis=0)]
    if not scores.shape[1] or len(codes) < 1.5 * len(distinct):
        return 0
    counts, means = np.bincount(codes), means_by(codes, scores)
    noise = np.square(scores - means[codes]).sum(axis=0) / (len(codes) - len(distinct))
    upper = (distinct[1:-1] - distinct[:-2]) / (distinct[2:] - distinct[:-2])
    lower = 1 - upper
    off_line = means[1:-1] - lower[:, None] * means[:-2] - upper[:, None] * means[2:]
    squares = np.square(off_line).mean(axis=1)
    by_chance = noise.mean() * (1 / counts[1:-1] + lower**2 / counts[:-2] + upper**2 / counts[2:])
    margin = 1.5 + 8 / np.sqrt(len(squares) * min(scores.shape[1], 4))
    return float(np.median(squares - margin * by_chance))
