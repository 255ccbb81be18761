"""Recognizing the rows that a KNN or its weights learned from, and rows unlike any of them."""

from __future__ import annotations

import numpy as np

from knnpraat.arrays import Bools, Floats, Ints
from knnpraat.engine.search.ties import row_hashes
from knnpraat.objects import FeatureWeights, PatternList
from knnpraat.objects.identity import places_among
from knnpraat.preparation.alignment import feature_places

# So many equal rows may be chance, even where the training rows all differ.
_BY_CHANCE = 3
_SHARE_BY_CHANCE = 0.05  # the same for weights, which keep only the ids of their rows
_SAMPLE = 1000
_FEWEST_FOR_A_MEDIAN = 10


def own_instances(patterns: PatternList, model: PatternList, among: Bools | None = None) -> Ints:
    """Return each pattern's place among the model's rows, or -1 if it is none of them.

    A new token may happen to equal an old one. So equal rows count only if one table holds all of
    the other (or all rows `among` some), or if far more are equal than chance allows.
    """
    by_id = places_among(patterns.row_ids, model.row_ids)
    asked = by_id if among is None else by_id[among]
    if (len(asked) > 1 and (asked >= 0).all()) or np.count_nonzero(by_id >= 0) >= len(model):
        return by_id
    return _by_measurements(patterns, model)


def _by_measurements(patterns: PatternList, model: PatternList) -> Ints:
    """Match rows by their numbers, which outlast a new column or a corrected label."""
    none = np.full(len(patterns), -1)
    if model.nominal.all():
        return none
    places = np.array(feature_places(patterns, model))[~model.nominal]
    theirs = _as_measured(model, np.flatnonzero(~model.nominal))
    own = _as_measured(patterns, places)
    # Most new data give themselves away in their first feature, at no cost.
    if np.count_nonzero(np.isin(own[:, 0], theirs[:, 0])) < min(_BY_CHANCE, len(own), len(theirs)):
        return none
    known, keys = (row_hashes(_comparable(it, own, theirs)).view(np.int64) for it in (theirs, own))
    found = places_among(keys, known)
    count, repeats = np.count_nonzero(found >= 0), len(known) - len(np.unique(known))
    is_whole = count > 1 and (count == len(keys) or (count >= len(known) and not repeats))
    by_chance = _BY_CHANCE + 10 * repeats / len(known) * len(keys)
    return found if count > by_chance or (is_whole and not repeats) else none


def _as_measured(patterns: PatternList, places: Ints) -> Floats:
    """Return some features (rows, places) as they were before any normalization."""
    if not patterns.raw_names and np.array_equal(places, np.arange(patterns.width)):
        return patterns.values
    raw = dict(zip(patterns.raw_names, patterns.raw_values.T, strict=True))
    names = patterns.feature_names
    return np.column_stack([raw.get(names[it], patterns.values[:, it]) for it in places])


def _comparable(values: Floats, *sides: Floats) -> Floats:
    """Return the values in the sides' common precision, with one bit pattern for all gaps."""
    values = values.astype(np.result_type(*sides), copy=False)
    return np.nan_to_num(values, nan=np.inf) if np.isnan(values).any() else values


def foreign_features(queries: Floats, model: PatternList) -> list[str]:
    """Name the features in which nearly all queries (rows, features) lie beyond the instances."""
    if len(queries) < _FEWEST_FOR_A_MEDIAN or model.bitmap_width:
        return []
    new, old = (it[:: len(it) // _SAMPLE + 1] for it in (queries, model.values))
    low, high = np.fmin.reduce(old), np.fmax.reduce(old)
    beyond = np.maximum(np.mean(new < low, axis=0), np.mean(new > high, axis=0)) > 0.9
    return [model.feature_names[it] for it in np.flatnonzero(beyond & ~model.nominal)]


def recognizable(*tables: PatternList) -> Ints:
    """Return the ids by which feature weights will know the rows that they were found on."""
    return np.unique(np.concatenate([ids for it in tables for ids in _ids(it)]))


def guiding_rows(weights: FeatureWeights | None, patterns: PatternList) -> Bools:
    """Say which of the patterns the weights were found on."""
    if weights is None or not len(weights.found_on):
        return np.zeros(len(patterns), bool)
    guided = np.any([np.isin(ids, weights.found_on) for ids in _ids(patterns)], axis=0)
    return np.asarray(guided & (guided.mean() > _SHARE_BY_CHANCE))


def _ids(patterns: PatternList) -> tuple[Ints, Ints]:
    """Return the ids of the rows, and of their bare values, which outlast a change of columns."""
    return patterns.row_ids, PatternList(patterns.values, patterns.columns, patterns.levels).row_ids
