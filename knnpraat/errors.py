"""The one error that users see, and help with wording it."""

from __future__ import annotations

from collections.abc import Iterable


class KnnPraatError(Exception):
    """A refusal or failure, told as a sentence or two: the cause, the values and the remedy."""


def missing_extra(need: str, extra: str) -> KnnPraatError:
    """The error for a feature whose optional dependency is not installed."""
    return KnnPraatError(f'{need}. Install it with: pip install "knnpraat[{extra}]"')


def system_problem(error: OSError) -> str:
    return f"{error.filename or 'Input or output failed'}: {error.strerror or error}."


def suggestion(unknown: str, known: Iterable[str]) -> str:
    """A sentence that proposes the nearest known name, with a space before it; or nothing."""
    from difflib import get_close_matches

    by_folded = {name.casefold(): name for name in known}
    nearest = get_close_matches(unknown.casefold(), by_folded, n=1, cutoff=0.5)
    return f' Did you mean "{by_folded[nearest[0]]}"?' if nearest else ""
