"""What a picture is to be drawn on, and the finished picture. Neither needs matplotlib."""

from __future__ import annotations

import re
from base64 import b64encode
from dataclasses import dataclass
from typing import Any, NamedTuple

from knnpraat.errors import KnnPraatError

MM_PER_INCH = 25.4
_MILLIMETRES = {"mm": 1, "cm": 10, "in": MM_PER_INCH}
_SHORTEST, _LONGEST = 30, 400  # millimetres
_SIZE = re.compile(r"(\d+(?:\.\d+)?)(?: *[x×] *(\d+(?:\.\d+)?))? *(mm|cm|in)")
_SCREEN_DPI = 110


class Size(NamedTuple):
    """Of a whole picture, in inches. Without a height, the drawing keeps its proportions."""

    width: float
    height: float | None = None

    @classmethod
    def parse(cls, text: str) -> Size:
        if found := _SIZE.fullmatch(text.strip().lower()):
            *numbers, unit = found.groups()
            sides = [float(number) * _MILLIMETRES[unit] for number in numbers if number]
            if all(_SHORTEST <= side <= _LONGEST for side in sides):
                return cls(*(side / MM_PER_INCH for side in sides))
        raise KnnPraatError(
            f'Cannot draw at the size "{text}". Give a width and a height such as 85x70mm, or a '
            f"width such as 85mm, in mm, cm or in. A side may be {_SHORTEST} to {_LONGEST} mm long."
        )


class Page(NamedTuple):
    format: str
    dpi: int
    # In place of the drawing's own.
    x_label: str = ""
    y_label: str = ""
    reverse: bool | None = None
    # Without one, the picture grows around its axes to hold its labels, however long.
    size: Size | None = None
    # An SVG's letters as outlines look the same everywhere; as text they can be searched.
    outlines: bool = True


@dataclass(frozen=True, repr=False)
class Picture:
    """A finished figure. As a PNG it shows inline in a notebook."""

    content: bytes
    format: str
    width: float  # inches
    height: float
    missing_signs: list[str]  # those that no font has

    def __repr__(self) -> str:
        size = f"{self.width * MM_PER_INCH:.0f} x {self.height * MM_PER_INCH:.0f} mm"
        return f"<Picture: {self.format.upper()}, {size}>"

    def _repr_png_(self) -> bytes | None:
        return self.content if self.format == "png" else None

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]] | None:
        """The PNG with its width, or a notebook would give each of its pixels one on the screen."""
        if self.format != "png":
            return None
        width = round(self.width * _SCREEN_DPI)
        return {"image/png": b64encode(self.content).decode()}, {"image/png": {"width": width}}
