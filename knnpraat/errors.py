"""The one error that users see, and help with wording it."""

from __future__ import annotations

from collections.abc import Iterable


class KnnPraatError(Exception):
    """A refusal or failure, told as a sentence or two: the cause, the values and the remedy."""


def missing_extra(need: str, extra: str) -> KnnPraatError:
    """The error for a feature whose optional dependency is not installed.

    It names the extra's own packages, as whatever PyPI may hold under our name is not ours.
    """
    from importlib.metadata import distributions

    declared = [it for ours in distributions(name="knnpraat") for it in ours.requires or []]
    marked = (it.partition(";") for it in dict.fromkeys(declared))
    packages = " ".join(f'"{name}"' for name, _, marker in marked if f"'{extra}'" in marker)
    remedy = (
        f"pip install {packages} (under pipx: pipx inject knnpraat {packages})"
        if packages
        else f'pip install ".[{extra}]" (in a clone of knnpraat)'
    )
    return KnnPraatError(f"{need}. Install it with: {remedy}")


def system_problem(error: OSError) -> str:
    return f"{error.filename or 'Input or output failed'}: {error.strerror or error}."


def suggestion(unknown: str, known: Iterable[str]) -> str:
    """A sentence that proposes the nearest known name, with a space before it; or nothing."""
    from difflib import get_close_matches

    by_folded = {name.casefold(): name for name in known}
    nearest = get_close_matches(unknown.casefold(), by_folded, n=1, cutoff=0.5)
    return f' Did you mean "{by_folded[nearest[0]]}"?' if nearest else ""
