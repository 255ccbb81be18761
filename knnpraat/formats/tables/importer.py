"""Patterns and categories from one or more tables."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.errors import KnnPraatError, suggestion
from knnpraat.formats.tables import read_sheet
from knnpraat.formats.tables.excerpt import Excerpt
from knnpraat.formats.tables.export import feature_heading
from knnpraat.formats.tables.numbers import is_number
from knnpraat.formats.tables.references import (
    Condition,
    Part,
    find_columns,
    find_condition,
    find_part,
    mentioned_names,
)
from knnpraat.formats.tables.sheet import Hints, Sheet, folded
from knnpraat.objects import Categories, PatternList
from knnpraat.objects.patterns import encode_nominal
from knnpraat.wording import counted, listed

_SUMMARY = re.compile(
    r"(grand )?(total|sum|mean|average"
    r"|summe|gesamt(ergebnis)?|mittelwert|(eind)?totaal|gemiddelde|somme|moyenne|suma|promedio)s?:?",
    re.IGNORECASE,
)
_ENOUGH_TO_COUNT = 10


class Request(NamedTuple):
    """The roles of the columns, in the user's words."""

    label: str | None = None
    group: str | None = None
    features: Sequence[str] = ()
    nominal: Sequence[str] = ()
    missing: Sequence[str] = ()
    where: Sequence[str] = ()


class Imported(NamedTuple):
    patterns: PatternList
    categories: Categories | None
    features: Sequence[str] = ()  # as the file names or numbers them


def import_tables(
    paths: Sequence[Path], request: Request, hints: Hints, note: Callable[[str], None]
) -> Imported:
    references = [request.label, request.group, *request.features, *request.nominal, *request.where]
    hints = hints._replace(names=mentioned_names(filter(None, references)))
    sheets = [read_sheet(path, hints) for path in paths]
    for sheet in sheets:
        for remark in _remarks(sheet):
            note(remark)
    excerpts = [
        Excerpt(it, _places(it, sheets[0]), hints.decimal, request.missing) for it in sheets
    ]
    return _Import(excerpts, request, note).result()


def _remarks(sheet: Sheet) -> Iterable[str]:
    yield from sheet.notes
    if lines := sheet.layout.passed_over:
        yield f"Passed over {counted(lines, 'line')} of text above the table in {sheet.source}."
    for heading, name in zip(sheet.headings or [], sheet.names, strict=False):
        if heading and heading != name:
            yield f'{sheet.source} repeats the heading "{heading}"; that column is now "{name}".'


def _places(sheet: Sheet, first: Sheet) -> Sequence[int]:
    """Where a file has each column of the first file."""
    own, wanted = (list(map(folded, it.names)) for it in (sheet, first))
    if own == wanted:
        return range(first.width)
    if sorted(own) != sorted(wanted) or len(set(own)) < len(own):
        raise KnnPraatError(
            f"{sheet.source} has {listed(sheet.names)}, but {first.source} has "
            f"{listed(first.names)}. Files that are imported together need the same columns."
        )
    return [own.index(name) for name in wanted]


def _ends_in_summary(values: Floats) -> bool:
    """Whether the last value is missing, or the sum or the mean of the others, maybe rounded."""
    last, others = values[-1], values[:-1]
    total = np.nansum(others)
    mean = total / max(1, int(np.count_nonzero(~np.isnan(others))))
    return bool(np.isnan(last) or np.isclose(last, [total, mean], rtol=1e-3, atol=0.5).any())


def _counts_rows(values: Floats) -> bool:
    return len(values) >= _ENOUGH_TO_COUNT and values[0] in (0, 1) and all(np.diff(values) == 1)


