"""A confusion matrix as a heat map."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import PowerNorm

from knnpraat.arrays import Floats
from knnpraat.plots.canvas import INK, MOST_VECTOR_MARKS, resize, shown

_MOST_WITH_COUNTS = 30
_MOST_TICKS = 60
_LONGEST_SIDE = 7.5  # inches
_WHITE_INK_FROM = 45  # percent


def draw_confusion(axes: Axes, counts: Floats, rows: Sequence[str], columns: Sequence[str]) -> None:
    """A cell shows its count, and is shaded by its share of the row, as classes differ in size."""
    totals = counts.sum(axis=1, keepdims=True)
    shares = 100 * np.divide(counts, totals, out=np.zeros(counts.shape), where=totals > 0)
    classes = max(counts.shape)
    cell = min(max(0.34, 2 / classes), _LONGEST_SIDE / classes)
    resize(axes, cell * len(columns), cell * len(rows))
    mesh = axes.pcolormesh(
        np.ma.masked_equal(shares, 0),
        cmap=colormaps["Blues"],
        norm=PowerNorm(0.6, 0, 100),  # so that rare confusions show
        edgecolors="white" if classes <= _MOST_TICKS else "none",
        linewidth=0.5,
        rasterized=counts.size > MOST_VECTOR_MARKS,
    )
    if classes <= _MOST_WITH_COUNTS:
        _write_counts(axes, counts, shares, 72 * cell)
    _name_classes(axes.xaxis, columns, 72 * cell)
    _name_classes(axes.yaxis, rows, 72 * cell)
    if max(it.get_window_extent().width for it in axes.get_xticklabels()) > 0.9 * 72 * cell:
        for label in axes.get_xticklabels():
            label.set(rotation=90 if classes > _MOST_WITH_COUNTS else 45, ha="right", va="center")
            label.set_rotation_mode("anchor")
    axes.set(xlabel="Answer", ylabel="True class", ylim=(len(rows), 0))
    axes.tick_params(length=0, pad=5)
    inch = 1 / (cell * len(columns))
    key = axes.inset_axes((1 + 0.14 * inch, 0, 0.13 * inch, 1))
    axes.figure.colorbar(mesh, key).set_label("Share of the true class (%)", size=9)


def _write_counts(axes: Axes, counts: Floats, shares: Floats, cell: float) -> None:
    texts = {
        (row, column): f"{count:.0f}" if count.is_integer() else f"{count:.3g}"
        for (row, column), count in np.ndenumerate(counts)
        if count
    }
    size = min(9, 1.35 * cell / max(map(len, texts.values()), default=1))
    for (row, column), text in texts.items():
        ink = "white" if shares[row, column] >= _WHITE_INK_FROM else INK
        axes.text(column + 0.5, row + 0.5, text, color=ink, size=size, ha="center", va="center")


def _name_classes(axis: Axis, labels: Sequence[str], cell: float) -> None:
    step = math.ceil(len(labels) / _MOST_TICKS)
    places = np.arange(len(labels))[::step] + 0.5
    axis.set_ticks(places, [shown(it) for it in labels[::step]], size=min(10, 0.75 * cell * step))
