"""Points in a plane: scatters, decision regions and maps."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.patheffects import withStroke

from knnpraat.arrays import Floats, Ints
from knnpraat.plots.canvas import GREY, MOST_VECTOR_MARKS, room_in, shown, type_size
from knnpraat.plots.classes import COLOURS, MOST_IN_LEGEND, Classes
from knnpraat.plots.labelling import have_room, label_centres, label_points

FEWEST_IN_ELLIPSE = 3
_MARGIN = 0.05
_TINT = 0.17
_LAYERS = 20
_CROWD = 2000  # points
_EASILY_HIDDEN = 5  # a class of so few points could vanish beneath a label
_MOST_VECTOR_BORDER_CELLS = 40_000


class Frame(NamedTuple):
    """The part of the plane that is shown. Each array has an x and a y."""

    low: Floats
    high: Floats
    names: Sequence[str]
    reversed: bool = False
    to_scale: bool = False  # it widens until a unit is as long across as it is upwards

    @classmethod
    def around(cls, points: Floats, names: Sequence[str], reversed: bool = False) -> Frame:
        low, high = points.min(axis=0), points.max(axis=0)
        size = np.maximum(np.abs(low), np.abs(high))
        varies = high - low > np.maximum(1e-12 * size, 1e-200)
        margin = _MARGIN * np.where(varies, high - low, np.maximum(size, 1))
        return cls(low - margin, high + margin, names, reversed)

    def cells(self, side: int) -> Floats:
        """The centres of a grid's cells, by (y, x, coordinate)."""
        steps = (np.arange(side)[:, None] + 0.5) / side
        return np.stack(np.meshgrid(*(self.low + steps * (self.high - self.low)).T), axis=-1)

    def apply(self, axes: Axes) -> None:
        low, high = self.low, self.high
        if self.to_scale:
            centre, box = (low + high) / 2, room_in(axes)
            reach = box * np.max((high - centre) / box) * (1 + _MARGIN)
            low, high = centre - reach, centre + reach
        start, end = (high, low) if self.reversed else (low, high)
        axes.set(xlim=(start[0], end[0]), xlabel=shown(self.names[0]))
        axes.set(ylim=(start[1], end[1]), ylabel=shown(self.names[1]))


class Summary(NamedTuple):
    """What is drawn of each class besides its points."""

    means: bool = False
    coverage: float | None = None  # the percentage that an ellipse holds; None for no ellipses

    @property
    def description(self) -> str:
        ellipses = [f"{self.coverage:g}% normal ellipses about the means."] if self.coverage else []
        return " ".join(ellipses + ["Bold symbols are means."] * self.means)


NO_SUMMARY = Summary()


def draw_points(axes: Axes, points: Floats, names: Sequence[str] = ()) -> None:
    """Points of no class, with a name for each or for none."""
    axes.plot(
        *points.T,
        "o",
        color=COLOURS[0],
        markersize=_marker_size(axes, len(points)),
        markeredgewidth=0,
        alpha=1 if names else min(0.7, _opacity(len(points))),
        rasterized=len(points) > MOST_VECTOR_MARKS,
    )
    if names:
        label_points(axes, points, [shown(name) for name in names])


def draw_classes(
    axes: Axes,
    points: Floats,
    numbers: Ints,
    classes: Classes,
    summary: Summary = NO_SUMMARY,
    labelled: bool = True,
) -> None:
    """Each point in the style of its class, and each class's label at its centre.

    That is the median, or with a summary the mean. Axes that are not `labelled`, or too small for
    labels, leave the naming to the legend. `points` is (n, 2) and `numbers` (n,).
    """
    members = _members(points, numbers)
    opacity = _opacity(len(points)) * (0.4 if summary.means else 0.65 if summary.coverage else 1)
    _draw_members(axes, members, classes, opacity)
    if summary.coverage:
        for number, outline in ellipses(points, numbers, summary.coverage).items():
            colour, width = classes.colour(number), type_size() / 8
            axes.plot(*outline.T, color=colour, linewidth=width, zorder=2.2)
    average = np.median if summary == NO_SUMMARY else np.mean
    centres = np.array([average(own, axis=0) for own in members.values()])
    if summary.means:
        for number, centre in zip(members, centres, strict=True):
            size = min(0.8 * type_size(), min(room_in(axes)) / 20)
            halo = [withStroke(linewidth=0.4 * size, foreground="white")]
            axes.plot(*centre, **classes.marks(number, size), path_effects=halo, zorder=2.8)
    if len(classes) <= MOST_IN_LEGEND and not (labelled and have_room(axes, len(members))):
        return
    names = [classes.names[number] for number in members]
    colours = [classes.colour(number) for number in members]
    rare = points[np.bincount(numbers)[numbers] <= _EASILY_HIDDEN]
    label_centres(axes, centres, names, colours, avoided=rare, marked=summary.means)


