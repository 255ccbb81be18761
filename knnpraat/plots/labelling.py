"""Labels at places in a plane, moved aside where they would cover each other."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Annotation

from knnpraat.arrays import Floats
from knnpraat.plots.canvas import GREY

# Where a label may go, in points from its place: along a sunflower's spiral, so nearest first.
_TURNS = np.arange(500)
_ANGLES = _TURNS * np.pi * (3 - np.sqrt(5))
_SHIFTS = 3 * np.sqrt(_TURNS)[:, None] * np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_DOT = 5.0


def label_centres(
    axes: Axes, centres: Floats, names: Sequence[str], colours: Sequence[str], avoided: Floats
) -> None:
    """Each name on a badge that stands out from the points, and covers no `avoided` one."""
    size = 11 if len(names) <= 20 and max(map(len, names)) <= 4 else 8 if len(names) <= 60 else 5
    labels = [_label(axes, name, at, size) for name, at in zip(names, centres, strict=True)]
    _spread(axes, labels, padding=0.6 * size, avoided=avoided)
    for label, colour in zip(labels, colours, strict=True):
        label.set_bbox(
            {"boxstyle": "round,pad=0.22", "fc": (1, 1, 1, 0.92), "ec": colour, "lw": size / 10}
        )


def label_points(axes: Axes, points: Floats, names: Sequence[str]) -> None:
    """Each name beside its point."""
    size = 10 if len(names) <= 30 else 6
    labels = [_label(axes, name, at, size) for name, at in zip(names, points, strict=True)]
    _spread(axes, labels, padding=1.5, avoided=points)


def _label(axes: Axes, name: str, place: Floats, size: float) -> Annotation:
    x, y = place
    return axes.annotate(
        name, (x, y), (0, 0), textcoords="offset points", size=size, ha="center", va="center"
    )


def _spread(axes: Axes, labels: Sequence[Annotation], padding: float, avoided: Floats) -> None:
    # A row for each box to stay clear of: its centre, its width and its height.
    taken = np.hstack([axes.transData.transform(avoided), np.full(avoided.shape, _DOT)])
    room = np.array(axes.bbox.size)
    for label in labels:
        size = np.add(label.get_window_extent().size, padding)
        places = axes.transData.transform(label.xy) + _SHIFTS
        depths = (size + taken[:, 2:]) / 2 - np.abs(places[:, None] - taken[:, :2])
        covered = depths.clip(min=0).prod(axis=2).sum(axis=1)
        outside = np.abs(places - room / 2) - (room - size) / 2
        best = np.argmin(covered + outside.clip(min=0) @ size[::-1])
        label.xyann = tuple(_SHIFTS[best])
        taken = np.vstack([taken, [*places[best], *size]])
        if np.any(np.abs(_SHIFTS[best]) > size / 2 + _DOT):
            _tether(axes, label, places[best], size)


def _tether(axes: Axes, label: Annotation, place: Floats, size: Floats) -> None:
    """A thin line from the edge of a label that has strayed, back to what it names."""
    way_back = -np.array(label.xyann)
    edge = place + way_back / np.max(np.abs(way_back) / (size / 2))
    ends = np.array([label.xy, axes.transData.inverted().transform(edge)])
    axes.plot(*ends.T, color=GREY, linewidth=0.4)
