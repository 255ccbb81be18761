"""Getting patterns ready: a test set apart, and speakers made comparable."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np

from knnpraat.arrays import Bools
from knnpraat.commands.context import DEFAULT_CONTEXT, Context
from knnpraat.commands.declaration import Group, command
from knnpraat.commands.setting_types import Seed
from knnpraat.commands.settings import About
from knnpraat.commands.shared.frame_tables import frames_note, track_column
from knnpraat.commands.shared.normalizing import (
    Normalization,
    chosen_columns,
    default_columns,
    normalized,
)
from knnpraat.commands.shared.rows import labels_for
from knnpraat.engine import sampling
from knnpraat.errors import KnnPraatError
from knnpraat.objects import NO_LABEL, Categories, PatternList
from knnpraat.objects.labels import encode, pick, present
from knnpraat.objects.numbers import are_numbers
from knnpraat.options import option
from knnpraat.wording import counted, listed

_FAR_OFF = 0.1  # from the fraction that was asked for
_MOST_NAMED = 12


class _Units(NamedTuple):
    """What stays whole in a split: the name of each row's unit, and what to call one."""

    names: list[str]
    noun: str


@command(
    "Split",
    group=Group.PROCESSING,
    extension=True,
    example="train --test 0.25",
    makes="{patterns}",
    suffixes=("_train", "_train", "_test", "_test"),
)
def split(
    patterns: PatternList,
    categories: Categories,
    *,
    test: Annotated[
        float, About("The fraction of the rows that goes to the test set.", 0, 1)
    ] = 0.3,
    by_group: Annotated[
        bool | None, About("Keep each group (speaker) whole. Default: yes, if there are groups.")
    ] = None,
    seed: Seed = 0,
    context: Context = DEFAULT_CONTEXT,
    hold_out: Annotated[
        str | None, About("Keep the values of this column whole instead, such as words.")
    ] = None,
) -> tuple[PatternList, Categories, PatternList, Categories]:
    """Split labelled patterns into a training and a test set.

    Each group (speaker) goes to one side, and so does each token of a table of tracks. Otherwise
    each class is split in the same proportion. Rows keep their order.
    """
    categories = labels_for(patterns, categories)
    units = _units(patterns, categories, by_group, hold_out, context)
    usable = np.ones(len(patterns), dtype=bool)
    if not hold_out and by_group is not False and _distinct(patterns.groups or []):
        usable = _known(_Units(patterns.groups or [], "group"), usable, context)
    rows = np.flatnonzero(_known(units, usable, context) if units else usable)
    labels = pick(categories.labels, rows)
    if units is None:
        tested = sampling.stratified(encode(labels)[1], test, seed)
    else:
        units = units._replace(names=pick(units.names, rows))
        tested = sampling.whole_groups(encode(units.names)[1], test, seed)
    if tested.all() or not tested.any():
        raise KnnPraatError(
            f"A test fraction of {test:g} of {counted(len(rows), 'row')} leaves one side empty."
        )
    if units:
        _check_classes(units, labels, tested, context)
        _describe(units, tested, test, context)
    train, held = rows[~tested], rows[tested]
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
    context: Context = DEFAULT_CONTEXT,
    columns: Annotated[
        Sequence[str],
        About("Features, as in F1..F3. Default: all; for Nearey and Bark, the frequencies."),
    ] = (),
) -> PatternList:
    """Normalize formants per speaker, or put them on another scale.

    The result remembers what was done, and a classifier refuses queries that were normalized
    otherwise. Tokens that were made from tracks are made anew, from normalized frames.
    """
    if not len(patterns):
        raise KnnPraatError("The PatternList has no rows to normalize.")
    chosen = chosen_columns(patterns, columns) or default_columns(patterns, method, context)
    return normalized(patterns, method, chosen)


def _units(
    patterns: PatternList,
    categories: Categories,
    by_group: bool | None,
    hold_out: str | None,
    context: Context,
) -> _Units | None:
    """None where single rows are split."""
    if hold_out:
        units = _Units(patterns.cells(hold_out), f'"{patterns.heading(hold_out)}" value')
        if len(_distinct(units.names)) < 2:
            raise KnnPraatError(f"Holding out takes at least two different {units.noun}s.")
        return units
    groups = _distinct(patterns.groups or [])
    if by_group and not groups:
        raise KnnPraatError(
            "Splitting by group needs groups, and these patterns have none. "
            f"Import their table with {option('group')}, naming the column of speakers."
        )
    if len(groups) == 1:
        context.note(
            f'There is only one group, "{min(groups)}", so its rows are split, and the test set '
            "stands for this speaker alone."
        )
    elif groups and by_group is False:
        context.note(
            "The same groups are on both sides, so the test set does not stand for new speakers."
        )
    elif patterns.groups and groups:
        return _Units(patterns.groups, "group")
    if column := track_column(patterns, categories.labels):
        context.note(frames_note(column))
        return _Units(patterns.cells(column), "token")
    return None


def _known(units: _Units, usable: Bools, context: Context) -> Bools:
    """The usable rows that belong to a unit."""
    known = usable & present(units.names)
    if lacking := int(usable.sum() - known.sum()):
        context.note(f"Left out {counted(lacking, 'row')} without a {units.noun}.")
    return known


def _check_classes(units: _Units, labels: list[str], tested: Bools, context: Context) -> None:
    """A class that is only in the test set can never be answered right."""
    classes = _distinct(labels)
    pairs = {pair for pair in zip(labels, units.names, strict=True) if pair[0] in classes}
    # Numbers to predict may all differ, as they are no classes.
    if len(classes) > len(labels) / 2 and are_numbers(classes):
        return
    if classes and len(pairs) == len(classes):
        raise KnnPraatError(
            f"Each class has only one {units.noun}, so no class of the test set would be among "
            f"those to train on. Split rows with {option('by_group', False)}, or keep another "
            f"column whole with {option('hold_out')}."
        )
    if unseen := classes - set(pick(labels, np.flatnonzero(~tested))):
        context.note(
            f"No row to train on has {listed(sorted(unseen), 'or')}, so such rows of the test set "
            "can never be answered right."
        )


def _describe(units: _Units, tested: Bools, asked: float, context: Context) -> None:
    held = sorted(set(pick(units.names, np.flatnonzero(tested))))
    everything = counted(len(set(units.names)), units.noun)
    named = f": {listed(held)}" if len(held) <= _MOST_NAMED else ""
    context.detail(f"Held out {len(held)} of {everything}{named}")
    if abs(tested.mean() - asked) > _FAR_OFF:
        context.note(
            f"With whole {units.noun}s, the test set has {tested.mean():.2f} of the rows, "
            f"not {asked:g}."
        )


def _distinct(texts: list[str]) -> set[str]:
    return set(texts) - {"", NO_LABEL}
