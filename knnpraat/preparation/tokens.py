"""From a table with a row per frame to one with a row per token."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.context import Context
from knnpraat.engine.tracks import cosine_coefficients, positions_of, starts_of, values_at
from knnpraat.errors import KnnPraatError
from knnpraat.names import matched
from knnpraat.objects import NO_LABEL, Categories, Frames, PatternList
from knnpraat.objects.labels import encode, pick, present
from knnpraat.objects.numbers import numbers_in
from knnpraat.objects.recipe import Tracks
from knnpraat.options import option
from knnpraat.wording import counted, listed, number_text, numerals

DEFAULT_COEFFICIENTS = 3


def as_tokens(
    patterns: PatternList,
    categories: Categories | None,
    context: Context,
    token: Sequence[str] = (),
    time: str | None = None,
    dct: int | None = None,
    points: Sequence[float] = (),
) -> tuple[PatternList, Categories | None]:
    """Make a row per token out of imported frames, and a label per token out of theirs."""
    if not token or not time:
        raise KnnPraatError(
            f"Tracks need both {option('token')}, the columns that tell the tokens apart, and "
            f"{option('time')}, the column of times."
        )
    if dct and points:
        raise KnnPraatError(f"Give either {option('dct')} or {option('points')}, not both.")
    table = _FrameTable(patterns, token, time)
    count = 0 if points else dct or DEFAULT_COEFFICIENTS
    tracks = Tracks(
        table.token, table.time, table.measures(), count, [*map(float, dict.fromkeys(points))]
    )
    return table.tokens(tracks, context), categories and table.labels(categories)


def tokens_like(
    frames: PatternList, categories: Categories | None, model: Tracks, context: Context
) -> tuple[PatternList, Categories | None]:
    """Make tokens out of frames in the way that was recorded for other frames."""
    table = _FrameTable(frames, model.token, model.time)
    wanted = set(matched(model.measures, table.numeric).values())
    measures = [name for name in table.numeric if name in wanted]
    tracks = replace(model, token=table.token, time=table.time, measures=measures)
    return table.tokens(tracks, context), categories and table.labels(categories)


def are_frames_for(patterns: PatternList, tracks: Tracks) -> bool:
    """Say whether the patterns have yet to be made into tokens, to have these tracks' features."""
    return not patterns.tracks and not matched(tracks.features, patterns.feature_names)


def summarized(frames: Frames, tracks: Tracks) -> dict[str, Floats]:
    """Return each feature that the tracks give, with a value for each token."""
    arrays = frames.tokens, frames.positions, frames.values
    if tracks.dct:
        summaries = cosine_coefficients(*arrays, tracks.dct)
    else:
        summaries = values_at(*arrays, [point / 100 for point in tracks.points])
    columns = summaries.reshape(len(summaries), len(tracks.features)).T
    return dict(zip(tracks.features, columns, strict=True))


def times_in(patterns: PatternList, heading: str) -> Floats:
    """Read a column as numbers, with NaN for each cell that holds none."""
    if heading in patterns.feature_names and heading not in patterns.levels:
        return patterns.values[:, patterns.feature_names.index(heading)].astype(np.float64)
    return numbers_in(patterns.cells(heading), marks=".,")


def combined_codes(columns: Sequence[Sequence[str]]) -> Ints:
    """Number the rows in order of first appearance, alike where all their cells are."""
    keys = columns[0] if len(columns) == 1 else list(zip(*columns, strict=True))
    codes = {key: code for code, key in enumerate(dict.fromkeys(keys))}
    return np.fromiter(map(codes.__getitem__, keys), np.int64, len(keys))


