"""Which classes a speaker's statistics came from.

A speaker's mean over two vowels is not their mean over ten, so the z-scores do not compare.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import median_low
from typing import NamedTuple, TypeAlias

import numpy as np

from knnpraat.errors import KnnPraatError
from knnpraat.names import matched
from knnpraat.objects import NO_LABEL, PatternList
from knnpraat.objects.labels import encode
from knnpraat.objects.recipe import Normalizing, Tally
from knnpraat.options import option
from knnpraat.wording import counted, listed

# A column with more different values than this holds no classes.
_MOST_CLASSES = 500
_GAPS = {"", NO_LABEL}

# For each speaker, the number of tokens of each class.
Coverage: TypeAlias = dict[str, Counter[str]]


class Side(NamedTuple):
    """A PatternList, one of its steps that work per speaker, and its labels if they are known."""

    patterns: PatternList
    step: Normalizing
    labels: Sequence[str] | None


def speaker_step(patterns: PatternList, method: str, columns: list[str]) -> Normalizing:
    """Record a normalization per speaker. Any other column may turn out to be the label."""
    speakers, groups = encode(patterns.groups or [])
    tallies = []
    for name, cells in patterns.other_columns.items():
        if len(set(cells)) <= _MOST_CLASSES:
            distinct, codes = encode(cells)
            pairs, counts = np.unique(groups * len(distinct) + codes, return_counts=True)
            table = np.column_stack([*np.divmod(pairs, len(distinct)), counts])
            tallies.append(Tally(name, distinct, table))
    return Normalizing(method, columns, speakers, np.bincount(groups).tolist(), tallies)


def require_same_coverage(new: Side, model: Side, label_column: str | None) -> None:
    """Refuse where one side's statistics came from at most half as many classes as the other's."""
    recorded = _tallied(model.step, label_column) or _labelled(model)
    known = recorded or _by_speaker(model.patterns.groups, model.labels)
    sizes = [len(tokens.keys() - _GAPS) for tokens in known.values()]
    if not any(sizes):
        return
    usual, classes = median_low(sizes), set().union(*known.values()) - _GAPS
    unlabelled = {name: Counter({"": count}) for name, count in _token_counts(new.step).items()}
    shown = _tallied(new.step, label_column) or _labelled(new) or _implied(new, model, label_column)
    coverage = unlabelled | shown
    method = new.step.method.capitalize()
    for speaker in dict.fromkeys(new.patterns.groups or []):
        tokens = coverage.get(speaker, Counter())
        own = sorted(tokens.keys() & classes)
        # A token without a label that the KNN knows could be of any class.
        open_tokens = sum(count for label, count in tokens.items() if label not in classes)
        if tokens and 2 * (len(own) + open_tokens) <= usual:
            basis = counted(tokens.total(), "token") if open_tokens else listed(own)
            raise KnnPraatError(
                f'{method} normalization of speaker "{speaker}" went by only {basis}, and that of '
                f"the KNN's speakers by {usual} classes, so the values do not compare. Normalize "
                "all of a speaker's tokens first, and then pick rows with `subset`; or leave out "
                f"a speaker who has no more with {option('where')}."
            )
        wider = tokens.keys() - _GAPS
        if recorded and own and len(wider) >= 2 * len(classes) > 2:
            raise KnnPraatError(
                f"{method} normalization of the KNN's speakers went by only "
                f'{listed(sorted(classes))}, and that of speaker "{speaker}" by {len(wider)} '
                "classes, so the values do not compare. For the KNN too, normalize all of a "
                "speaker's tokens first, and then pick rows with `subset`."
            )


def _token_counts(step: Normalizing) -> dict[str, int]:
    return dict(zip(step.speakers, step.token_counts, strict=True))


def _tallied(
    step: Normalizing, column: str | None, classes: Mapping[str, str] | None = None
) -> Coverage:
    """Count the recorded values of a column, or the `classes` that they stand for."""
    coverage: Coverage = defaultdict(Counter)
    tallies = {tally.column: tally for tally in step.tallies}
    for tally in map(tallies.__getitem__, matched([column or ""], list(tallies)).values()):
        labels = tally.cells if classes is None else [classes.get(it, "") for it in tally.cells]
        for speaker, cell, count in tally.counts.tolist():
            coverage[step.speakers[speaker]][labels[cell]] += count
    return coverage


def _labelled(side: Side) -> Coverage:
    """Count the labels of the speakers who still have all the rows that they were normalized on."""
    counts, coverage = _token_counts(side.step), _by_speaker(side.patterns.groups, side.labels)
    return {name: it for name, it in coverage.items() if it.total() == counts.get(name)}


def _implied(new: Side, model: Side, label_column: str | None) -> Coverage:
    """Count by a column that tells the class in the KNN's table, as a word tells its vowel."""
    labels = model.labels or model.patterns.other_columns.get(label_column or "")
    for name, cells in model.patterns.other_columns.items() if labels else ():
        pairs = set(zip(cells, labels or (), strict=True))
        classes = dict(pairs)
        tells = len(classes) == len(pairs) <= len(cells) / 2
        if tells and (coverage := _tallied(new.step, name, classes)):
            return coverage
    return {}


def _by_speaker(groups: Sequence[str] | None, labels: Sequence[str] | None) -> Coverage:
    coverage: Coverage = defaultdict(Counter)
    if groups and labels:
        for (speaker, label), count in Counter(zip(groups, labels, strict=True)).items():
            coverage[speaker][label] = count
    return coverage
