"""The look that all pictures share, and their way into the bytes of a file."""

from __future__ import annotations

import io
import textwrap
import warnings
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from matplotlib import font_manager, rcParams, style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from knnpraat.arrays import Floats
from knnpraat.errors import KnnPraatError
from knnpraat.options import option
from knnpraat.plots.page import Page as Page
from knnpraat.plots.page import Picture, Size
from knnpraat.trigraphs import with_signs
from knnpraat.wording import printable

Drawing: TypeAlias = Callable[[Axes], None]

# Of the axes, in inches, where the page has no size of its own.
WIDTH, HEIGHT = 4.6, 3.7
INK, GREY, FAINT = "#1a1a1a", "#5c5c5c", "#e4e4e4"
# More marks than this go into an SVG or PDF as an image; the axes and the text stay sharp.
MOST_VECTOR_MARKS = 10_000
SMALLEST_TYPE = 6.0  # points; few journals take less
SMALLEST_LEGIBLE = 4.5  # for rows of names or digits that would otherwise be left out
_LONGEST_LABEL = 60
_BORDER = 0.04  # inches
_SHORTEST_AXIS = 0.3
_NARROW_PAGE = 4.7  # a journal's single column is narrower
_FREE_FITTINGS, _MOST_FITTINGS = 3, 12  # after the free ones the axes only shrink, so as to settle
_FONTS = ["DejaVu Sans", "STIXGeneral"]  # both come with matplotlib

_STYLE: dict[str, Any] = {
    "font.family": [*_FONTS, "sans-serif"],
    "font.size": 9,
    "text.parse_math": False,
    "text.hinting": "no_hinting",  # so that text is as wide at every resolution
    "text.color": INK,
    "axes.labelsize": 10,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "grid.color": FAINT,
    "grid.linewidth": 0.5,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
    "svg.hashsalt": "knnpraat",  # ids are random without one
}
_NARROW_STYLE: dict[str, Any] = {
    "font.size": 7,
    "axes.labelsize": 8,
    "axes.labelpad": 2.5,
    "axes.titlepad": 4,
    **{f"{axis}tick.major.{length}": 2.2 for axis in "xy" for length in ("size", "pad")},
}
_UNDATED: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def render(draw: Drawing, page: Page) -> Picture:
    """The same drawing gives the same bytes, whatever the user's matplotlibrc says."""
    look = _STYLE | {"svg.fonttype": "path" if page.outlines else "none"}
    if page.size and page.size.width < _NARROW_PAGE:
        look |= _NARROW_STYLE
    with style.context(look, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        if page.size:
            figure, box = _fitted(draw, page, page.size)
        else:
            figure, box = _drawn(draw, page, WIDTH, HEIGHT)
        content = io.BytesIO()
        figure.savefig(
            content,
            format=page.format,
            dpi=page.dpi,
            metadata=_UNDATED.get(page.format),
            bbox_inches=box,
        )
        signs = _missing_signs(figure)
        return Picture(content.getvalue(), page.format, box.width, box.height, signs)


def _drawn(draw: Drawing, page: Page, width: float, height: float) -> tuple[Figure, Bbox]:
    """A figure with axes of that size, and the box around all of it, in inches."""
    figure = Figure(figsize=(width, height), dpi=72)  # so that a pixel is a point
    axes = figure.add_axes((0, 0, 1, 1))
    draw(axes)
    axes.set_xlabel(shown(page.x_label) or axes.get_xlabel())
    axes.set_ylabel(shown(page.y_label) or axes.get_ylabel())
    if page.reverse is not None:
        for panel in axes.child_axes or [axes]:
            panel.xaxis.set_inverted(page.reverse)
            panel.yaxis.set_inverted(page.reverse)
    return figure, figure.get_tightbbox().padded(_BORDER)


def _fitted(draw: Drawing, page: Page, size: Size) -> tuple[Figure, Bbox]:
    """Type keeps its size, so the axes get the room that the text around them leaves.

    That text wraps and turns with the axes' size, so it takes a few tries.
    """
    wanted = np.array([size.width, size.height or np.inf])
    room = np.array([WIDTH, HEIGHT])
    for attempt in range(_MOST_FITTINGS):
        figure, box = _drawn(draw, page, *room)
        spare = wanted - box.size
        snug = np.all(spare[np.isfinite(spare)] < _BORDER)
        if np.all(spare > -_BORDER / 4) and (snug or attempt >= _FREE_FITTINGS):
            sides = np.array([size.width, size.height or box.height])
            corner = box.p0 + (box.size - sides) / 2
            return figure, Bbox([corner, corner + sides])
        inner = room_in(figure.axes[0]) / figure.dpi
        growth = 1 + (spare if attempt < _FREE_FITTINGS else spare.clip(max=0)) / inner
        growth = np.where(np.isfinite(growth), growth, growth[0]).clip(min=0.4)
        if np.any((inner * growth < _SHORTEST_AXIS) & (growth < 1)):
            break
        room *= growth
    raise no_room("labels")


def no_room(parts: str) -> KnnPraatError:
    return KnnPraatError(
        f"The picture's {parts} do not fit in this size. Make it larger, or leave out "
        f"{option('size')}."
    )


def room_in(axes: Axes) -> Floats:
    """The width and the height, in points."""
    return np.array(axes.bbox.size)


def type_size(share: float = 1) -> float:
    """In points: that share of the page's usual type, but never too small to print."""
    return max(share * float(rcParams["font.size"]), SMALLEST_TYPE)


def shown(label: str) -> str:
    """A user's text as it is drawn."""
    text = printable(with_signs(label))
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"


def resize(axes: Axes, width: float, height: float) -> None:
    """In inches. A page with a size of its own stretches this; `room_in` has the outcome."""
    axes.set_position((0, 0, width / WIDTH, height / HEIGHT))


def caption(axes: Axes, *sentences: str) -> None:
    """Small print above the axes, which says how the picture came about."""
    size = type_size(0.83)
    letters = max(int(axes.bbox.width / (0.52 * size)) + 6, 30)  # it may reach over a legend
    texts = (printable(with_signs(sentence)) for sentence in sentences)
    lines = [line for text in texts for line in textwrap.wrap(text, letters)]
    axes.set_title("\n".join(lines), loc="left", fontsize=size, color=GREY, linespacing=1.35)


def _missing_signs(figure: Figure) -> list[str]:
    signs = {sign for text in figure.findobj(Text) for sign in text.get_text()} - {"\n"}
    fonts = [font_manager.get_font(font_manager.findfont(name)) for name in _FONTS]
    return sorted(it for it in signs if not any(font.get_char_index(ord(it)) for font in fonts))
