"""Labels at places in a plane. A class's label is on its centre, or tied to it by a line.

Boxes are rows of (x, y, width, height) in points, where x and y are the box's middle.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from matplotlib.text import Annotation

from knnpraat.arrays import Floats
from knnpraat.plots.canvas import GREY, INK, SMALLEST_TYPE, room_in, type_size

# Where a label may go, in points from its place: along a sunflower's spiral, so nearest first.
_TURNS = np.arange(500)
_ANGLES = _TURNS * np.pi * (3 - np.sqrt(5))
_SHIFTS = 3 * np.sqrt(_TURNS)[:, None] * np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_DOT = 5.0
_SHORTEST_LEADER = 5.0
_ALONG_LEADER = np.linspace(0.15, 0.9, 6)[:, None]
_MOST_WITH_CLEAR_LEADERS = 60
_COST_OF_LENGTH = 0.15  # a long leader is worse than grazing something
_LEAST_ROOM = 32.0  # points each way, for a label and the space around it


def label_centres(
    axes: Axes,
    centres: Floats,
    names: Sequence[str],
    colours: Sequence[str],
    avoided: Floats,
    marked: bool = False,
) -> None:
    """Each name on a badge that covers no other badge or centre, and no `avoided` point.

    Centres that are `marked` already have a symbol, so all their badges stand aside.
    """
    few = len(names) <= 20 and max(map(len, names)) <= 4
    size = max(
        min(type_size(1.15 if few else 0.9), _room_each(axes, len(names)) / 6.5), SMALLEST_TYPE
    )
    labels = [_label(axes, name, at, size) for name, at in zip(names, centres, strict=True)]
    boxes = _boxes(axes, labels, padding=0.5 * size)
    dots = _dots(axes, np.vstack([centres, avoided]), _DOT * (1.5 if marked else 0.7))
    taken, moved = dots, []
    for number, box in enumerate(boxes):
        if marked or _covered(box[None, :2], box[2:], np.delete(taken, number, axis=0))[0]:
            moved.append(number)
        else:
            taken = np.vstack([taken, box])
    for number in moved:
        centre, extent = boxes[number, :2], boxes[number, 2:]
        reach = extent / 2 + _SHORTEST_LEADER + (1 if marked else 0)
        shifts = _SHIFTS * max(1, min(reach) / 30)
        places = centre + shifts[np.any(np.abs(shifts) >= reach, axis=1)]
        costs = _costs(axes, places, extent, taken)
        costs += _COST_OF_LENGTH * np.linalg.norm(places - centre, axis=1)
        if len(names) <= _MOST_WITH_CLEAR_LEADERS:
            others = np.delete(taken, number, axis=0)
            for share in _ALONG_LEADER:
                costs += _covered(centre + share * (places - centre), np.ones(2), others)
        place = places[np.argmin(costs)]
        _move(axes, labels[number], place)
        line = _tie(axes, labels[number], place, extent - 0.3 * size, INK)
        line.set_path_effects([withStroke(linewidth=1.5, foreground="white")])
        if not marked:
            line.set(marker="o", markevery=[0], markersize=0.36 * size, markeredgewidth=0)
        leader = np.hstack(
            [centre + _ALONG_LEADER * (place - centre), np.full((len(_ALONG_LEADER), 2), 2)]
        )
        taken = np.vstack([taken, [*place, *extent], leader])
    for label, colour in zip(labels, colours, strict=True):
        label.set_bbox(
            {"boxstyle": "round,pad=0.17", "fc": (1, 1, 1, 0.92), "ec": colour, "lw": size / 10}
        )


def label_points(axes: Axes, points: Floats, names: Sequence[str]) -> None:
    """Each name beside its point, and tied to it if it had to go further."""
    size = type_size(1.1) if len(names) <= 30 else SMALLEST_TYPE
    labels = [_label(axes, name, at, size) for name, at in zip(names, points, strict=True)]
    taken = _dots(axes, points, _DOT)
    for label, box in zip(labels, _boxes(axes, labels, padding=1.5), strict=True):
        point, extent = box[:2], box[2:]
        place = point + _SHIFTS[np.argmin(_costs(axes, point + _SHIFTS, extent, taken))]
        _move(axes, label, place)
        taken = np.vstack([taken, [*place, *extent]])
        if np.any(np.abs(place - point) > extent / 2 + _DOT):
            _tie(axes, label, place, extent, GREY)


def have_room(axes: Axes, count: int) -> bool:
    """Whether so many badges would leave the points beneath them in view."""
    return _room_each(axes, count) >= _LEAST_ROOM


def _room_each(axes: Axes, count: int) -> float:
    return float(np.sqrt(room_in(axes).prod() / count))


def _label(axes: Axes, name: str, place: Floats, size: float) -> Annotation:
    x, y = place
    return axes.annotate(name, (x, y), (x, y), size=size, ha="center", va="center")


def _boxes(axes: Axes, labels: Sequence[Annotation], padding: float) -> Floats:
    sizes = np.array([label.get_window_extent().size for label in labels]) + padding
    return np.hstack([axes.transData.transform([label.xy for label in labels]), sizes])


def _dots(axes: Axes, points: Floats, side: float) -> Floats:
    return np.hstack([axes.transData.transform(points), np.full(points.shape, side)])


def _covered(places: Floats, extent: Floats, taken: Floats) -> Floats:
    """For each of the places (n, 2), the area that a box there would share with those taken."""
    across, up = (
        (extent[axis] + taken[:, axis + 2]) / 2 - np.abs(places[:, [axis]] - taken[:, axis])
        for axis in (0, 1)
    )
    return np.asarray(np.sum(across.clip(min=0) * up.clip(min=0), axis=1))


def _costs(axes: Axes, places: Floats, extent: Floats, taken: Floats) -> Floats:
    """The area that a box would cover of others, or have outside the axes."""
    middle = axes.bbox.p0 + room_in(axes) / 2
    outside = np.abs(places - middle) - (room_in(axes) - extent) / 2
    return np.asarray(_covered(places, extent, taken) + outside.clip(min=0) @ extent[::-1])


def _move(axes: Axes, label: Annotation, place: Floats) -> None:
    """In the data's own coordinates, so that labels stay apart if the axes are reversed."""
    label.xyann = tuple(axes.transData.inverted().transform(place))


def _tie(axes: Axes, label: Annotation, place: Floats, extent: Floats, colour: str) -> Line2D:
    """A line from what a label names to the edge of its box."""
    way_back = axes.transData.transform(label.xy) - place
    edge = place + way_back / np.max(np.abs(way_back) / (extent / 2))
    ends = np.array([label.xy, axes.transData.inverted().transform(edge)])
    return axes.plot(*ends.T, color=colour, linewidth=0.6, zorder=2.6)[0]
