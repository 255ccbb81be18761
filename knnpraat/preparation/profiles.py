"""What is known of each speaker's tokens before normalization, as a record and as arrays."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from knnpraat.arrays import Ints
from knnpraat.engine.profiles import Profiles
from knnpraat.names import matched
from knnpraat.objects import PatternList
from knnpraat.objects.labels import encode, is_present
from knnpraat.objects.recipe import Profiling
from knnpraat.preparation.normalization import method_called

# Rows that are this part of the counted tokens stand for them all.
_NEARLY_ALL = 0.9


def has_raw_values(patterns: PatternList) -> bool:
    """Say whether all that was normalized is also there as it was measured. Format 1 kept none."""
    changed = {name for name, steps in patterns.steps_by_feature.items() if steps}
    return changed <= set(patterns.raw_names)


def is_normalized_per_speaker(patterns: PatternList) -> bool:
    """Say whether a step has gone by speaker, and not only changed the scale, as a log does."""
    return any(method_called(it.method).per_speaker for it in patterns.normalization_steps)


def profiled(patterns: PatternList, as_measured: bool = False) -> Profiling:
    """Summarize each speaker's numeric features. Rows without a speaker count as one more.

    They are taken as they were measured if that is asked, or if they were normalized per speaker.
    """
    speakers, of_row = encode(patterns.groups or [""] * len(patterns))
    places = np.flatnonzero(~patterns.nominal & has_raw_values(patterns))
    if len(places) and (as_measured or is_normalized_per_speaker(patterns)):
        values = patterns.as_measured(places)
    else:
        values = patterns.values[:, places]
    counts, statistics = Profiles.of(values, of_row)
    features = [patterns.feature_names[it] for it in places]
    return Profiling(speakers, counts.tolist(), features, statistics)


def with_profiling(patterns: PatternList, record: Profiling | None) -> PatternList:
    """Return the patterns with this record in place of any that they have."""
    steps = [it for it in patterns.steps if not isinstance(it, Profiling)]
    return replace(patterns, steps=[record, *steps] if record else steps)


def profiling_of(patterns: PatternList) -> Profiling:
    """Return the patterns' record, or make one from their rows if those are all the tokens.

    Version 0.2.0 recorded only how many tokens each speaker had.
    """
    record = patterns.profiling
    if record is None:
        return profiled(patterns)
    present = set(patterns.groups or ())
    tokens = sum(
        n for name, n in zip(record.speakers, record.counts, strict=True) if name in present
    )
    is_whole = not record.features and len(patterns) >= _NEARLY_ALL * tokens
    return profiled(patterns) if is_whole else record


def speaker_numbers(record: Profiling, patterns: PatternList) -> Ints:
    """Return the place in the record of each row's speaker, or -1 if it has none."""
    names, of_row = encode(patterns.groups or [""] * len(patterns))
    places = {name: place for place, name in enumerate(record.speakers) if is_present(name)}
    return np.array([places.get(name, -1) for name in names], np.int64)[of_row]


def profiles_in(record: Profiling) -> Profiles:
    shape = len(record.speakers), 4, len(record.features)
    return Profiles(np.array(record.counts), record.statistics.reshape(shape))


def side_by_side(new: Profiling, known: Profiling) -> tuple[Profiles, Profiles]:
    """Return the profiles of both records, in the features that they share."""
    names = matched(known.features, new.features)
    if len(names) < len(new.features) == len(known.features):  # one side has only their numbers
        names = dict(zip(known.features, new.features, strict=True))
    sides = []
    for record, wanted in ((new, names.values()), (known, names.keys())):
        places = {name: place for place, name in enumerate(record.features)}
        counts, statistics = profiles_in(record)
        statistics = statistics[:, :, [places[name] for name in wanted]]
        if not len(names) == len(new.features) == len(known.features):
            statistics[:, -1] = 0  # this one depends on all the other features
        sides.append(Profiles(counts, statistics))
    return sides[0], sides[1]


def joined(old: Profiling, new: Profiling) -> Profiling:
    """Add the speakers that the old record lacks. If the features differ, only counts are kept."""
    added = np.flatnonzero(np.isin(new.speakers, old.speakers, invert=True))
    speakers = old.speakers + [new.speakers[it] for it in added]
    theirs, own = side_by_side(new, old)
    counts = [*old.counts, *theirs.counts[added].tolist()]
    if not own.statistics.shape[2] == len(old.features) == len(new.features):
        return Profiling(speakers, counts)
    return Profiling(speakers, counts, old.features, np.vstack([own[1], theirs[1][added]]))
