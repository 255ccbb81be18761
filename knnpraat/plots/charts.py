"""Accuracy against k, and feature weights as bars."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from knnpraat.arrays import Floats
from knnpraat.plots.canvas import INK, MOST_VECTOR_MARKS, WIDTH, resize, shown
from knnpraat.plots.classes import COLOURS

_LINES = (("-", "o"), ("--", "^"), (":", "s"))
_MOST_MARKED_KS = 60
_MOST_NAMED_BARS = 64


def draw_accuracy(axes: Axes, percentages: Mapping[str, Floats]) -> None:
    """A line for each vote, over k = 1, 2, ..."""
    _open_frame(axes, height=3)
    for place, (vote, scores) in enumerate(percentages.items()):
        dashes, shape = _LINES[place]
        axes.plot(
            np.arange(len(scores)) + 1,
            scores,
            label=vote,
            color=COLOURS[place],
            linestyle=dashes,
            linewidth=1.2,
            marker=shape if len(scores) <= _MOST_MARKED_KS else "",
            markersize=3,
            zorder=3 - place / 10,
        )
    low, high = axes.get_ylim()
    axes.set(xlabel="Number of neighbours, k", ylabel="Accuracy (%)")
    axes.set_ylim(max(low, -0.5), min(high, 100.5))
    axes.xaxis.set_major_locator(_whole_numbers())
    axes.grid(axis="y")
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=3, handlelength=2.6)


def draw_weights(axes: Axes, weights: Floats, names: Sequence[str]) -> None:
    """A named bar for each feature; or, for very many, a profile over their numbers."""
    count = len(weights)
    if count > _MOST_NAMED_BARS:
        _open_frame(axes, height=2.6)
        edges = np.arange(count + 1) + 0.5
        crowded = count > MOST_VECTOR_MARKS
        axes.stairs(weights, edges, fill=True, color=COLOURS[0], rasterized=crowded)
        axes.set(xlabel="Feature number", ylabel="Weight", xlim=(edges[0], edges[-1]))
        axes.xaxis.set_major_locator(_whole_numbers())
        return
    _open_frame(axes, height=0.3 + count * (0.3 if count <= 12 else 0.16))
    bars = axes.barh(np.arange(count), weights, height=0.68, color=COLOURS[0])
    values = [f"{weight:.3g}".replace("-", "−") for weight in weights]
    axes.bar_label(bars, values, padding=3, fontsize=8)
    axes.axvline(0, color=INK, linewidth=0.6)
    axes.set_yticks(np.arange(count), [shown(name) for name in names])
    axes.set(xlabel="Weight", ylim=(count - 0.35, -0.65), xmargin=0.16)
    axes.tick_params(axis="y", length=0, pad=6)
    axes.spines["left"].set_visible(False)


def _open_frame(axes: Axes, height: float) -> None:
    resize(axes, WIDTH, height)
    axes.spines[["top", "right"]].set_visible(False)


def _whole_numbers() -> MaxNLocator:
    return MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
