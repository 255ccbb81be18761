"""What a command's title tells about it. Parselmouth has no way to ask."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

_WITH_FORMULA = re.compile(
    r"[A-Z][\w ()]*\bformula\)?|Formula( \([\w ]+\))?|Calculator"
    r"|[A-Z][\w ]* (rows|columns|numbers) where( \(mahalanobis\))?"
    r"|Create (simple )?(Matrix|Photo|Sound|Configuration)"
)


class Traits(NamedTuple):
    ignores_selection: bool
    asks: bool  # it changes nothing
    reads: bool  # its first text is a file's name
    writes: bool  # likewise
    formulas: int  # how many of its last arguments


@cache
def traits(title: str) -> Traits:
    verb = title.partition(" ")[0]
    formulas = 3 if title.endswith("Photo") else 1  # red, green and blue
    return Traits(
        ignores_selection=verb in ("Create", "Read", "Open", "Calculator"),
        asks=verb in ("Get", "Count", "Is", "Has", "List", "Report", "Info", "Calculator"),
        reads=verb in ("Read", "Open"),
        writes=verb in ("Save", "Write") or title.startswith("Append to existing"),
        formulas=formulas if _WITH_FORMULA.fullmatch(title) else 0,
    )