def ellipses(points: Floats, numbers: Ints, coverage: float) -> dict[int, Floats]:
    """By class, the outline (121, 2) around that percentage of a normal fitted to its points."""
    angles = np.linspace(0, 2 * np.pi, 121)
    radius = np.sqrt(-2 * np.log1p(-coverage / 100))  # from chi-squared with 2 degrees of freedom
    circle = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    outlines = {}
    for number, own in _members(points, numbers).items():
        if len(own) >= FEWEST_IN_ELLIPSE:
            mean = own.mean(axis=0)
            _, lengths, directions = np.linalg.svd(own - mean, full_matrices=False)
            outlines[number] = mean + circle * lengths / np.sqrt(len(own) - 1) @ directions
    return outlines


def _members(points: Floats, numbers: Ints) -> dict[int, Floats]:
    return {int(number): points[numbers == number] for number in np.unique(numbers)}


def _draw_members(axes: Axes, members: dict[int, Floats], classes: Classes, opacity: float) -> None:
    count = sum(map(len, members.values()))
    size, as_image = _marker_size(axes, count), count > MOST_VECTOR_MARKS
    # In a crowd the classes take turns, or the last would bury the others.
    layers = max(min(_LAYERS, 1000 // len(members)), 1) if count > _CROWD else 1
    for layer in range(layers):
        for number, own in members.items():
            marks = classes.marks(number, size)
            # A solid marker has more ink than an open one, and its class would seem the larger.
            solid = marks["fillstyle"] == "full" and count > _CROWD
            alpha = opacity * (0.7 if solid else 1)
            axes.plot(*own[layer::layers].T, **marks, alpha=alpha, rasterized=as_image)


def draw_regions(axes: Axes, frame: Frame, answers: Ints, classes: Classes) -> None:
    """Tint each of the frame's cells by its answer, and outline the regions."""
    from scipy.ndimage import gaussian_filter

    colours = to_rgba_array([classes.colour(number) for number in range(len(classes))])
    tints = np.uint8(255 * (1 - _TINT * (1 - colours)))
    (left, bottom), (right, top) = frame.low, frame.high
    extent = (left, right, bottom, top)
    image = np.take(tints, answers, axis=0)
    axes.imshow(image, extent=extent, origin="lower", aspect="auto", interpolation="none")
    if np.count_nonzero(np.diff(answers)) > _MOST_VECTOR_BORDER_CELLS:
        return  # so many outlines would blacken the picture
    xs, ys = np.diagonal(frame.cells(len(answers)))
    for number in np.unique(answers):
        # Blurred by a cell, an outline shows no steps.
        inside = gaussian_filter((answers == number).astype(np.float32), 1)
        if inside.min() < 0.5 < inside.max():
            axes.contour(xs, ys, inside, [0.5], colors=GREY, linewidths=0.35, zorder=1)


def _marker_size(axes: Axes, count: int) -> float:
    """In points. It falls with the number of points to the square inch."""
    area = room_in(axes).prod()
    return float(np.clip(0.125 * type_size() * (area / count) ** 0.25, 1.2, 0.55 * type_size()))


def _opacity(count: int) -> float:
    """A crowd is translucent, so that it shows where it is densest."""
    return float(np.clip(0.85 * (_CROWD / count) ** 0.15, 0.5, 0.85))
