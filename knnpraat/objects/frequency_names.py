"""Telling by a column's name whether it holds a frequency."""

from __future__ import annotations

import re

_FREQUENCY = re.compile(r"f\d(?!\d)|formant[ _.]?\d|pitch|freq(uency)?(?=.*hz)|hertz|hz|\bcog\b")
# What else a frequency's name may say: where it was measured, and by what. Not `F1_bandwidth`.
_QUALIFIERS = re.compile(
    r"(?:[\W_\d]|mid(?:dle)?|point|mean|median|avg|min|max|onset|offset|on|off|start|beg|end|steady"
    r"|state|target|nucleus|glide|peak|cent(?:er|re)|smooth(?:ed)?|raw|percent|pct|at|in|[pst])*+"
)
_MENTION = re.compile(r"f\d|formant|freq|pitch|hertz|hz")


def names_a_frequency(name: str) -> bool:
    """Such as `F1`, `f2_50`, `meanF0` or `pitch (Hz)`."""
    rest, found = _FREQUENCY.subn(" ", name.casefold().replace("_", " "))
    return bool(found and _QUALIFIERS.fullmatch(rest))


def mentions_a_frequency(name: str) -> bool:
    """Those too that may hold something else, such as `F1_bandwidth` or `logF2`."""
    return _MENTION.search(name.casefold()) is not None
