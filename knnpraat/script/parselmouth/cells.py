"""What an expression can see of a foreign object: `Sound_a (x)`, `object [id].xmax`."""

from __future__ import annotations

import math
from typing import Any

from knnpraat.commands.praat.columns import leading_number
from knnpraat.script.parselmouth import praat
from knnpraat.script.parselmouth.objects import Foreign
from knnpraat.script.state import Cell
from knnpraat.script.syntax import BETWEEN_CELLS
from knnpraat.script.values import Kind, Value, quoted, require, whole


def foreign_part(item: Foreign, attribute: str, indexes: list[Any], current: Cell | None) -> Value:
    if attribute == "" and current and not indexes:
        indexes = [float(current.row), float(current.column)]
    if attribute == "" and (sample := _sample(item.data, indexes)) is not None:
        return sample
    inside = ", ".join(map(_spelled, indexes))
    if attribute == BETWEEN_CELLS:
        access = f"({inside})"
    else:
        access = "." * attribute[:1].isalpha() + attribute + (inside and f"[{inside}]")
    text: str = praat.call("Calculator", f"Object_1{access}", extra_objects=[item.data])
    return text if attribute.endswith("$") else leading_number(text)


def _sample(data: Any, indexes: list[Any]) -> float | None:
    """Read in place, as loops over a Sound's samples are long. None leaves it to Praat."""
    if not isinstance(data, praat.Matrix) or any(isinstance(it, str) for it in indexes):
        return None
    place = [whole(it, "A row or column number") for it in indexes]
    match [1, *place] if len(place) == data.ny == 1 else place:
        case [row, column] if 1 <= row <= data.ny and 1 <= column <= data.nx:
            return float(data.values[row - 1, column - 1])
    return None


def _spelled(index: Any) -> str:
    if isinstance(index, str):
        praat.require_characters(index)
        return quoted(index)
    return repr(index) if math.isfinite(require(Kind.NUMBER, index, "An index")) else "undefined"
