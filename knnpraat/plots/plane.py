"""Points in a plane: scatters, decision regions and maps."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array

from knnpraat.arrays import Floats, Ints
from knnpraat.plots.canvas import GREY, HEIGHT, MOST_VECTOR_MARKS, WIDTH, shown
from knnpraat.plots.classes import COLOURS, Classes
from knnpraat.plots.labelling import label_centres, label_points

_MARGIN = 0.05
_TINT = 0.17
_LAYERS = 20
_EASILY_HIDDEN = 5  # a class of so few points could vanish beneath a label
_MOST_VECTOR_BORDER_CELLS = 40_000


class Frame(NamedTuple):
    """The part of the plane that is shown. Each array has an x and a y."""

    low: Floats
    high: Floats
    names: Sequence[str]
    reversed: bool = False

    @classmethod
    def around(cls, points: Floats, names: Sequence[str], reversed: bool = False) -> Frame:
        low, high = points.min(axis=0), points.max(axis=0)
        size = np.maximum(np.abs(low), np.abs(high))
        varies = high - low > np.maximum(1e-12 * size, 1e-200)
        margin = _MARGIN * np.where(varies, high - low, np.maximum(size, 1))
        return cls(low - margin, high + margin, names, reversed)

    def to_scale(self) -> Frame:
        """Widened until a unit is as long across as it is upwards."""
        centre, box = (self.low + self.high) / 2, np.array([WIDTH, HEIGHT])
        reach = box * np.max((self.high - centre) / box) * (1 + _MARGIN)
        return self._replace(low=centre - reach, high=centre + reach)

    def cells(self, side: int) -> Floats:
        """The centres of a grid's cells, by (y, x, coordinate)."""
        steps = (np.arange(side)[:, None] + 0.5) / side
        return np.stack(np.meshgrid(*(self.low + steps * (self.high - self.low)).T), axis=-1)

    def apply(self, axes: Axes) -> None:
        start, end = (self.high, self.low) if self.reversed else (self.low, self.high)
        axes.set(xlim=(start[0], end[0]), xlabel=shown(self.names[0]))
        axes.set(ylim=(start[1], end[1]), ylabel=shown(self.names[1]))


def draw_points(axes: Axes, points: Floats, names: Sequence[str] = ()) -> None:
    """Points of no class, with a name for each or for none."""
    axes.plot(
        *points.T,
        "o",
        color=COLOURS[0],
        markersize=_marker_size(len(points)),
        markeredgewidth=0,
        alpha=1 if names else 0.7,
        rasterized=len(points) > MOST_VECTOR_MARKS,
    )
    if names:
        label_points(axes, points, [shown(name) for name in names])


def draw_classes(axes: Axes, points: Floats, numbers: Ints, classes: Classes) -> None:
    """Each point in the style of its class, and each class's label at its median."""
    size, crowded = _marker_size(len(points)), len(points) > MOST_VECTOR_MARKS
    members = {int(number): points[numbers == number] for number in np.unique(numbers)}
    # In a crowd the classes take turns, or the last would bury the others.
    layers = max(min(_LAYERS, 1000 // len(members)), 1) if crowded else 1
    for layer in range(layers):
        for number, own in members.items():
            marks = classes.marks(number, size)
            axes.plot(*own[layer::layers].T, **marks, alpha=0.85, rasterized=crowded)
    centres = np.array([np.median(own, axis=0) for own in members.values()])
    names = [classes.names[number] for number in members]
    colours = [classes.colour(number) for number in members]
    rare = points[np.bincount(numbers)[numbers] <= _EASILY_HIDDEN]
    label_centres(axes, centres, names, colours, avoided=rare)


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


def _marker_size(count: int) -> float:
    return float(np.clip(19 / count**0.25, 1.2, 5))
