"""Getting patterns ready: a test set apart, and speakers made comparable."""

from __future__ import annotations

from dataclasses import replace
from enum import StrEnum
from typing import Annotated

import numpy as np

from knnpraat.arrays import Bools, Floats, Ints
from knnpraat.commands.context import DEFAULT_CONTEXT, Context
from knnpraat.commands.declaration import Group, command
from knnpraat.commands.setting_types import Seed
from knnpraat.commands.settings import About
from knnpraat.commands.shared.rows import labels_for
from knnpraat.engine import sampling, speakers
from knnpraat.errors import KnnPraatError
from knnpraat.objects import Categories, PatternList
from knnpraat.objects.labels import encode, present
from knnpraat.wording import counted


class Normalization(StrEnum):
    LOBANOV = "lobanov"
    NEAREY = "nearey"
    BARK = "bark"
    LOG = "log"


@command(
    "Split",
    group=Group.PROCESSING,
    extension=True,
    example="train --test 0.25 --by-group",
    makes="{patterns}",
    suffixes=("_train", "_train", "_test", "_test"),
)
def split(
    patterns: PatternList,
    categories: Categories,
    *,
    test: Annotated[float, About("The fraction that goes to the test set.", 0, 1)] = 0.3,
    by_group: Annotated[bool, About("Keep each group (speaker) whole, on one side.")] = False,
    seed: Seed = 0,
    context: Context = DEFAULT_CONTEXT,
) -> tuple[PatternList, Categories, PatternList, Categories]:
    """Split labelled patterns into a training and a test set.

    Each class is split in the same proportion, unless whole groups are. Rows keep their order.
    """
    categories = labels_for(patterns, categories)
    if by_group:
        names, groups = _groups(patterns, "Splitting by group")
        tested = sampling.stratified(np.zeros(len(names), np.int64), test, seed)[groups]
    else:
        tested = sampling.stratified(encode(categories.labels)[1], test, seed)
    if tested.all() or not tested.any():
        whole = counted(len(names), "group") if by_group else counted(len(patterns), "row")
        raise KnnPraatError(f"A test fraction of {test:g} of {whole} leaves one side empty.")
    if patterns.groups and not by_group:
        context.note(
            "The same groups are on both sides, so the test set does not stand for new speakers. "
            "For that, use --by-group."
        )
    train, held = np.flatnonzero(~tested), np.flatnonzero(tested)
    context.detail(f"{counted(len(train), 'row')} to train on, {len(held)} to test on")
    return patterns.take(train), categories.take(train), patterns.take(held), categories.take(held)


@command(
    "Normalize",
    group=Group.PROCESSING,
    extension=True,
    example="train --method lobanov",
    makes="{patterns}_normalized",
)
def normalize(
    patterns: PatternList,
    *,
    method: Annotated[
        Normalization, About("Lobanov and Nearey work within each group.")
    ] = Normalization.LOBANOV,
) -> PatternList:
    """Normalize formants per speaker, or put them on another scale.

    The result remembers the method, and a classifier refuses queries that had another one.
    """
    numeric = np.flatnonzero(~patterns.nominal)
    values = patterns.values.copy()
    values[:, numeric] = _normalized(patterns, numeric, method)
    chain = "+".join(filter(None, [patterns.normalization, method.value]))
    return replace(patterns, values=values, normalization=chain)


def _normalized(patterns: PatternList, numeric: Ints, method: Normalization) -> Floats:
    values = patterns.values[:, numeric]
    names = [patterns.feature_names[column] for column in numeric]
    if method is Normalization.LOBANOV:
        group_names, groups = _groups(patterns, "Lobanov normalization")
        _require_spread(values, names, groups, group_names)
        return speakers.lobanov(values, groups)
    if method is Normalization.BARK:
        _refuse(values < 0, values, names, "The Bark scale needs frequencies of at least 0")
        return speakers.bark(values)
    _refuse(values <= 0, values, names, "A logarithm needs values above 0")
    if method is Normalization.NEAREY:
        return speakers.nearey(values, _groups(patterns, "Nearey normalization")[1])
    return np.log(values)


def _groups(patterns: PatternList, purpose: str) -> tuple[list[str], Ints]:
    if not patterns.groups:
        raise KnnPraatError(
            f"{purpose} needs groups, and these patterns have none. "
            "Import their table with --group, naming the column of speakers."
        )
    if not (known := present(patterns.groups)).all():
        raise KnnPraatError(
            f"{purpose} needs every row's group; row {known.argmin() + 1} has none."
        )
    return encode(patterns.groups)


def _refuse(wrong: Bools, values: Floats, names: list[str], rule: str) -> None:
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        value = values[row, column]
        hint = " If 0 means missing, import with --missing 0." if value == 0 else ""
        raise KnnPraatError(f"{rule}, but row {row + 1} has {value:g} for {names[column]}.{hint}")


def _require_spread(values: Floats, names: list[str], groups: Ints, group_names: list[str]) -> None:
    if len(flat := np.argwhere(speakers.lacks_spread(values, groups))):
        group, column = flat[0]
        own = values[groups == group, column]
        own = own[~np.isnan(own)]
        fault = "only one token" if len(own) == 1 else f"the same value, {own[0]:g}, in every token"
        raise KnnPraatError(
            f'Lobanov divides by each speaker\'s spread, but speaker "{group_names[group]}" has '
            f"{fault} for {names[column]}. Leave that speaker out with `import --where`."
        )
