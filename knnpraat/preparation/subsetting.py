"""Choosing some rows and features of patterns by the columns of their table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.context import Context
from knnpraat.errors import KnnPraatError
from knnpraat.formats.tables.conditions import find_conditions
from knnpraat.formats.tables.references import Part, find_columns
from knnpraat.formats.tables.sheet import Sheet
from knnpraat.names import folded
from knnpraat.objects import Categories, PatternList
from knnpraat.objects.labels import pick
from knnpraat.objects.numbers import POINT, parse
from knnpraat.objects.recipe import Normalizing
from knnpraat.options import option
from knnpraat.wording import counted, listed


def select(
    patterns: PatternList,
    categories: Categories | None,
    where: Sequence[str],
    features: Sequence[str],
    context: Context,
) -> tuple[PatternList, Ints]:
    """Return the patterns that meet the conditions, with these features, and their rows."""
    table = _Table(patterns, categories)
    rows, places = table.rows(where, context), table.places(features)
    kept = patterns.take(rows) if where else patterns
    return with_features(kept, places) if features else kept, rows


class _Table:
    """The columns of the table behind the patterns, named and numbered as at import."""

    def __init__(self, patterns: PatternList, categories: Categories | None) -> None:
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
        known = set(map(folded, headings))
        for name, cells in [
            ("label", categories and categories.labels),
            ("group", patterns.groups),
        ]:
            if cells and name not in known:
                self.beside[name] = cells
        self.sheet = Sheet.of("The PatternList", list(dict.fromkeys([*headings, *self.beside])))

    def rows(self, where: Sequence[str], context: Context) -> Ints:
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
        """Find these columns among the features."""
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
    """Give each feature a name that still says which it is once others have gone."""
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
        steps=[
            replace(it, columns=renamed(it.columns)) if isinstance(it, Normalizing) else it
            for it in patterns.steps
        ],
    )


def with_features(patterns: PatternList, places: list[int]) -> PatternList:
    """Keep these features. The others become plain columns, unless they are an array's."""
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
