"""Which cells are numbers, and what their commas and points mean.

This is the one rule for features, labels, times and row ids. Python's `float` is no such rule: it
also reads `1_000`, `nan` and `inf`, which in a table are names and syllables.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import compress, islice
from typing import NamedTuple

import numpy as np

from knnpraat.arrays import LARGEST_MAGNITUDE, Floats

# A spreadsheet saves an error in a .csv file as it shows it, which depends on its language.
_ERRORS_BY_LANGUAGE = {
    "English": "#N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #CALC! #ERROR! Err:502",
    "Dutch": "#N/B #DEEL/0! #WAARDE! #VERW! #NAAM? #GETAL!",
    "French": "#VALEUR! #NOM? #NOMBRE!",
    "German": "#NV #WERT! #BEZUG! #ZAHL!",
    "Spanish": "#N/D #¡DIV/0! #¡VALOR! #¡REF! #¿NOMBRE? #¡NUM!",
}
SPREADSHEET_ERRORS = frozenset(" ".join(_ERRORS_BY_LANGUAGE.values()).split())
_SPELLINGS = ["?", "--undefined--", "NA", "NaN", "None", "NULL", "N/A", "#N/A", "<NA>"]
MISSING = SPREADSHEET_ERRORS.union(
    [""], _SPELLINGS, map(str.lower, _SPELLINGS), map(str.upper, _SPELLINGS)
)
# Among labels far fewer words are gaps: `na` is a syllable, and `None` may be a class.
GAP_WORDS = SPREADSHEET_ERRORS | {"NA", "NaN", "--undefined--"}
_TRUTH_VALUES = {"true": 1.0, "false": 0.0}
UNIT = r"(?i:k?Hz|m?s|m?sec|seconds|dB(?: SPL)?|Bark|mels?|ERB|st|semitones|[mc]m|k?Pa|%)"

_EXPONENT = r"(?:[eE][-+−]?[0-9]+)?"
_SIGN = "[-+−–]?"
_LEAD = "[1-9][0-9]{0,2}"
_SPACERS = " \u00a0\u2009\u202f'’"
_AS_PYTHON = {ord("−"): "-", ord("–"): "-"} | dict.fromkeys(map(ord, _SPACERS))
_WITHOUT_PLAIN = dict.fromkeys(b"0123456789+-eE.")
_INFINITY = re.compile(rf"{_SIGN}(?:inf|infinity|∞)", re.IGNORECASE)
_PLAIN_LINES = re.compile(r"(?:-?[0-9]++(?:\.[0-9]++)?+(?:e[-+]?[0-9]++)?+\n)++")
# A thousand and more to some, a little over one to others.
_DOUBTFUL = re.compile(rf"{_SIGN}{_LEAD}[.,][0-9]{{3}}")
_WITH_UNIT = re.compile(rf"{_SIGN}[0-9][0-9.,]*\s*{UNIT}")
# Once a column of whole numbers has a gap, pandas writes them so.
POINT_ZERO = re.compile(r"-?[0-9]+\.0")


class Notation:
    """A way to write numbers: the decimal mark, and the other one between thousands."""

    def __init__(self, mark: str, other: str) -> None:
        self.mark = mark
        whole = rf"(?:[0-9]+|{_LEAD}(?:[{_SPACERS}][0-9]{{3}})+|{_LEAD}(?:[{other}][0-9]{{3}})+)"
        number = rf"{_SIGN}(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+){_EXPONENT}"
        self.fits = re.compile(number).fullmatch
        self._as_python = _AS_PYTHON | {ord(other): None, ord(mark): "."}

    def value(self, cell: str, trusted: bool) -> float | None:
        """Unless the user chose this notation, a lone mark is never taken for thousands."""
        if not self.fits(cell):
            return None
        if not trusted and self.mark not in cell and _DOUBTFUL.fullmatch(cell):
            return None
        return float(cell.translate(self._as_python))


POINT, COMMA = Notation(".", ","), Notation(",", ".")
NOTATIONS = {".": POINT, ",": COMMA}


def numbers_in(cells: Sequence[str], marks: str = ".") -> Floats:
    """The number in each cell, or NaN where it holds none that can be computed with.

    `marks` are the decimal marks to try, in that order.
    """
    values = parse(cells, NOTATIONS[marks[0]], False, ()).values
    if marks[1:] and len(rest := np.flatnonzero(np.isnan(values))):
        values[rest] = numbers_in([cells[row] for row in rest.tolist()], marks[1:])
    return np.where(np.abs(values) <= LARGEST_MAGNITUDE, values, np.nan)


def are_numbers(cells: Collection[str]) -> bool:
    """Whether there are cells, and `numbers_in` finds a number in each."""
    return bool(cells) and not np.isnan(numbers_in(list(cells))).any()


def is_number(cell: str) -> bool:
    """Whether it looks like a number in any notation, even one that is too large to use."""
    return bool(POINT.fits(cell) or COMMA.fits(cell) or _INFINITY.fullmatch(cell))


def truth_value(cell: str) -> float | None:
    """1 for TRUE and 0 for FALSE, in any letter case; None for any other cell."""
    return _TRUTH_VALUES.get(cell.lower())


def has_unit(cell: str) -> bool:
    return _WITH_UNIT.fullmatch(cell) is not None


def without_point_zero(cell: str) -> str:
    return cell[:-2] if POINT_ZERO.fullmatch(cell) else cell


def magnitude(number: str) -> float:
    """Of a number in any notation. Where it could be read in two ways, the lesser."""
    values = (it.value(number, trusted=False) for it in (POINT, COMMA))
    return next((abs(value) for value in values if value is not None), math.inf)


def is_word(cell: str) -> bool:
    return cell not in MISSING and not is_number(cell)


def mostly_numbers(cells: Sequence[str]) -> bool:
    """Whether at least half of the cells that hold anything hold a number."""
    if _are_plain(cells):
        return True
    known = Counter(cell for cell in cells if cell not in MISSING)
    numbers = sum(count for cell, count in known.items() if is_number(cell))
    return bool(known) and 2 * numbers >= known.total()


def _are_plain(cells: Sequence[str]) -> bool:
    """Whether all are numbers as a program writes them: one match for a whole column."""
    return _PLAIN_LINES.fullmatch("\n".join(cells) + "\n") is not None


def evident_marks(cells: Sequence[str]) -> list[str]:
    """The decimal marks of the cells that can be read in one way only, the commonest first."""
    marked = (cell for cell in dict.fromkeys(cells) if not cell.isdigit())
    readings = ([it.mark for it in (POINT, COMMA) if it.fits(cell)] for cell in marked)
    evident = (marks[0] for marks in readings if len(marks) == 1)
    if _are_plain(cells):  # then they all agree
        return list(islice(evident, 1))
    return [mark for mark, _ in Counter(evident).most_common()]


def doubtful(cells: Sequence[str]) -> list[str]:
    return list(filter(_DOUBTFUL.fullmatch, cells))


class Numbers(NamedTuple):
    values: Floats  # NaN where a cell is missing or unreadable
    unreadable: list[int]


def parse(
    cells: Sequence[str], notation: Notation, trusted: bool, missing: Collection[str]
) -> Numbers:
    """Read a column in one notation. `missing` are the user's own spellings of a gap."""
    gaps = dict.fromkeys([*MISSING, *missing], "")
    cells = list(map(gaps.get, cells, cells))
    # Python's float reads more than tables mean (1_000, inf), so it gets plain digits only.
    if notation is POINT and not "".join(cells).translate(_WITHOUT_PLAIN):
        with suppress(ValueError):
            return Numbers(np.array([float(cell or "nan") for cell in cells]), [])
    known = {cell: notation.value(cell.strip(), trusted) for cell in set(cells)} | {"": math.nan}
    values = list(map(known.__getitem__, cells))
    unreadable = [row for row, value in enumerate(values) if value is None]
    return Numbers(np.array(values, dtype=np.float64), unreadable)


def with_truth_values(numbers: Numbers, cells: Sequence[str]) -> Numbers:
    """Read TRUE and FALSE, among the cells that were unreadable, as 1 and 0."""
    values, rows = numbers.values.copy(), numbers.unreadable
    values[rows] = np.array([truth_value(cells[row]) for row in rows], dtype=np.float64)
    return Numbers(values, list(compress(rows, np.isnan(values[rows]))))
