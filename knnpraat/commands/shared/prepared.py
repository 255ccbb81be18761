"""Preparing new patterns as a KNN's instances were, and refusing those that were not.

Throughout, `model` is the PatternList of those instances.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from knnpraat.commands.context import Context
from knnpraat.commands.shared.coverage import Side, require_same_coverage
from knnpraat.commands.shared.normalizing import Normalization, normalized, numeric_columns
from knnpraat.commands.shared.tokens import are_frames_for, tokens_like
from knnpraat.errors import KnnPraatError
from knnpraat.objects import NormalizationStep, PatternList
from knnpraat.objects.labels import present
from knnpraat.options import option
from knnpraat.wording import counted, listed

# Fewer tokens say more about which vowels they are than about their speaker.
_FEWEST_TOKENS = 5


def raw_columns(model: PatternList) -> list[str]:
    """The features that a raw table must be imported with; none if they have no names."""
    return _needed(model) if model.columns else []


def with_speakers_like(patterns: PatternList, model: PatternList) -> PatternList:
    """Patterns without groups get them from the column that gave the model's, if they have it."""
    if patterns.groups or not model.groups:
        return patterns
    names = {_folded(name) for name, cells in model.other_columns.items() if cells == model.groups}
    found = (cells for name, cells in patterns.other_columns.items() if _folded(name) in names)
    return replace(patterns, groups=groups) if (groups := next(found, None)) else patterns


def prepared_like(patterns: PatternList, model: PatternList, context: Context) -> PatternList:
    """The patterns after what they still lack of the model's preparation: tokens, normalization."""
    if next(_differences(patterns, model), None) is None:
        return patterns
    patterns = tokens_like(with_speakers_like(patterns, model), None, model, context)[0]
    needed = set(_needed(model))
    steps = [step for step in model.normalization_steps if needed.intersection(step.columns)]
    done = [step.method for step in patterns.normalization_steps]
    if done == [step.method for step in steps[: len(done)]]:
        for step in steps[len(done) :]:
            _require_enough_tokens(patterns, step)
            columns = _own_columns(patterns, model, [it for it in step.columns if it in needed])
            patterns = normalized(patterns, Normalization(step.method), columns)
            per_speaker = ", per speaker" if Normalization(step.method).is_per_speaker else ""
            context.detail(f"Normalized {listed(columns)} by {step.method}{per_speaker}.")
    _require_same_steps(patterns, model)
    return patterns


def require_prepared_alike(
    patterns: PatternList,
    model: PatternList,
    label_column: str | None = None,
    *,
    labels: Sequence[str] | None = None,
    model_labels: Sequence[str] | None = None,
) -> None:
    """Refuse patterns whose values do not compare with the model's.

    The labels of either side, row for row, serve where they are no column of its table.
    """
    _require_same_steps(patterns, model)
    own, theirs = patterns.steps_by_feature, model.steps_by_feature
    pairs = {
        (id(step), id(other)): (step, other)
        for name, own_name in _counterparts(patterns, model).items()
        for step, other in zip(own[own_name], theirs[name], strict=True)
        if step.speakers
    }
    for step, other in pairs.values():
        new = Side(patterns, step, labels)
        require_same_coverage(new, Side(model, other, model_labels), label_column)


def _require_same_steps(patterns: PatternList, model: PatternList) -> None:
    if difference := next(_differences(patterns, model), None):
        raise KnnPraatError(difference)


