"""What a command's title tells about it. Parselmouth has no way to ask."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

_ASKING = {"Get", "Count", "Is", "Has", "List", "Report", "Voice", "Info", "Calculator"}
# These draw no random numbers, unless a formula among their arguments does.
_STEADY = _ASKING | {
    *("Add", "Append", "Combine", "Concatenate", "Convert", "Down", "Extract", "Formula"),
    *("Insert", "Multiply", "Open", "Read", "Remove", "Replace", "Scale", "Set", "Shift"),
}
_ABOUT_PICTURE = re.compile(r"(Horizontal|Vertical) .* to .*|PostScript text width .*|Picture info")
_GIVES_VECTOR = re.compile(
    r"Get all (values|numbers) in (row|column)|List row numbers where"
    r"|List (all )?(values|formant slope|frequencies|frame times)( .*)?"
)
_WITH_FORMULA = re.compile(
    r"[A-Z][\w ()]*\bformula\)?|Formula( \([\w ]+\))?|Calculator|Draw (function|as numbers if)"
    r"|(Draw|Paint|[\w ]* (rows|columns|numbers|plots?|graph|ellipses?)) where( \([\w ]+\))?"
    r"|Create (simple )?(Matrix|Photo|Sound|Configuration)"
)
# Commands that end in labels or names, which Praat never computes; by the count of numbers before.
_WITH_LABELS = {
    0: r"To TextGrid|Create Strings (as|from) (tokens|characters)|Text (left|right|top|bottom)",
    1: r"(Count|Extract) (intervals|points) where|Count labels|Extract intervals"
    r"|Get (starting |end |centre )?points( \(\w+\))?|Remove points|(Set|Insert) string"
    r"|Set tier name|Insert (interval|point) tier|One (logarithmic )?mark \w+",
    2: r"Set (interval|point) text|Insert point|Create TextGrid|Duplicate tier",
    3: r"Replace (interval|point) texts?",
    4: r"Text|Viewport text",
}


class Traits(NamedTuple):
    ignores_selection: bool
    asks: bool  # it changes nothing
    gives_vector: bool
    steady: bool  # it draws no random numbers
    reads: bool  # its first text is a file's name
    writes: bool  # likewise
    formulas: int  # how many of its last arguments
    labels_from: int | None  # from which argument on there is only text, if that is known


@cache
def traits(title: str) -> Traits:
    verb = title.partition(" ")[0]
    formulas = 3 if title.endswith("Photo") else 1  # red, green and blue
    labels = (count for count, titles in _WITH_LABELS.items() if re.fullmatch(titles, title))
    return Traits(
        ignores_selection=verb in ("Create", "Read", "Open", "Calculator"),
        asks=verb in _ASKING or bool(_ABOUT_PICTURE.fullmatch(title)),
        gives_vector=bool(_GIVES_VECTOR.fullmatch(title)),
        steady=verb in _STEADY,
        reads=verb in ("Read", "Open"),
        writes=verb in ("Save", "Write") or title.startswith("Append to existing"),
        formulas=formulas if _WITH_FORMULA.fullmatch(title) else 0,
        labels_from=next(labels, None),
    )
