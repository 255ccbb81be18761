"""Whether a result is the expected one, and if not, how it differs."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from difflib import SequenceMatcher
from itertools import islice, zip_longest
from typing import NamedTuple

from knnpraat.errors import KnnPraatError, suggestion
from knnpraat.formats.disk import decode
from knnpraat.script.values import Value, quoted, text_of
from knnpraat.wording import counted
from knnpraat.workflows.columns import lines_with_other_labels

# The digits in a name such as F1 or m01ae are text. Decimal keeps 87.25 within 0.01 of 87.24.
_NUMBER = re.compile(r"(-?(?:(?<![0-9])[0-9]*\.[0-9]+|(?<!\w)[0-9]+)(?:[eE][-+]?[0-9]{1,3})?)")
# As the labels in a Praat text file are.
_QUOTED_LABEL = re.compile(r'"[^".]*"$')
_CONTEXT = 2
_LINES_ALIGNED = 500
_LINES_SHOWN = 40


class Limits(NamedTuple):
    low: Decimal | None
    high: Decimal | None

    def hold(self, number: Decimal, tolerance: Decimal) -> bool:
        above = self.low is None or self.low - number <= tolerance
        return above and (self.high is None or number - self.high <= tolerance)

    def __str__(self) -> str:
        if self.low == self.high:
            return str(self.low)
        ends = {"at least": self.low, "at most": self.high}
        return " and ".join(f"{words} {end}" for words, end in ends.items() if end is not None)


Expectation = Limits | str


def variable_problem(
    name: str, expected: Expectation, variables: Mapping[str, Value], tolerance: Decimal | None
) -> str | None:
    if name not in variables:
        return f'There is no variable "{name}".{suggestion(name, variables)}'
    value = variables[name]
    text = text_of(value)
    if isinstance(expected, str):
        right = _same(expected, text, tolerance)
    else:
        is_number = isinstance(value, float) and math.isfinite(value)
        right = is_number and expected.hold(Decimal(text), tolerance or Decimal())
    spelled = quoted if isinstance(value, str) else str
    return None if right else f"{name} is {spelled(text)}, but must be {spelled(str(expected))}."


def difference(
    expected: bytes, found: bytes, tolerance: Decimal | None, one_table: bool
) -> str | None:
    """None if there is none. A text's encoding and line ends are the editor's, so make none."""
    if expected == found:
        return None
    wanted, got = _lines(expected), _lines(found)
    if wanted is None or got is None:
        sizes = f"{counted(len(expected), 'byte')} expected, {len(found)} found"
        return f"They are not both text, and their bytes differ ({sizes})."
    mislabelled = lines_with_other_labels(wanted, got, one_table) if tolerance else set()
    for place, (one, other) in enumerate(zip(wanted, got, strict=False)):
        if place not in mislabelled and _same(one, other, tolerance):
            got[place] = one
    if wanted == got:
        return None
    shown = list(islice(_diff(wanted, got), _LINES_SHOWN + 1))
    return "\n".join(shown[:_LINES_SHOWN] + ["(and more)"] * (len(shown) > _LINES_SHOWN))


def _lines(content: bytes) -> list[str] | None:
    try:
        text = decode(content, "")
    except KnnPraatError:
        return None
    return None if "\0" in text else text.replace("\r\n", "\n").removesuffix("\n").split("\n")


def _same(expected: str, found: str, tolerance: Decimal | None) -> bool:
    if expected == found or tolerance is None:
        return expected == found
    wanted, got = _NUMBER.split(expected), _NUMBER.split(found)
    numbers = zip(wanted[1::2], got[1::2], strict=True)
    return (
        wanted[::2] == got[::2]
        and _QUOTED_LABEL.findall(expected) == _QUOTED_LABEL.findall(found)
        and all(abs(Decimal(one) - Decimal(other)) <= tolerance for one, other in numbers)
    )


def _diff(wanted: list[str], got: list[str]) -> Iterator[str]:
    """From the first difference on, and not too far: aligning takes quadratic time."""
    first = next(at for at, (one, other) in enumerate(zip_longest(wanted, got)) if one != other)
    start = max(first - _CONTEXT, 0)
    more = max(len(wanted), len(got)) > start + _LINES_ALIGNED
    wanted, got = (lines[start : start + _LINES_ALIGNED] for lines in (wanted, got))
    for group in SequenceMatcher(None, wanted, got, autojunk=False).get_grouped_opcodes(_CONTEXT):
        yield f"@@ line {start + group[0][1] + 1}"
        for kind, begin, end, its_begin, its_end in group:
            if kind == "equal":
                yield from (f"  {line}" for line in wanted[begin:end])
            else:
                yield from _marked("-", wanted[begin:end])
                yield from _marked("+", got[its_begin:its_end])
    if more:
        yield f"(shown up to line {start + _LINES_ALIGNED})"


def _marked(sign: str, lines: list[str]) -> Iterator[str]:
    """Few enough that both sides get shown, and with the spaces at their ends made visible."""
    most = _LINES_SHOWN // 3
    for line in lines[:most]:
        yield f"{sign} {line.rstrip(' ').ljust(len(line), '·')}"
    if len(lines) > most:
        yield f"{sign} (and {len(lines) - most} more)"