class _Import:
    def __init__(
        self, excerpts: list[Excerpt], request: Request, note: Callable[[str], None]
    ) -> None:
        self.excerpts, self.note, self.missing = excerpts, note, set(request.missing)
        self.sheet = sheet = excerpts[0].sheet
        self.label = None if request.label is None else find_part(sheet, request.label)
        self.group = None if request.group is None else find_part(sheet, request.group)
        self.conditions = [find_condition(sheet, text) for text in request.where]
        self.nominal = find_columns(sheet, request.nominal)
        self.chosen = find_columns(sheet, request.features)
        parts = [self.label, self.group, *(condition.part for condition in self.conditions)]
        self.with_role = {part.column for part in parts if part}
        self._read: dict[Part, list[str]] = {}
        self.row_names = {0} if sheet.has_row_names else set()

    def result(self) -> Imported:
        candidates = self._candidates()
        for excerpt in self.excerpts:
            excerpt.expect_numbers(set(candidates) - self.with_role - set(self.nominal))
        self._keep_rows()
        levels, features = {}, {}
        for column in candidates:
            if column in self.nominal:
                words = ["" if it in self.missing else it for it in self._texts(Part(column))]
                levels[column], features[column] = encode_nominal(words)
            elif (values := self._numbers(column)) is not None:
                features[column] = values
        if not features:
            raise KnnPraatError(
                f"{self.sheet.source} has no column of numbers to serve as a feature. Name columns "
                "of words with --nominal, or say how it is laid out with --delimiter or --skip."
            )
        self._refuse_totals({at: it for at, it in features.items() if at not in levels})
        headed = self.sheet.headings is not None
        shown = [self.sheet.names[at] if headed else str(at + 1) for at in features]
        patterns = self._patterns(features, levels)
        return Imported(patterns, self._categories(patterns.row_ids), shown)

    def _candidates(self) -> list[int]:
        """The columns that are features, or are so if they hold numbers."""
        named = list(dict.fromkeys([*self.chosen, *self.nominal]))
        if self.label and not self.label.pattern and self.label.column in named:
            raise KnnPraatError(
                f'"{self.sheet.names[self.label.column]}" is the label, and as a feature it would '
                "give the answer away. Leave it out of --features and --nominal."
            )
        if self.row_names.intersection(named):
            raise KnnPraatError(
                f"Column 1 of {self.sheet.source} has no heading, so it holds row names. "
                "Give it a heading to use it as a feature."
            )
        free = set(range(self.sheet.width)) - self.with_role - self.row_names
        return named if self.chosen else sorted(free.union(named))

    def _keep_rows(self) -> None:
        for excerpt in self.excerpts:
            if not len(excerpt):
                raise KnnPraatError(
                    f"{excerpt.sheet.source} has a header but no rows. "
                    "If that line is data, use --no-header."
                )
        for condition in self.conditions:
            self._check_values(condition)
        for excerpt in self.excerpts:
            excerpt.keep(self.conditions)
        if not any(self.excerpts):
            raise KnnPraatError(f"No row of {self.sheet.source} meets all that --where asks.")

    def _check_values(self, condition: Condition) -> None:
        """A mistyped value would silently keep, or lose, the wrong rows."""
        cells = {cell for it in self.excerpts for cell in it.texts(condition.part.column)}
        found = {part for part in map(condition.part.of, cells) if part is not None}
        for value in sorted((condition.values or set()) - found):
            name = self.sheet.names[condition.part.column]
            absence = f'No row has "{value}" for {name}, only {listed(sorted(found)) or "others"}.'
            if not condition.negated:
                raise KnnPraatError(absence + suggestion(value, found))
            self.note(absence)

    def _texts(self, part: Part) -> list[str]:
        if part not in self._read:
            self._read[part] = list(chain.from_iterable(it.parts(part) for it in self.excerpts))
        return self._read[part]

    def _kept_texts(self, column: int) -> list[str]:
        if column in self.with_role:
            return self._texts(Part(column))
        return list(chain.from_iterable(it.kept_texts(column) for it in self.excerpts))

    def _numbers(self, column: int) -> Floats | None:
        """None for a column that was not asked for and is not numeric."""
        parsed = [excerpt.numbers(column) for excerpt in self.excerpts]
        values = np.concatenate([it.values for it in parsed]) if parsed[1:] else parsed[0].values
        wanted, name = column in self.chosen, self.sheet.names[column]
        for excerpt, (_, unreadable) in zip(self.excerpts, parsed, strict=True):
            if not unreadable:
                continue
            cells = self._texts(Part(column))
            words = sum(len(it.unreadable) for it in parsed)
            numbers = sum(map(is_number, cells))
            if wanted or numbers >= words or all(map(is_number, set(cells) - {""})):
                raise excerpt.not_a_number(unreadable[0], column, wanted)
            if numbers:
                self.note(f'"{name}" is no feature: it has more words than numbers.')
            return None
        if not wanted and _counts_rows(values):
            self.note(f'"{name}" seems to number the rows. If so, leave it out with --features.')
        return values if wanted or not np.isnan(values).all() else None

    def _refuse_totals(self, numbers: dict[int, Floats]) -> None:
        """Spreadsheets often end in a row of sums. A word alone is no proof: `mean` is a word."""
        ends = accumulate(map(len, self.excerpts))
        for excerpt, end in zip(self.excerpts, ends, strict=True):
            own = (values[end - len(excerpt) : end] for values in numbers.values())
            if len(excerpt) < 3 or not numbers or not all(map(_ends_in_summary, own)):
                continue
            for column in sorted(set(range(self.sheet.width)) - numbers.keys()):
                if _SUMMARY.fullmatch(word := excerpt.texts(column)[-1]):
                    raise KnnPraatError(
                        f"{excerpt.quote(len(excerpt) - 1, column)} heads a row that sums up the "
                        f'others. Remove it, or leave it out with --where "{column + 1}!={word}".'
                    )

    def _patterns(self, features: dict[int, Floats], levels: dict[int, list[str]]) -> PatternList:
        names = list(self.sheet.names)
        if self.sheet.headings is None:
            # Such features go by position. Only levels need names, to be filed under.
            for number, column in enumerate(features, start=1):
                names[column] = feature_heading(number) if levels else str(number)
        kept = [column for column in range(self.sheet.width) if column not in self.row_names]
        return PatternList(
            np.array(list(features.values())).T,
            [names[column] for column in features] if self.sheet.headings or levels else None,
            levels={names[column]: words for column, words in levels.items()},
            groups=self._texts(self.group) if self.group else None,
            row_names=self._texts(Part(0)) if self.row_names else None,
            other_columns={names[at]: self._kept_texts(at) for at in kept if at not in features},
            table_order=[names[column] for column in kept],
        )

    def _categories(self, row_ids: Ints) -> Categories | None:
        if self.label is None:
            return None
        whole = self.label.pattern is None and self.label.column not in self.row_names
        heading = self.sheet.names[self.label.column] if whole else None
        return Categories(self._texts(self.label), heading, row_ids=row_ids)