class _FrameTable:
    """Frames, and the token that each belongs to. Two speakers never share a token."""

    def __init__(self, patterns: PatternList, token: Sequence[str], time: str) -> None:
        self.patterns = patterns = _with_names(patterns)
        names = (name for text in token for name in _names_in(text, patterns))
        self.token = list(dict.fromkeys(map(patterns.heading, names)))
        self.time = patterns.heading(time)
        if self.time in self.token:
            raise KnnPraatError(f'"{self.time}" cannot be both the token and the time.')
        self.features = [it for it in patterns.feature_names if it not in [*self.token, self.time]]
        self.numeric = [name for name in self.features if name not in patterns.levels]
        self.keys = {name: patterns.cells(name) for name in self.token}
        self._require_keys()
        self.owners = combined_codes([*self.keys.values(), *filter(None, [patterns.groups])])
        times = times_in(patterns, self.time)
        self.order = np.lexsort((times, self.owners))
        self.starts = starts_of(self.owners[self.order])
        self._require_times(times)
        self.positions = positions_of(self.owners[self.order], times[self.order])

    def measures(self) -> list[str]:
        """Return the features that change within a token or, if none does, all numeric ones."""
        changing = [name for name in self.numeric if self._constant(name) is None]
        return changing or self.numeric

    def tokens(self, tracks: Tracks, context: Context) -> PatternList:
        patterns, firsts = self.patterns, self.order[self.starts]
        if not tracks.measures:
            raise KnnPraatError(
                "No feature makes a track. Name the columns that were measured in each frame with "
                f"{option('features')}."
            )
        places = [patterns.feature_names.index(name) for name in tracks.measures]
        lengths = np.bincount(self.owners)
        frames = Frames(lengths, self.positions, patterns.values[:, places][self.order])
        features = summarized(frames, tracks)
        features |= {it: self._steady(it) for it in self.features if it not in tracks.measures}
        texts = {name: self._shared(cells) for name, cells in patterns.other_columns.items()}
        others = {name: cells for name, cells in texts.items() if cells and name != self.time}
        others |= {name: pick(cells, firsts) for name, cells in self.keys.items()}
        how = counted(tracks.dct, "DCT coefficient")
        if tracks.points:
            how = f"the values at {listed(map(number_text, tracks.points))} percent"
        context.detail(
            f"Made {counted(len(firsts), 'token')} of {counted(len(patterns), 'frame')}, with "
            f"{how} of {listed(tracks.measures)}."
        )
        return PatternList(
            np.column_stack(list(features.values())),
            list(features),
            levels={name: words for name, words in patterns.levels.items() if name in features},
            groups=patterns.groups and pick(patterns.groups, firsts),
            other_columns=others,
            table_order=[it for it in patterns.table_order if it in others or it in features],
            row_ids=self._row_ids(),
            steps=[*patterns.steps, tracks],
            frames=frames,
        )

    def labels(self, categories: Categories) -> Categories:
        if (labels := self._shared(categories.labels)) is None:
            raise self._two_in_a_token("labels", categories.labels)
        return replace(categories, labels=labels, row_ids=self._row_ids())

    def _row_ids(self) -> Ints:
        return np.add.reduceat(self.patterns.row_ids[self.order], self.starts)

    def _constant(self, feature: str) -> Floats | None:
        """Return each token's one value, ignoring gaps, or None if a token has two."""
        values = self.patterns.values[self.order, self.patterns.feature_names.index(feature)]
        low, high = (it.reduceat(values, self.starts) for it in (np.fmin, np.fmax))
        return None if (low < high).any() else low

    def _steady(self, feature: str) -> Floats:
        if (values := self._constant(feature)) is None:
            raise self._two_in_a_token(f"values for {feature}", self.patterns.cells(feature))
        return values

    def _shared(self, cells: list[str]) -> list[str] | None:
        """Return each token's one cell, ignoring gaps, or None if a token has two."""
        texts = np.array(cells, dtype=object)
        shared = texts[self.order[self.starts]]
        differing = np.flatnonzero(texts != shared[self.owners])
        filled = differing[(texts[differing] != "") & (texts[differing] != NO_LABEL)]
        if present(shared.tolist())[self.owners[filled]].any():
            return None
        shared[self.owners[filled]] = texts[filled]
        return None if (shared[self.owners[filled]] != texts[filled]).any() else shared.tolist()

    def _require_keys(self) -> None:
        for name, cells in self.keys.items():
            if not (known := present(cells)).all():
                raise KnnPraatError(
                    f'Row {known.argmin() + 1} has nothing in "{name}", so it belongs to no token. '
                    f"Fill it in, or leave such rows out with {option('where')}."
                )

    def _require_times(self, times: Floats) -> None:
        if np.isnan(times).any():
            row = int(np.isnan(times).argmax())
            cell = self.patterns.cells(self.time)[row]
            found = f'"{cell}"' if cell else "nothing"
            raise KnnPraatError(
                f'{self._called(row)} has {found} for "{self.time}" in row {row + 1}, and a time '
                f"must be a number. Mend it, or leave such rows out with {option('where')}."
            )
        repeats = (np.diff(times[self.order]) == 0) & (np.diff(self.owners[self.order]) == 0)
        if repeats.any():
            first, second = self.order[repeats.argmax() :][:2]
            raise KnnPraatError(
                f"{self._called(first)} has two frames at {self.time} {number_text(times[first])}, "
                f"in rows {first + 1} and {second + 1}. {_MORE_COLUMNS.format(option('token'))}"
            )

    def _two_in_a_token(self, what: str, cells: list[str]) -> KnnPraatError:
        distinct, codes = encode(cells)
        rows = self.order[present(distinct)[codes[self.order]]]
        changes = (np.diff(codes[rows]) != 0) & (np.diff(self.owners[rows]) == 0)
        first, second = rows[changes.argmax() :][:2]
        return KnnPraatError(
            f'{self._called(first)} has two {what}: "{cells[first]}" in row {first + 1}, and '
            f'"{cells[second]}" in row {second + 1}. {_MORE_COLUMNS.format(option("token"))}'
        )

    def _called(self, row: int) -> str:
        keys = listed(f'{name} "{cells[row]}"' for name, cells in self.keys.items())
        groups = self.patterns.groups
        return f"The token with {keys}" + (f' of "{groups[row]}"' if groups else "")


_MORE_COLUMNS = "Mend that; or, if these are two tokens, give {} the columns that tell them apart."


def _with_names(patterns: PatternList) -> PatternList:
    """Name each column of a table without a header by its number."""
    if patterns.columns:
        return patterns
    order = list(dict.fromkeys([*patterns.table_order, *patterns.feature_names]))
    numbers = dict(zip(order, numerals(len(order)), strict=True))
    return replace(
        patterns,
        columns=[numbers[name] for name in patterns.feature_names],
        other_columns={numbers.get(name, name): it for name, it in patterns.other_columns.items()},
        table_order=list(numbers.values()),
    )


def _names_in(text: str, patterns: PatternList) -> list[str]:
    is_one_name = text in patterns.other_columns or text in patterns.feature_names
    return [text] if is_one_name else text.split(",")
