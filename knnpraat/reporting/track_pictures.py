"""Tokens that were made from tracks, as the plots take them."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes

from knnpraat.context import DEFAULT_CONTEXT, Context
from knnpraat.engine.tracks import values_at
from knnpraat.errors import KnnPraatError
from knnpraat.objects import Categories, PatternList
from knnpraat.objects.labels import encode, pick, present
from knnpraat.objects.recipe import StepRecord
from knnpraat.options import option
from knnpraat.plots.canvas import Drawing, caption
from knnpraat.plots.classes import Classes
from knnpraat.plots.trajectories import draw_trajectories
from knnpraat.preparation.rows import labels_for
from knnpraat.reporting.axes import frame_for, two_features
from knnpraat.reporting.pictures import require_few
from knnpraat.wording import counted

_PERCENTAGES = np.linspace(0, 100, 21)
_TIME = "Time (% of the token)"


def trajectories(
    patterns: PatternList,
    categories: Categories | None = None,
    *,
    x: str = "",
    y: str = "",
    context: Context = DEFAULT_CONTEXT,
) -> Drawing:
    """Draw each class's mean track in the plane of two measures, or one of them over time."""
    samples, over_time = _sampled(patterns, x, y)
    tracks = samples.values.reshape(len(patterns), len(_PERCENTAGES), 2)
    labels = labels_for(patterns, categories).labels if categories else ["all"] * len(patterns)
    rows = np.flatnonzero(present(labels) & ~np.isnan(tracks).any(axis=(1, 2)))
    if not len(rows):
        raise KnnPraatError("No token has both a label and these tracks, so there is none to draw.")
    if lacking := len(patterns) - len(rows):
        context.note(f"Left out {counted(lacking, 'token')} without a label or a track.")
    names, numbers = encode(pick(labels, rows))
    require_few(len(names))
    paths = np.array([tracks[rows[numbers == it]].mean(axis=0) for it in range(len(names))])
    frame, classes = frame_for(samples, paths.reshape(-1, 2), named=True), Classes(names)

    def draw(axes: Axes) -> None:
        frame.apply(axes)
        draw_trajectories(axes, paths, classes, over_time)
        if categories:
            classes.add_legend(axes, categories.column or "")
        caption(axes, f"Mean tracks of {counted(len(rows), 'token')}, from first frame to last.")

    return draw


def _sampled(patterns: PatternList, x: str, y: str) -> tuple[PatternList, bool]:
    """Return x and y, with a row per token and percentage, and whether x is the time."""
    tracks, frames = patterns.tracks, patterns.frames
    if tracks is None or frames is None:
        raise KnnPraatError(
            "Trajectories need the frames of tracks. Import a table that has a row per frame "
            f"with {option('token')} and {option('time')}."
        )
    sources = set(patterns.sources.values())
    measures = [name for name in tracks.measures if name in sources] or tracks.measures
    values = frames.values[:, [tracks.measures.index(name) for name in measures]]
    samples = values_at(frames.tokens, frames.positions, values, (_PERCENTAGES / 100).tolist())
    columns = dict(zip(measures, (it.ravel() for it in samples.swapaxes(0, 1)), strict=True))
    over_time = x.casefold() in ("time", tracks.time.casefold()) or len(measures) == 1
    if over_time:
        columns[_TIME] = np.tile(_PERCENTAGES, len(patterns))
        x, y = _TIME, y or measures[0]
    steps: list[StepRecord] = [*patterns.normalization_steps]
    table = PatternList(np.column_stack(list(columns.values())), list(columns), steps=steps)
    return two_features(table, x, y), over_time
