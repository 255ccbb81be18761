"""Telling classes apart: by colour, and for those who cannot rely on that, by marker."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from knnpraat.plots.canvas import shown, type_size

MOST_IN_LEGEND = 54

# Mostly from the palettes for colour-blind readers by Okabe and Ito, and by Paul Tol.
COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#882255", "#e69f00", "#332288"),
    *("#cc79a7", "#222222", "#56b4e9", "#999933", "#785ef0", "#7a4a12"),
)
# A shape, and whether it is filled. The palest colours meet filled ones.
_MARKERS = (
    *(("o", True), ("^", False), ("s", True), ("x", False), ("v", True), ("o", False)),
    *(("D", True), ("+", False), ("^", True), ("*", True), ("s", False), ("D", False)),
)
# What makes these shapes look as large as the others.
_SIZES = {"s": 0.88, "D": 0.8, "+": 1.25, "*": 1.4, "^": 1.08, "v": 1.08}


class Classes:
    """How each class looks, by its number. The first 144 all differ.

    `order` lists the numbers as the legend is to have them, and leaves the looks alone.
    """

    def __init__(self, labels: Sequence[str], order: Sequence[int] = ()) -> None:
        self.names = [shown(label) for label in labels]
        usual = sorted(range(len(labels)), key=lambda it: reading_order(self.names[it]))
        self._ranks = {number: rank for rank, number in enumerate(usual)}
        self._order = list(dict.fromkeys([*order, *usual]))

    def __len__(self) -> int:
        return len(self.names)

    def colour(self, number: int) -> str:
        return COLOURS[self._ranks[number] % len(COLOURS)]

    def marks(self, number: int, size: float) -> dict[str, Any]:
        """The properties of a line that shows only the class's markers."""
        lap, place = divmod(self._ranks[number], len(COLOURS))
        shape, filled = _MARKERS[(place + lap) % len(_MARKERS)]
        return {
            "linestyle": "none",
            "color": self.colour(number),
            "marker": shape,
            "markersize": size * _SIZES.get(shape, 1),
            "markeredgewidth": size * (0.06 if filled else 0.19),
            "fillstyle": "full" if filled else "none",
        }

    def add_legend(self, axes: Axes, title: str) -> None:
        if len(self) > MOST_IN_LEGEND:
            return
        rows = max(int(axes.bbox.height / type_size(1.5)), 4)
        legend = axes.legend(
            [Line2D([], [], **self.marks(number, 0.6 * type_size())) for number in self._order],
            [""] * len(self),
            title=shown(title),
            ncols=math.ceil(len(self) / rows),
            loc="upper left",
            bbox_to_anchor=(1.02, 1),
            alignment="left",
            borderaxespad=0,
            borderpad=0.1,
            handlelength=1,
            handletextpad=0.5,
            labelspacing=0.4,
            columnspacing=1.2,
        )
        # Only now, as matplotlib may drop a label that starts with an underscore.
        for text, number in zip(legend.get_texts(), self._order, strict=True):
            text.set_text(self.names[number])


def reading_order(name: str) -> list[tuple[int, str]]:
    """2 comes before 10."""
    parts = re.split(r"([0-9]+)", name)
    return [(len(part) * (place % 2), part) for place, part in enumerate(parts)]
