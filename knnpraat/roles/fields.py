"""The fields of file-like names, such as `jackson` in `7_jackson_3.wav` or `m01` in `m01ae`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from knnpraat.arrays import Ints
from knnpraat.objects.labels import encode, present
from knnpraat.roles.codes import paired, text_codes

_GAP = r"[\W_]*+"
# What lies between separators; and within that, each run of digits or of letters.
_FIELDS = (r"[^\W_]++", r"(?:\d++|[^\W\d_]++)")
_MOST_FIELDS = 10


def is_found_field(expression: str) -> bool:
    """Tell whether `fields_of` wrote the expression, rather than the user."""
    return _GAP in expression


def fields_of(cells: Sequence[str]) -> Iterator[tuple[str, Ints]]:
    """Yield each field that all names have: a regular expression that picks it, and its codes.

    The first few fields together count as one too. An expression matches any text, and picks
    nothing from a name that lacks the field.
    """
    names, places = encode(cells)
    known, counts_so_far = present(names), None
    for field in _FIELDS:
        split = list(map(re.compile(field).findall, names))
        counts = [len(it) for it, is_known in zip(split, known, strict=True) if is_known]
        if counts == counts_so_far or max(counts, default=0) < 2:
            continue
        counts_so_far, lead = counts, None
        for at in range(min(*counts, _MOST_FIELDS)):
            before = f"(?:{_GAP}{field}){{{at}}}{_GAP}"
            codes = text_codes([it[at] if it[at:] else "" for it in split])
            yield f"^{before}({field})|^", codes[places]
            lead = codes if lead is None else paired(lead, codes)
            if at:
                yield f"^({before}{field})|^", (known * (lead + 1) - 1)[places]
            if field is _FIELDS[0] and min(counts) < max(counts):
                codes = text_codes([it[-1 - at] if it[at:] else "" for it in split])
                after = f"(?:{_GAP}{field}){{{at}}}{_GAP}"
                yield rf"(?<![^\W_])({field}){after}$|$", codes[places]
