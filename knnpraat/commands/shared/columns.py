"""Lining up one object's features with another's: by name where both have names."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from knnpraat.arrays import Bools, Floats
from knnpraat.commands.context import Context
from knnpraat.commands.setting_types import Task
from knnpraat.errors import KnnPraatError
from knnpraat.objects import KNN, FeatureWeights, PatternList
from knnpraat.objects.labels import spelled_like
from knnpraat.options import option
from knnpraat.wording import counted, listed


def answerable(patterns: PatternList, fills_gaps: bool) -> Bools:
    """The rows that have any feature; or, where gaps are not filled, every feature."""
    complete = patterns.complete
    if not fills_gaps or complete.all():
        return complete
    return np.asarray(~np.isnan(patterns.values).all(axis=1))


def aligned(
    patterns: PatternList, knn: KNN, labels: Sequence[str] | None, context: Context
) -> PatternList:
    """The patterns with a KNN's features in its order. New words follow those that it knows."""
    model = knn.patterns
    if model is None:
        return patterns
    if patterns.normalization or model.normalization or model.tracks:
        patterns = _prepared(patterns, knn, model, labels, context)
    places = feature_places(patterns, model)
    same = places == list(range(patterns.width))
    if same and not patterns.levels and not model.levels:
        return patterns
    values = patterns.values.take(places, axis=1)
    levels, given_names = {}, patterns.feature_names
    for column, (name, place) in enumerate(zip(model.feature_names, places, strict=True)):
        words = patterns.levels.get(given_names[place])
        if (words is None) == (name in model.levels):
            here, there = ("nominal", "numeric") if words is None else ("numeric", "nominal")
            raise KnnPraatError(
                f'The feature "{name}" is {here} in the KNN and {there} in the PatternList. '
                f"Import both with the same {option('nominal')}."
            )
        if words is not None:
            words = spelled_like(words, model.levels[name])
            levels[name] = list(dict.fromkeys([*model.levels[name], *words]))
            codes = {word: code for code, word in enumerate(levels[name])}
            cells = spelled_like(patterns.words(place), model.levels[name])
            values[:, column] = [codes.get(word, np.nan) for word in cells]
    return replace(patterns, values=values, columns=model.columns, levels=levels)


def _prepared(
    patterns: PatternList,
    knn: KNN,
    model: PatternList,
    labels: Sequence[str] | None,
    context: Context,
) -> PatternList:
    from knnpraat.commands.shared.prepared import prepared_like, require_prepared_alike
    from knnpraat.commands.shared.targets import task_of
    from knnpraat.commands.shared.tokens import are_frames_for

    if knn.normalizes and not are_frames_for(patterns, model):
        patterns = prepared_like(patterns, model, context)
    if task_of(knn) is Task.REGRESSION:  # its labels say nothing about which vowels were spoken
        require_prepared_alike(patterns, model)
    else:
        require_prepared_alike(
            patterns, model, knn.label_column, labels=labels, model_labels=knn.labels
        )
    return patterns


def feature_places(patterns: PatternList, model: PatternList) -> list[int]:
    """Where each of the model's features is among those of the patterns."""
    return _places(patterns.columns, patterns.width, model, "PatternList", "feature")


def weights_for(weights: FeatureWeights | None, patterns: PatternList) -> Floats | None:
    if weights is None:
        return None
    if len(weights) != patterns.width:
        raise KnnPraatError(
            f"The FeatureWeights has {counted(len(weights), 'weight')} for "
            f"{counted(patterns.width, 'feature')}; each feature needs exactly one."
        )
    return weights.weights.take(
        _places(weights.columns, len(weights), patterns, "FeatureWeights", "weight")
    )


def _places(
    names: list[str] | None, count: int, model: PatternList, owner: str, noun: str
) -> list[int]:
    """Where each of the model's features is among these names."""
    if names is None or model.columns is None:
        if count != model.width:
            raise KnnPraatError(
                f"The {owner} has {counted(count, noun)} and the KNN has {model.width}. Without "
                "column names on both sides they match by position, so the numbers must agree."
            )
        return list(range(count))
    exact = {name: place for place, name in enumerate(names)}
    wanted = set(model.columns)
    loose = {_folded(name): place for name, place in exact.items() if name not in wanted}
    places = {
        name: exact[name] if name in exact else loose.pop(_folded(name), None)
        for name in model.columns
    }
    if missing := [f'"{name}"' for name, place in places.items() if place is None]:
        raise KnnPraatError(
            f"The {owner} has no {noun} named {listed(missing, 'or')}: it has {listed(names)}, "
            f"and needs {listed(model.columns)}."
        )
    return [place for place in places.values() if place is not None]


def _folded(name: str) -> str:
    return name.strip().casefold()
