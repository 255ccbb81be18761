"""Looking through a PatternList's other columns for frames, speakers and words."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.objects import PatternList
from knnpraat.objects.labels import pick, present
from knnpraat.objects.numbers import mostly_numbers, numbers_in
from knnpraat.roles import names
from knnpraat.roles.bookkeeping import Bookkeeping, find_bookkeeping
from knnpraat.roles.codes import (
    ENOUGH_ROWS,
    count_runs,
    count_values,
    decides,
    number_codes,
    paired,
    sample_rows,
    text_codes,
)
from knnpraat.roles.copies import find_copies
from knnpraat.roles.fields import fields_of
from knnpraat.roles.frames import Clock, FrameColumns, could_be_tokens, read_clock
from knnpraat.roles.labels import class_codes, gives_label_away, is_label_in_another_form
from knnpraat.roles.speakers import (
    Candidate,
    distinct_candidates,
    find_decisive,
    find_items,
    find_speakers,
)
from knnpraat.roles.vouching import Neighbourhood

_SAMPLE = 4000  # rows
_GLANCE = 400
_RECURRING = 4  # rows for each value, in a column that names something rather than measures it
_MOST_CLOCKS = 24  # among the features


class Survey:
    """A sample of a table's rows, and what it shows. Columns are named as COLUMN[:REGEX]."""

    def __init__(
        self,
        patterns: PatternList,
        labels: Sequence[str] | None,
        origins: Mapping[str, Sequence[str]] | None = None,
        codes: Collection[str] = (),
    ) -> None:
        """`origins` say where each row came from, such as its file, and count as columns.

        `codes` are columns of numbers that are already known to be no measurements.
        """
        self.patterns, self.origins, self._codes = patterns, origins or {}, codes
        self._labels = [""] * len(patterns) if labels is None else labels
        self._columns: dict[str, Sequence[str]] = {**patterns.other_columns, **self.origins}
        self._rows = sample_rows(len(patterns), _SAMPLE)
        if labels is not None and not present(pick(labels, self._rows)).all():
            labelled = np.flatnonzero(present(labels))
            self._rows = (
                labelled[sample_rows(len(labelled), _SAMPLE)] if len(labelled) else self._rows
            )

    def speakers(self, nominal: Collection[str] = ()) -> str | None:
        """Return the column whose values are speakers. It may be one of the `nominal` features."""
        if not self._has_evidence:
            return None
        more = [Candidate(it, self._feature_codes(it), names.names_items(it)) for it in nominal]
        if not (candidates := distinct_candidates([*self._candidates, *more])):
            return None
        found = find_speakers(candidates, self._neighbourhood, self._is_in_order_of_time)
        return found.reference if found else None

    @cached_property
    def items(self) -> str | None:
        """The column, such as the word, whose rows vouch for each other across speakers."""
        if not (candidates := distinct_candidates(self._candidates)):
            return None
        rows, speakers = self._neighbourhood, self._speakers[self._tokens]
        candidates = [it for it in candidates if not decides(rows.classes, it.codes)]
        if count_values(speakers) > 1:
            rows = rows.beyond(speakers)
            candidates = [
                it
                for it in candidates
                if not decides(speakers, it.codes, 0.01) and not decides(it.codes, speakers, 0.01)
            ]
        found = find_items(candidates, rows)
        return found.reference if found else None

    def decisive_column(self) -> str | None:
        """Return a column, such as the word, whose rows are alike and always have one label."""
        # A row keeps its columns wherever it goes, but not its origin.
        own = [it for it in self._candidates if it.reference.partition(":")[0] not in self.origins]
        candidates = distinct_candidates(own)
        found = find_decisive(candidates, self._neighbourhood) if candidates else None
        return found.reference if found else None

    def recurring_columns(self) -> list[str]:
        """Name the columns that could hold speakers, those with the most values first."""
        labels = text_codes(self._sampled(self._labels)) if self._columns else self._rows
        counts = {
            name: count
            for name, codes in self._sampled_codes.items()
            if 2 < (count := count_values(codes)) <= len(codes) / _RECURRING
            and not is_label_in_another_form(codes, labels)
        }
        return sorted(counts, key=lambda name: -counts[name])

    def telltale_features(self) -> list[str]:
        """Name the features whose values recur often, and give the label away."""
        rows = slice(None, None, len(self._rows) // _GLANCE + 1)
        values = self.patterns.values[self._rows[rows]]
        counts = 1 + np.count_nonzero(np.diff(np.sort(values, axis=0), axis=0) > 0, axis=0)
        recurring = np.flatnonzero(counts <= len(values) / _RECURRING)
        return [
            self.patterns.feature_names[at]
            for at in recurring
            if gives_label_away(number_codes(values[:, at]), self._classes[rows])
        ]

    @cached_property
    def frames(self) -> FrameColumns | None:
        """The columns of the token and the time, if the rows are frames. They may be shuffled."""
        patterns = self.patterns
        if patterns.tracks or not patterns.other_columns:
            return None
        found: dict[FrameColumns, tuple[int, bool]] = {}
        for name in patterns.other_columns:
            if self._tokens_in(name) is not None and (time := self._clock_of(name)):
                count = count_values(paired(self._sampled_codes[name], self._speakers))
                found[FrameColumns(name, time)] = count, names.names_tokens(name)
        # A word's id may pass for a token's too, but the token's is the finer.
        return max(found, key=found.__getitem__, default=None)

    @cached_property
    def copies(self) -> Ints | None:
        """For each row of the whole table, the first of its copies; None if there are no copies."""
        patterns = self.patterns
        return find_copies(patterns.as_measured(np.arange(patterns.width)), patterns.nominal)

    # The sample

    def _sampled(self, cells: Sequence[str]) -> Sequence[str]:
        return cells if len(cells) == len(self._rows) else pick(cells, self._rows)

    @cached_property
    def _sampled_codes(self) -> dict[str, Ints]:
        return {name: text_codes(self._sampled(it)) for name, it in self._columns.items()}

    @cached_property
    def _numbers(self) -> dict[str, Floats]:
        """The sample of each other column that holds numbers."""
        sampled = {name: self._sampled(it) for name, it in self.patterns.other_columns.items()}
        return {name: numbers_in(it) for name, it in sampled.items() if mostly_numbers(it[:200])}

    @cached_property
    def _classes(self) -> Ints:
        return class_codes(self._sampled(self._labels))

    @cached_property
    def _speakers(self) -> Ints:
        groups = self.patterns.groups
        return text_codes(self._sampled(groups)) if groups else np.zeros_like(self._rows)

    def _measured(self, rows: Ints) -> Floats:
        values, nominal = self.patterns.values[rows], self.patterns.nominal
        return values[:, ~nominal] if nominal.any() else values

    def _feature_codes(self, name: str) -> Ints:
        column = self.patterns.feature_names.index(name)
        return number_codes(self.patterns.values[self._rows[self._tokens], column])

    # Speakers and words

    @cached_property
    def _tokens(self) -> Ints:
        """The sample's rows; of frames, one for each token."""
        if self.frames is None or (tokens := self._tokens_in(self.frames.token)) is None:
            return np.arange(len(self._rows))
        shuffled = np.random.default_rng(0).permutation(len(tokens))
        return np.sort(shuffled[np.unique(tokens[shuffled], return_index=True)[1]])

    @cached_property
    def _neighbourhood(self) -> Neighbourhood:
        classes = number_codes(self._classes[self._tokens])
        return Neighbourhood(self._measured(self._rows[self._tokens]), classes)

    @cached_property
    def _bookkeeping(self) -> dict[str, Bookkeeping]:
        """Of the other columns of numbers: the rest are measurements that were not asked for."""
        features = dict(enumerate(self._measured(self._rows).T[:_MOST_CLOCKS]))
        columns: dict[str | int, Floats] = {**self._numbers, **features}  # type: ignore[dict-item]
        found = find_bookkeeping(columns, self._sampled(self._labels))
        return {name: found[name] for name in self._numbers if name in found}

    @cached_property
    def _is_in_order_of_time(self) -> bool:
        clocks = (
            self._numbers[it] for it, kind in self._bookkeeping.items() if kind is Bookkeeping.TIME
        )
        return any(np.mean(np.diff(it[self._tokens]) > 0) > 0.85 for it in clocks)

    @property
    def _has_evidence(self) -> bool:
        return not self.patterns.nominal.all() and len(self._tokens) >= ENOUGH_ROWS

    @cached_property
    def _candidates(self) -> list[Candidate]:
        if not self._columns or not self._has_evidence:
            return []
        whole, fields, headings = [], [], names.Headings(list(self._columns))
        labels = self._sampled(self._labels)
        for name, codes in self._sampled_codes.items():
            is_label = self._sampled(self._columns[name]) == labels
            if is_label or headings.is_answer(name) or headings.is_fave_code(name):
                continue
            is_items = names.names_items(name)
            if name not in self._numbers or self._holds_codes(name):
                whole.append(Candidate(name, codes[self._tokens], is_items))
            if name not in self._numbers:
                cells = pick(self._columns[name], self._rows[self._tokens])
                for expression, field in fields_of(cells):
                    fields.append(Candidate(f"{name}:{expression}", field, is_items))
        return [*whole, *fields]

    def _holds_codes(self, name: str) -> bool:
        are_whole = not np.nansum(self._numbers[name] % 1)
        return are_whole and (name in self._codes or name in self._bookkeeping)

    # Frames

    def _tokens_in(self, name: str) -> Ints | None:
        """Return the token of each sampled row, if this column could name tokens."""
        codes, speakers = self._sampled_codes[name], self._speakers
        if self.patterns.groups and decides(speakers, codes):
            return None
        if could_be_tokens(
            tokens := np.where(codes < 0, -1, paired(codes, speakers)), self._classes
        ):
            return tokens
        # Speakers who are not known yet may each number their tokens anew.
        runs = np.cumsum(np.append(False, np.diff(tokens) != 0))
        in_runs = 3 * count_runs(tokens) <= 2 * len(tokens)
        is_finer = count_values(codes) > count_values(self._classes)
        return runs if in_runs and is_finer and could_be_tokens(runs, self._classes) else None

    def _clock_of(self, token: str) -> str | None:
        """Return the column that runs through each token as time runs through a track."""
        patterns, rows, tokens = self.patterns, self._rows, self._tokens_in(token)
        assert tokens is not None
        speakers = self._speakers
        if len(rows) < len(patterns) and 3 * count_runs(tokens) > 2 * len(rows):
            # The rows are shuffled, so the sample has only a frame here and there.
            wanted = set(pick(patterns.other_columns[token], rows[:100]))
            are_wanted = map(wanted.__contains__, patterns.other_columns[token])
            rows = np.flatnonzero(np.fromiter(are_wanted, bool, len(patterns)))[:_SAMPLE]
            speakers = text_codes(pick(patterns.groups, rows)) if patterns.groups else 0 * rows
            tokens = paired(text_codes(pick(patterns.other_columns[token], rows)), speakers)
        features, found = self._measured(rows)[:, :_MOST_CLOCKS], {}
        for name, times in self._times(rows):
            clock = read_clock(times, tokens, speakers, features)
            if clock and _runs_through_frames(clock, token, name, name in self._numbers):
                found[name] = names.names_times(name), clock.is_regular, clock.is_relative
        return max(found, key=found.__getitem__, default=None)

    def _times(self, rows: Ints) -> Iterator[tuple[str, Floats]]:
        patterns = self.patterns
        for name, sampled in self._numbers.items():
            own = rows is self._rows
            yield name, sampled if own else numbers_in(pick(patterns.other_columns[name], rows))
        for column, name in enumerate(patterns.columns or ()):
            if name not in patterns.levels and (column < _MOST_CLOCKS or names.names_times(name)):
                yield name, patterns.values[rows, column].astype(np.float64)


def _runs_through_frames(clock: Clock, token: str, time: str, is_left_out: bool) -> bool:
    """Tell frames from a patient's visits and a word's repetitions, which have times too."""
    if names.names_tokens(token) and names.names_times(time):
        return clock.is_relative or clock.is_unbroken
    if clock.is_regular and clock.is_relative and (clock.is_fraction or names.names_frames(time)):
        return True
    is_track = clock.is_relative or clock.is_unbroken
    return is_track and clock.is_smooth and (clock.is_regular or is_left_out)