def _differences(patterns: PatternList, model: PatternList) -> Iterator[str]:
    """How the two were prepared differently, in sentences. Absent features do not count."""
    if model.tracks and are_frames_for(patterns, model):
        yield (
            "The KNN's instances are tokens that were made from tracks, and these patterns are "
            f"not. Import their table with {option('token', ','.join(model.tracks.token))} and "
            f"{option('time', model.tracks.time)}, before any normalization."
        )
    if not (patterns.normalization or model.normalization):
        return
    own, theirs = patterns.steps_by_feature, model.steps_by_feature
    own_sources, their_sources = patterns.sources, model.sources
    counterparts = _counterparts(patterns, model)
    as_in_model = {own_name: name for name, own_name in counterparts.items()}
    for name, own_name in counterparts.items():
        here, there = _described(own[own_name]), _described(theirs[name])
        if here != there:
            same_methods = patterns.normalization == model.normalization
            yield (
                f"In the KNN, {name} is {there}, but in these patterns it is {here}. Normalize "
                f"both with the same {option('columns')}."
                if same_methods
                else f"The KNN's instances are {there}, but these patterns are {here}. "
                "Normalize both in the same way."
            )
        elif theirs[name] and (own_sources[own_name] == own_name) != (their_sources[name] == name):
            yield (
                f"On one side {name} was made from normalized frames, and on the other it was "
                f"normalized itself. Import both with {option('token')}, and normalize again."
            )
        for step, other in zip(own[own_name], theirs[name], strict=False):
            if step.method == other.method == Normalization.NEAREY:
                columns = {_folded(as_in_model.get(it, it)) for it in step.columns}
                if columns != set(map(_folded, other.columns)):
                    yield (
                        f"Nearey normalization took its mean over {listed(other.columns)} for the "
                        f"KNN, but over {listed(step.columns)} for these patterns. Normalize them "
                        f"with {option('columns', ','.join(other.columns))}."
                    )


def _needed(model: PatternList) -> list[str]:
    """The columns behind its features, and those that went into Nearey's mean with them."""
    needed = dict.fromkeys(model.sources.values())
    for step in reversed(model.normalization_steps):
        if step.method == Normalization.NEAREY and needed.keys() & step.columns:
            needed |= dict.fromkeys(step.columns)
    return list(needed)


def _counterparts(patterns: PatternList, model: PatternList) -> dict[str, str]:
    """The patterns' name for each of the model's features that they have."""
    if patterns.columns is None or model.columns is None:
        return dict(zip(model.feature_names, patterns.feature_names, strict=False))
    return _matched(model.columns, patterns.columns)


def _own_columns(patterns: PatternList, model: PatternList, wanted: list[str]) -> list[str]:
    numeric = numeric_columns(patterns)
    by_name = patterns.columns and model.columns
    found = _matched(wanted, numeric) if by_name else _counterparts(patterns, model)
    if missing := [name for name in wanted if found.get(name) not in numeric]:
        raise KnnPraatError(
            f"The KNN's instances were normalized on {listed(wanted)}, but these patterns have no "
            f"numeric feature {listed(missing, 'or')}. Import their table with "
            f"{option('features', ','.join(_needed(model)))}."
        )
    return [found[name] for name in wanted]


def _require_enough_tokens(patterns: PatternList, step: NormalizationStep) -> None:
    if not Normalization(step.method).is_per_speaker or not patterns.groups:
        return
    fewest = min([_FEWEST_TOKENS, *step.token_counts])
    for speaker, count in Counter(patterns.groups).items():
        if count < fewest and present([speaker])[0]:
            raise KnnPraatError(
                f'The KNN normalizes each speaker by their own tokens, and speaker "{speaker}" has '
                f"only {counted(count, 'token')}, where it takes {fewest} at least. Give all of "
                f"that speaker's tokens, or leave the speaker out with {option('where')}."
            )


def _matched(wanted: list[str], names: list[str]) -> dict[str, str]:
    spellings = {_folded(name): name for name in names}
    exact = set(names)
    found = {name: name if name in exact else spellings.get(_folded(name)) for name in wanted}
    return {name: own for name, own in found.items() if own is not None}


def _described(steps: list[NormalizationStep]) -> str:
    return f"normalized by {'+'.join(step.method for step in steps)}" if steps else "not normalized"


def _folded(name: str) -> str:
    return name.strip().casefold()
