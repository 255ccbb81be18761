"""Small panels side by side, which all show the same part of the plane."""

from __future__ import annotations

import math
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from knnpraat.plots.canvas import no_room, resize, shown, type_size
from knnpraat.plots.plane import Frame

_SHAPE = 1.15  # a panel's width to its height
_LOWEST = 36  # points
_NARROWEST, _WIDEST, _ROW = 1.9, 3.2, 6.6  # inches: of a panel, and of a row where it has room


def divide(axes: Axes, frame: Frame, titles: Sequence[str]) -> list[Axes]:
    """A panel for each title. The axes around them keep only the titles across and upwards."""
    count = len(titles)
    columns = count if count <= 3 else math.ceil(math.sqrt(count))
    side = min(max(_ROW / columns, _NARROWEST), _WIDEST)
    resize(axes, side * columns, (side / _SHAPE + 0.2) * math.ceil(count / columns))
    width, height = axes.bbox.size
    gap, heading = type_size(0.8), type_size(1.9)

    def panel_size(columns: int) -> tuple[float, float]:
        return (width + gap) / columns - gap, height / math.ceil(count / columns) - heading

    # A page with a size of its own may suit another grid.
    columns = max(
        range(1, count + 1), key=lambda it: min(panel_size(it)[0] / _SHAPE, panel_size(it)[1])
    )
    across, up = panel_size(columns)
    if min(across / _SHAPE, up) < _LOWEST:
        raise no_room(f"{count} panels")
    letters = int(across / type_size(0.58))
    panels = []
    for place, title in enumerate(titles):
        row, column = divmod(place, columns)
        left, bottom = column * (across + gap), height - (row + 1) * (up + heading)
        panel = axes.inset_axes((left / width, bottom / height, across / width, up / height))
        frame._replace(names=("", "")).apply(panel)
        panel.set_title(_shortened(shown(title), letters), size=type_size(), pad=type_size() / 3)
        panel.xaxis.set_major_locator(_ticks(across / type_size(3.6)))
        panel.yaxis.set_major_locator(_ticks(up / type_size(2.5)))
        panel.tick_params(labelsize=type_size(0.9), length=2, labelleft=column == 0)
        panel.tick_params(labelbottom=place + columns >= count)
        panels.append(panel)
    _keep_titles_only(axes, frame, panels[0])
    return panels


def _shortened(title: str, letters: int) -> str:
    """Titles differ at their ends, so they lose their starts."""
    return title if len(title) <= letters else "…" + title[1 - letters :]


def _ticks(room: float) -> MaxNLocator:
    return MaxNLocator(min(max(int(room), 2), 7), steps=[1, 2, 5, 10])


def _keep_titles_only(axes: Axes, frame: Frame, first: Axes) -> None:
    axes.set(xticks=[], yticks=[], frame_on=False)
    widest = max(label.get_window_extent().width for label in first.get_yticklabels())
    axes.set_xlabel(shown(frame.names[0]), labelpad=type_size(2))
    axes.set_ylabel(shown(frame.names[1]), labelpad=widest + type_size())
