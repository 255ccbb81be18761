"""What all objects have in common, and the checks that they share."""

from __future__ import annotations

from collections.abc import Iterable, Sized
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.errors import KnnPraatError
from knnpraat.wording import counted


@dataclass(eq=False)
class PraatObject:
    """Every constructor copies what it is given, so no two objects share anything writable."""

    @property
    def type_name(self) -> str:
        return type(self).__name__

    def copy(self) -> Self:
        return replace(self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PraatObject):
            return NotImplemented  # an array then compares cell by cell
        return type(self) is type(other) and all(
            _equal(getattr(self, field.name), getattr(other, field.name))
            for field in fields(self)
            if field.compare
        )


def _equal(one: Any, other: Any) -> bool:
    if isinstance(one, np.ndarray):
        return np.array_equal(one, other, equal_nan=True)
    return bool(one == other)


def own_numbers(values: Any, dimensions: int, owner: str) -> Floats:
    """A fresh float64 array made from anything array-like."""
    shape = "rows of numbers, all of one length" if dimensions == 2 else "one list of numbers"
    try:
        array = np.array(values, dtype=np.float64, order="C")
        if hasattr(values, "filled"):  # a masked array, whose gaps the conversion drops
            array[values.mask] = np.nan
    except (TypeError, ValueError, OverflowError) as error:
        raise KnnPraatError(f"A {owner} takes {shape}: {error}") from error
    if array.ndim != dimensions:
        raise KnnPraatError(f"A {owner} takes {shape}, not an array of shape {array.shape}.")
    return array


def own_texts(items: Iterable[Any]) -> list[str]:
    """A fresh list of texts. None and NaN, which data frames use for gaps, become empty."""
    if not isinstance(items, Iterable) or hasattr(items, "columns"):
        raise KnnPraatError(f"Labels and names come as a list, not as {type(items).__name__}.")
    texts = list(items)
    return texts if set(map(type, texts)) <= {str} else list(map(_text, texts))


def _text(item: Any) -> str:
    if isinstance(item, list | tuple) or getattr(item, "ndim", 0) > 0:
        raise KnnPraatError(
            f"A label or name is one text or number, not {item}. Give one flat list of them."
        )
    if is_gap(item):
        return ""
    # One gap turns a column of whole numbers into floats, and 1.0 is still the label 1.
    return str(item).removesuffix(".0") if isinstance(item, float | np.floating) else str(item)


def is_gap(item: Any) -> bool:
    """NaN differs from itself, and pandas' NA is neither equal to itself nor different."""
    return item is None or str(item == item) in ("False", "<NA>", "--")


def require_length(items: Sized, length: int, noun: str, per: str) -> None:
    if len(items) != length:
        raise KnnPraatError(
            f"Got {counted(len(items), noun)} for {counted(length, per)}; "
            f"each {per} needs exactly one."
        )
