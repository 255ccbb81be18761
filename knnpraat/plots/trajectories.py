"""Each class's mean track: as a path through a plane, or as a curve over time."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes

from knnpraat.arrays import Floats
from knnpraat.plots.canvas import type_size
from knnpraat.plots.classes import MOST_IN_LEGEND, Classes
from knnpraat.plots.labelling import have_room, label_centres


def draw_trajectories(axes: Axes, paths: Floats, classes: Classes, over_time: bool) -> None:
    """A line for each class, from its marker to an arrowhead. `paths` is (classes, steps, 2)."""
    width, middle = type_size() / 7, paths.shape[1] // 2
    for number, path in enumerate(paths):
        colour = classes.colour(number)
        axes.plot(*path.T, color=colour, linewidth=width, solid_joinstyle="round")
        axes.plot(*path[0], **classes.marks(number, 0.6 * type_size()))
        if np.any(path[-2] != path[-1]):
            head = {"arrowstyle": "-|>", "color": colour, "lw": width, "shrinkA": 0, "shrinkB": 0}
            axes.annotate("", tuple(path[-1]), tuple(path[-2]), arrowprops=head)
    if len(classes) > MOST_IN_LEGEND or have_room(axes, len(classes)):
        colours = [classes.colour(number) for number in range(len(classes))]
        # In the plane a badge would hide where its path turns. Over time it hides nothing.
        aside = not over_time and len(classes) <= MOST_IN_LEGEND
        avoided = paths.reshape(-1, 2) if aside else paths[:, 0]
        label_centres(axes, paths[:, middle], classes.names, colours, avoided)
