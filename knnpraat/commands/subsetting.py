"""Taking some of the rows and features of patterns, and the labels that go with them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.commands.context import DEFAULT_CONTEXT, Context
from knnpraat.commands.declaration import Group, command
from knnpraat.commands.importing import Where
from knnpraat.commands.settings import About
from knnpraat.commands.shared.rows import labels_for
from knnpraat.errors import KnnPraatError
from knnpraat.objects import Categories, PatternList, PraatObject
from knnpraat.objects.labels import pick
from knnpraat.objects.numbers import POINT, parse
from knnpraat.options import option
from knnpraat.wording import counted, listed

if TYPE_CHECKING:
    from knnpraat.formats.tables.references import Part


@command(
    "Subset",
    group=Group.PROCESSING,
    extension=True,
    example="train --where Vowel=iy,ih --features F1,F2",
    makes="{objects}_subset",
)
def subset(
    *objects: PraatObject,
    where: Where = (),
    features: Annotated[Sequence[str], About("The features to keep, as in F0,F1..F3.")] = (),
    context: Context = DEFAULT_CONTEXT,
) -> list[PatternList | Categories]:
    """Keep some rows or features of a PatternList, and the same rows of its Categories.

    Rows are chosen by any column of their table. Groups and normalization are kept, so normalize
    first, while each speaker still has all their tokens.
    """
    patterns, categories = _patterns_and_labels(objects, context.names)
    if not where and not features:
        raise KnnPraatError(f"Say what to keep, with {option('where')} or {option('features')}.")
    table = _Table(patterns, categories)
    rows, places = table.rows(where, context), table.places(features)
    kept = patterns.take(rows) if where else patterns
    if features:
        kept = _with_features(kept, places)
    context.detail(
        f"Kept {len(kept)} of {counted(len(patterns), 'row')}, and "
        f"{kept.width} of {counted(patterns.width, 'feature')}."
    )
    return [kept] if categories is None else [kept, categories.take(rows)]


def _patterns_and_labels(
    objects: Sequence[PraatObject], names: Sequence[str]
) -> tuple[PatternList, Categories | None]:
    """A name stands for all objects that have it, so `normalized train` brings two PatternLists."""
    uses = Counter(names)
    alone = [it for it, name in zip(objects, names, strict=False) if uses[name] == 1]
    alone = alone if names else list(objects)
    patterns, categories = (
        [it for it in alone if isinstance(it, kind)]
        or [it for it in objects if isinstance(it, kind)]
        for kind in (PatternList, Categories)
    )
    match patterns, categories:
        case _ if not all(isinstance(it, PatternList | Categories) for it in alone):
            pass
        case [PatternList() as only], []:
            return only, None
        case [PatternList() as only], [Categories() as labels]:
            return only, labels_for(only, labels)
    raise KnnPraatError(
        "Subset needs one PatternList, and perhaps one Categories, but got "
        f"{listed(it.type_name for it in objects)}."
    )


class _Table:
    """The columns of the table behind the patterns, named and numbered as at import."""

    def __init__(self, patterns: PatternList, categories: Categories | None) -> None:
        from knnpraat.formats.tables.sheet import Sheet

        names = _names(patterns)
        self.patterns, self.features = patterns, list(names.values())
        order = [names.get(name, name) for name in patterns.table_order]
        in_table = set(order)
        headings = [name for name in self.features if name not in in_table]
        self.beside = {"column 1": patterns.row_names} if patterns.row_names and order else {}
        headings += [*self.beside, *order, *patterns.other_columns]
        if patterns.columns:
            headings += [*patterns.raw_names, *patterns.feature_headings]
        # The label and the group need not be whole columns, as with bitmaps or COLUMN:REGEX.
        known = {heading.casefold() for heading in headings}
        for name, cells in [
            ("label", categories and categories.labels),
            ("group", patterns.groups),
        ]:
            if cells and name not in known:
                self.beside[name] = cells
        self.sheet = Sheet.of("The PatternList", list(dict.fromkeys([*headings, *self.beside])))

    def rows(self, where: Sequence[str], context: Context) -> Ints:
        from knnpraat.formats.tables.conditions import find_conditions

        conditions, rows = find_conditions(self.sheet, where), np.arange(len(self.patterns))
        for on_text in conditions.on_text:
            cells = self._cells(on_text.part)
            on_text.check_values(cells, self.sheet.names[on_text.part.column], context.note)
            rows = rows[on_text.holds(pick(cells, rows))]
        for on_numbers in conditions.on_numbers:
            rows = rows[on_numbers.holds(self._numbers(on_numbers.part, rows))]
        if not len(rows):
            raise KnnPraatError(
                f"None of the {counted(len(self.patterns), 'row')} meets {listed(where)}."
            )
        return rows

    def places(self, features: Sequence[str]) -> list[int]:
        """Where these columns are among the features."""
        from knnpraat.formats.tables.references import find_columns

        spellings = (self.patterns.feature_headings, self.features)
        places = {name: place for names in spellings for place, name in enumerate(names)}
        wanted = [self.sheet.names[column] for column in find_columns(self.sheet, features)]
        if others := [f'"{name}"' for name in wanted if name not in places]:
            raise KnnPraatError(
                f"The features are {listed(self.features)}, and not {listed(others, 'or')}. "
                f"For other features, import the table again with {option('features')}."
            )
        return list(dict.fromkeys(places[name] for name in wanted))

    def _cells(self, part: Part) -> list[str]:
        name = self.sheet.names[part.column]
        if name in self.beside:
            return self.beside[name]
        if name in self.patterns.other_columns:
            return self.patterns.other_columns[name]
        return _named(self.patterns).cells(name)

    def _numbers(self, part: Part, rows: Ints) -> Floats:
        cells = pick(self._cells(part), rows)
        values, unreadable = parse([part.of(cell) or "" for cell in cells], POINT, False, ())
        if unreadable:
            raise KnnPraatError(
                f'Row {rows[unreadable[0]] + 1} has "{cells[unreadable[0]]}" for '
                f"{self.sheet.names[part.column]}, which cannot be compared with a number."
            )
        return values


def _names(patterns: PatternList) -> dict[str, str]:
    """For each feature, a name that still says which it is once others have gone."""
    if patterns.columns:
        return {name: name for name in patterns.columns}
    in_table = {name: f"column {at}" for at, name in enumerate(patterns.table_order, start=1)}
    return {name: in_table.get(name, f"feature {name}") for name in patterns.feature_names}


def _named(patterns: PatternList) -> PatternList:
    if patterns.columns:
        return patterns
    names = _names(patterns)

    def renamed(old: Sequence[str]) -> list[str]:
        return [names.get(name, name) for name in old]

    return replace(
        patterns,
        columns=renamed(patterns.feature_names),
        table_order=renamed(patterns.table_order),
        raw_names=renamed(patterns.raw_names),
        normalization_steps=[
            replace(step, columns=renamed(step.columns)) for step in patterns.normalization_steps
        ],
    )


def _with_features(patterns: PatternList, places: list[int]) -> PatternList:
    """The other features stay as columns of the table; those of an array or a bitmap go."""
    has_table = patterns.columns or "1" in patterns.table_order
    patterns = _named(patterns)
    names, headings = patterns.feature_names, patterns.feature_headings
    dropped = sorted(set(range(patterns.width)).difference(places)) if has_table else []
    columns = [names[place] for place in places]
    return replace(
        patterns,
        values=patterns.values[:, places],
        columns=columns,
        levels={name: patterns.levels[name] for name in columns if name in patterns.levels},
        other_columns=patterns.other_columns
        | {headings[place]: patterns.cells(headings[place]) for place in dropped},
        bitmap_width=patterns.bitmap_width if columns == names else None,
    )
