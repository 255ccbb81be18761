"""The look that all pictures share, and their way into the bytes of a file."""

from __future__ import annotations

import io
import textwrap
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from matplotlib import font_manager, style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from knnpraat.trigraphs import with_signs
from knnpraat.wording import printable

Drawing: TypeAlias = Callable[[Axes], None]

# Of the axes, in inches. The picture grows around them to hold its labels, however long.
WIDTH, HEIGHT = 4.6, 3.7
INK, GREY, FAINT = "#1a1a1a", "#5c5c5c", "#e4e4e4"
# More marks than this go into an SVG or PDF as an image; the axes and the text stay sharp.
MOST_VECTOR_MARKS = 10_000
_LONGEST_LABEL = 60
_FONTS = ["DejaVu Sans", "STIXGeneral"]  # both come with matplotlib

_STYLE: dict[str, Any] = {
    "font.family": _FONTS,
    "font.size": 9,
    "text.parse_math": False,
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
_UNDATED: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


class Page(NamedTuple):
    format: str
    dpi: int
    # In place of the drawing's own.
    x_label: str = ""
    y_label: str = ""


class Picture(NamedTuple):
    content: bytes
    missing_signs: list[str]  # those that no font has


def render(draw: Drawing, page: Page) -> Picture:
    """The same drawing gives the same bytes, whatever the user's matplotlibrc says."""
    with style.context(_STYLE, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure(figsize=(WIDTH, HEIGHT), dpi=72)  # so that a pixel is a point
        axes = figure.add_axes((0, 0, 1, 1))
        draw(axes)
        axes.set_xlabel(shown(page.x_label) or axes.get_xlabel())
        axes.set_ylabel(shown(page.y_label) or axes.get_ylabel())
        content = io.BytesIO()
        figure.savefig(
            content,
            format=page.format,
            dpi=page.dpi,
            metadata=_UNDATED.get(page.format),
            bbox_inches="tight",
            pad_inches=0.06,
        )
        return Picture(content.getvalue(), _missing_signs(figure))


def shown(label: str) -> str:
    """A user's text as it is drawn."""
    text = printable(with_signs(label))
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"


def resize(axes: Axes, width: float, height: float) -> None:
    """In inches."""
    axes.set_position((0, 0, width / WIDTH, height / HEIGHT))


def caption(axes: Axes, *sentences: str) -> None:
    """Small print above the axes, which says how the picture came about."""
    lines = [line for it in sentences for line in textwrap.wrap(printable(with_signs(it)), 84)]
    axes.set_title("\n".join(lines), loc="left", fontsize=7.5, color=GREY, linespacing=1.35)


def _missing_signs(figure: Figure) -> list[str]:
    signs = {sign for text in figure.findobj(Text) for sign in text.get_text()} - {"\n"}
    fonts = [font_manager.get_font(font_manager.findfont(name)) for name in _FONTS]
    return sorted(it for it in signs if not any(font.get_char_index(ord(it)) for font in fonts))
