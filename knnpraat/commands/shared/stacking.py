"""PatternLists as a KNN stores them: one below the other, and without what it does not need."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from knnpraat.arrays import Floats, frozen
from knnpraat.objects import PatternList


def bare(patterns: PatternList) -> PatternList:
    """Without the frames of its tracks. It still knows how it was prepared."""
    return replace(patterns, frames=None) if patterns.frames else patterns


def stacked(old: PatternList, new: PatternList) -> PatternList:
    """The old rows and then the new, which must be aligned with them and prepared alike.

    A column that only one side has is empty on the other. Frames stay if both have the same kind.
    """

    def joined(first: list[str] | None, second: list[str] | None) -> list[str]:
        return (first or [""] * len(old)) + (second or [""] * len(new))

    def joined_numbers(first: Floats | None, second: Floats | None) -> Floats:
        sides = (first, len(old)), (second, len(new))
        return np.concatenate([np.full(rows, np.nan) if it is None else it for it, rows in sides])

    spelled = _spellings(old, new)
    texts = {spelled[name]: cells for name, cells in new.other_columns.items()}
    old_raw = dict(zip(old.raw_names, old.raw_values.T, strict=True))
    new_raw = dict(zip(map(spelled.__getitem__, new.raw_names), new.raw_values.T, strict=True))
    raw = {name: joined_numbers(old_raw.get(name), new_raw.get(name)) for name in old_raw | new_raw}
    frames = None
    if old.frames and new.frames and old.tracks == new.tracks:
        frames = replace(
            old.frames,
            lengths=np.append(old.frames.lengths, new.frames.lengths),
            positions=np.append(old.frames.positions, new.frames.positions),
            values=np.vstack([old.frames.values, new.frames.values]),
        )
    return replace(
        old,
        values=frozen(np.vstack([old.values, new.values])),
        levels=new.levels,
        groups=joined(old.groups, new.groups) if old.groups or new.groups else None,
        row_names=joined(old.row_names, new.row_names) if old.row_names or new.row_names else None,
        other_columns={
            name: joined(old.other_columns.get(name), texts.get(name))
            for name in old.other_columns | texts
            if name not in (old.columns or [])
        },
        row_ids=np.append(old.row_ids, new.row_ids),
        raw_names=list(raw),
        raw_values=np.array(list(raw.values())).T,
        frames=frames,
    )


def _spellings(old: PatternList, new: PatternList) -> dict[str, str]:
    """The new table's headings as the old one spells them."""
    names = [*new.other_columns, *new.raw_names]
    known = {it.casefold(): it for it in [*old.other_columns, *old.raw_names] if it not in names}
    return {name: known.pop(name.casefold(), name) for name in names}
