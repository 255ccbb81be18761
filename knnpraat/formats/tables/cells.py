"""A block of simple rows, cut into cells and read as numbers without a loop over the cells.

Measurements are mostly short decimals, which this reads several times as fast as `loadtxt`.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from knnpraat.arrays import Bools, Floats, Ints

# Up to here the digits make an exact whole number, so one division rounds as `float` does.
_LONGEST = 15
_POWERS_OF_TEN = np.array([float(10**power) for power in range(_LONGEST)])


class Cells(NamedTuple):
    data: bytes
    starts: Ints
    ends: Ints

    @classmethod
    def of(cls, block: str, delimiter: str, width: int, quotes: bool) -> Cells | None:
        """By (column, row). None unless every row has that width, and quotes only enclose cells."""
        data = (block + "\n").encode()
        signs = np.frombuffer(data, np.uint8)
        line_ends = signs == ord("\n")
        ends = np.flatnonzero(line_ends | (signs == ord(delimiter)))
        rows = np.count_nonzero(line_ends)
        if len(ends) != rows * width or not line_ends[ends[width - 1 :: width]].all():
            return None
        starts = np.concatenate([[0], ends[:-1] + 1])
        if quotes and b'"' in data:
            enclosed = (signs[starts] == ord('"')) & (signs[ends - 1] == ord('"'))
            enclosed &= ends - starts > 1
            if 2 * np.count_nonzero(enclosed) != data.count(b'"'):
                return None
            starts, ends = starts + enclosed, ends - enclosed
        return cls(data, starts.reshape(rows, width).T, ends.reshape(rows, width).T)

    def only(self, which: int | list[int] | Bools) -> Cells:
        return Cells(self.data, self.starts[which], self.ends[which])

    def texts(self) -> list[str]:
        """For a list of cells. Cutting one text at line breaks is faster than a slice for each."""
        sizes = self.ends - self.starts + 1
        breaks = np.cumsum(sizes)
        places = np.repeat(self.ends + 1 - breaks, sizes) + np.arange(sizes.sum())
        signs = np.frombuffer(self.data, np.uint8).take(places)
        signs[breaks - 1] = ord("\n")
        return bytes(signs).decode().split("\n")[:-1]

    def are_mostly_short(self) -> bool:
        return bool(np.mean(self.ends - self.starts <= _LONGEST) > 0.7)

    def decimals(self) -> Floats:
        """The value of each cell that is digits, at most one point, and perhaps a minus; or NaN."""
        signs = np.frombuffer(self.data, np.uint8)
        lengths = np.minimum(self.ends - self.starts, _LONGEST + 1).astype(np.uint8)
        whole = np.zeros(lengths.shape)
        digits, points, places = np.zeros((3, *lengths.shape), dtype=np.uint8)
        for back in range(min(int(lengths.max()), _LONGEST), 0, -1):
            sign = signs.take(self.ends - back, mode="clip") * (lengths >= back)
            digit = sign - np.uint8(ord("0"))
            is_digit, is_point = digit < 10, sign == ord(".")
            whole *= is_digit * np.uint8(9) + np.uint8(1)
            whole += digit * is_digit
            digits += is_digit
            places += is_digit & (points > 0)
            points += is_point
        negative = signs.take(self.starts) == ord("-")
        plain = (digits + points + negative == lengths) & (digits > 0) & (points < 2)
        plain &= lengths <= _LONGEST
        values = whole / _POWERS_OF_TEN.take(places)
        return np.where(plain, np.where(negative, -values, values), np.nan)
