"""When two names of columns are the same. Case, spacing and Unicode composition do not count."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence


def composed(text: str) -> str:
    """Return the text with each accented letter as one character, where Unicode has one."""
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def folded(name: str) -> str:
    """Return the form that all spellings of a name share."""
    return " ".join(composed(name).casefold().split())


def matched(wanted: Iterable[str], names: Sequence[str]) -> dict[str, str]:
    """Find each wanted name among the names, leaving out those that are not there.

    An exact spelling comes first, and no name is found twice.
    """
    wanted, exact = dict.fromkeys(wanted), set(names)
    loose = {folded(name): name for name in names if name not in wanted}
    found = {it: it if it in exact else loose.pop(folded(it), None) for it in wanted}
    return {it: name for it, name in found.items() if name is not None}
