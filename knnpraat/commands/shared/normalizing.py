"""Normalizing some columns of a PatternList, and recording what was done."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from knnpraat.arrays import Bools, Floats, Ints
from knnpraat.commands.context import Context
from knnpraat.commands.shared.coverage import speaker_step
from knnpraat.commands.shared.tokens import summarized
from knnpraat.engine import speakers
from knnpraat.errors import KnnPraatError, suggestion
from knnpraat.objects import NormalizationStep, PatternList
from knnpraat.objects.frequency_names import mentions_a_frequency, names_a_frequency
from knnpraat.objects.labels import encode, present
from knnpraat.options import option
from knnpraat.wording import listed


class Normalization(StrEnum):
    LOBANOV = "lobanov"
    NEAREY = "nearey"
    BARK = "bark"
    LOG = "log"

    @property
    def is_per_speaker(self) -> bool:
        return self in (Normalization.LOBANOV, Normalization.NEAREY)


def numeric_columns(patterns: PatternList) -> list[str]:
    """What can be normalized: the numeric features, or the measures that they were made from."""
    return [it for it in dict.fromkeys(patterns.sources.values()) if it not in patterns.levels]


def chosen_columns(patterns: PatternList, lists: Sequence[str]) -> list[str]:
    """The columns in lists such as `F0,F1..F3`, each by its name or its number."""
    names = list(dict.fromkeys(patterns.sources.values()))
    places = {str(place + 1): place for place in range(len(names))}
    places |= {name.strip().casefold(): place for place, name in enumerate(names)}

    def find(word: str) -> int:
        place = names.index(word) if word in names else places.get(word.strip().casefold())
        if place is None:
            raise KnnPraatError(
                f'There is no feature "{word}" to normalize, only {listed(names)}.'
                + suggestion(word, names)
            )
        return place

    chosen: set[int] = set()
    for item in (it for text in lists for it in ([text] if text in names else text.split(","))):
        ends = [find(word) for word in ([item] if item in names else item.split("..", 1))]
        chosen.update(range(min(ends), max(ends) + 1))
    columns = [names[place] for place in sorted(chosen)]
    if nominal := [name for name in columns if name in patterns.levels]:
        raise KnnPraatError(f'"{nominal[0]}" is nominal, and only numbers can be normalized.')
    return columns


def default_columns(patterns: PatternList, method: Normalization, context: Context) -> list[str]:
    """All that hold numbers; but for Nearey and Bark, those that are named as frequencies."""
    numeric = numeric_columns(patterns)
    if not numeric:
        raise KnnPraatError("All features are nominal, and only numbers can be normalized.")
    if method not in (Normalization.NEAREY, Normalization.BARK):
        return numeric
    frequencies = [name for name in numeric if names_a_frequency(name)]
    rest = [name for name in numeric if not names_a_frequency(name)]
    unclear = [name for name in rest if mentions_a_frequency(name)] if frequencies else rest
    if unclear:
        raise KnnPraatError(
            f"{method.capitalize()} normalization is for frequencies, and the names do not tell "
            f"whether {'feature' if len(unclear) == 1 else 'the features'} {listed(unclear)} "
            f"{'is one' if len(unclear) == 1 else 'are'}. Name those in hertz with "
            f"{option('columns')}."
        )
    if rest:
        context.note(
            f"Normalized {listed(frequencies)}, which {'is' if len(frequencies) == 1 else 'are'} "
            f"named as frequencies, and not {listed(rest, 'or')}. {option('columns')} names others."
        )
    return frequencies


def normalized(patterns: PatternList, method: Normalization, columns: list[str]) -> PatternList:
    """The patterns with those numeric columns normalized. Of tracks, the frames are."""
    step = NormalizationStep(method, columns)
    if method.is_per_speaker:
        _require_speakers(patterns, method)
        step = speaker_step(patterns, method, columns)
    places = {name: place for place, name in enumerate(patterns.feature_names)}
    frames = patterns.frames
    if patterns.tracks is None:
        values = patterns.values[:, [places[name] for name in columns]].astype(np.float64)
        block = _Block(values, columns, np.arange(len(patterns)), patterns.groups or [])
        features = dict(zip(columns, _METHODS[method](block).T, strict=True))
    elif frames is None:
        raise KnnPraatError(
            "Tracks are normalized frame by frame, and a KNN's instances keep no frames. "
            "Normalize the PatternList that was imported."
        )
    else:
        tokens, measures = frames.tokens, patterns.tracks.measures
        by_frame = dict(zip(measures, frames.values.T, strict=True))
        steady = {it: patterns.values[tokens, places[it]] for it in columns if it not in by_frame}
        values = np.column_stack([(by_frame | steady)[name] for name in columns]).astype(np.float64)
        block = _Block(values, columns, tokens, patterns.groups or [])
        by_frame |= zip(columns, _METHODS[method](block).T, strict=True)
        frames = replace(frames, values=np.column_stack([by_frame[name] for name in measures]))
        made, sources = summarized(frames, patterns.tracks), patterns.sources
        features = {
            name: made[name] for name in places if name in made and sources[name] in columns
        }
        features |= {name: by_frame[name][np.cumsum(frames.lengths) - 1] for name in steady}
    values = patterns.values.astype(np.float64)
    values[:, [places[name] for name in features]] = np.column_stack(list(features.values()))
    earlier = patterns.steps_by_feature
    raw = [name for name in features if not earlier[name]]
    steps = [*patterns.normalization_steps, step]
    return replace(
        patterns,
        values=values,
        normalization="+".join(step.method for step in steps),
        normalization_steps=steps,
        raw_names=patterns.raw_names + raw,
        raw_values=np.hstack(
            [
                patterns.raw_values.astype(values.dtype),
                patterns.values[:, [places[it] for it in raw]],
            ]
        ),
        frames=frames,
    )


def _require_speakers(patterns: PatternList, method: Normalization) -> None:
    purpose = f"{method.capitalize()} normalization"
    if not patterns.groups:
        raise KnnPraatError(
            f"{purpose} works per speaker, so it needs groups, and these patterns have none. "
            f"Name the column of speakers with {option('group')} when the table is read."
        )
    if not (known := present(patterns.groups)).all():
        raise KnnPraatError(
            f"{purpose} needs every row's speaker; row {known.argmin() + 1} has none. "
            f"Fill it in, or leave such rows out with {option('where')}."
        )


class _Block(NamedTuple):
    """The numbers to normalize, with a line for each row, or for each frame of its tracks."""

    values: Floats  # (lines, columns)
    columns: list[str]
    rows: Ints  # (lines,): the PatternList's row that each belongs to
    groups: list[str]  # (rows,)

    def refuse(self, wrong: Bools, rule: str) -> None:
        if wrong.any():
            line, column = np.argwhere(wrong)[0]
            value = self.values[line, column]
            hint = f" If 0 means missing, import with {option('missing', 0)}." if value == 0 else ""
            raise KnnPraatError(
                f"{rule}, but row {self.rows[line] + 1} has {value:g} for "
                f"{self.columns[column]}.{hint}"
            )


def _lobanov(block: _Block) -> Floats:
    names, groups = encode(block.groups)
    lone = np.bincount(groups) == 1
    groups = groups[block.rows]
    if len(flat := np.argwhere(speakers.lacks_spread(block.values, groups) | lone[:, None])):
        group, column = flat[0]
        own = block.values[groups == group, column]
        own = own[~np.isnan(own)]
        several = len(own) > 1 and not lone[group]
        fault = f"the same value, {own[0]:g}, in every token" if several else "only one token"
        raise KnnPraatError(
            f'Lobanov divides by each speaker\'s spread, but speaker "{names[group]}" has {fault} '
            f"for {block.columns[column]}. Leave that speaker out with {option('where')}."
        )
    return speakers.lobanov(block.values, groups)


def _nearey(block: _Block) -> Floats:
    block.refuse(block.values <= 0, "A logarithm needs values above 0")
    return speakers.nearey(block.values, encode(block.groups)[1][block.rows])


def _bark(block: _Block) -> Floats:
    block.refuse(block.values < 0, "The Bark scale needs frequencies of at least 0")
    return speakers.bark(block.values)


def _log(block: _Block) -> Floats:
    block.refuse(block.values <= 0, "A logarithm needs values above 0")
    return np.log(block.values)


_METHODS: dict[Normalization, Callable[[_Block], Floats]] = {
    Normalization.LOBANOV: _lobanov,
    Normalization.NEAREY: _nearey,
    Normalization.BARK: _bark,
    Normalization.LOG: _log,
}
