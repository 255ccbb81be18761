"""The calls into Parselmouth. Praat's errors become ours, and its warnings become notes."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import parselmouth
from parselmouth.praat import call, run

from knnpraat.errors import KnnPraatError

__all__ = ["Data", "Matrix", "NotAvailable", "call", "run", "seed", "text_function", "translated"]

Data, Matrix = parselmouth.Data, parselmouth.Matrix

_NOT_AVAILABLE = re.compile(r'Command ".*" not available')
_OWN_SCRIPT = re.compile(r"^Script line \d+ not performed.*", re.DOTALL | re.MULTILINE)

call("Text writing preferences", "UTF-8")  # as in every file that knnpraat writes


class NotAvailable(KnnPraatError):
    """Praat has no such command for these objects."""


@contextmanager
def translated(note: Callable[[str], None] | None = None) -> Iterator[None]:
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            yield
        except (parselmouth.PraatError, parselmouth.PraatFatal) as error:
            message = _one_line(_OWN_SCRIPT.sub("", str(error)))
            kind = NotAvailable if _NOT_AVAILABLE.match(message) else KnnPraatError
            raise kind(message) from error
    for warning in caught or ():
        if note and issubclass(warning.category, parselmouth.PraatWarning):
            note(_one_line(warning.message))


def _one_line(message: Any) -> str:
    """Praat quotes a formula up to the fault on a line of its own, and never closes the quote."""
    lines = filter(None, str(message).splitlines())
    return " ".join(f"{line} »." if line.startswith("« ") else line for line in lines)


def seed(number: int) -> None:
    run(f"random_initializeWithSeedUnsafelyButPredictably ({number})")


def text_function(function: str, text: str) -> str:
    """One of Praat's functions from a string to a string."""
    script = f"form Text\ntext given\nendform\nresult$ = {function} (given$)"
    with translated():
        return str(run(script, text, return_variables=True)[1]["result$"])
