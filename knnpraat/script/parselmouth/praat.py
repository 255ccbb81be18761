"""The calls into Parselmouth. Praat's errors become ours, and its warnings become notes."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import parselmouth

from knnpraat.errors import KnnPraatError

Data, Matrix, Sound = parselmouth.Data, parselmouth.Matrix, parselmouth.Sound

_NOT_AVAILABLE = re.compile(r'Command ".*" not available')
_OWN_SCRIPT = re.compile(r"^Script line \d+ not performed.*", re.DOTALL | re.MULTILINE)
_NO_CHARACTER = re.compile(r"[\0\ud800-\udfff]")


class NotAvailable(KnnPraatError):
    """Praat has no such command for these objects."""


def _translated(function: Callable[..., Any]) -> Callable[..., Any]:
    def translated(*arguments: Any, **keywords: Any) -> Any:
        try:
            return function(*arguments, **keywords)
        except (parselmouth.PraatError, parselmouth.PraatFatal) as error:
            message = _one_line(_OWN_SCRIPT.sub("", str(error)))
            kind = NotAvailable if _NOT_AVAILABLE.match(message) else KnnPraatError
            raise kind(message) from error

    return translated


call, run = _translated(parselmouth.praat.call), _translated(parselmouth.praat.run)
read, save = _translated(Data.read), _translated(Data.save_as_binary_file)

call("Text writing preferences", "UTF-8")  # as in every file that knnpraat writes


@contextmanager
def warnings_to(note: Callable[[str], None]) -> Iterator[None]:
    """Python's other warnings are shown as ever."""
    with warnings.catch_warnings(action="always", category=parselmouth.PraatWarning):
        usual = warnings.showwarning

        def show(message: Any, category: type[Warning], *more: Any, **keywords: Any) -> None:
            if issubclass(category, parselmouth.PraatWarning):
                note(_one_line(message))
            else:
                usual(message, category, *more, **keywords)

        warnings.showwarning = show
        yield


def _one_line(message: Any) -> str:
    """Praat quotes a formula up to the fault on a line of its own, and never closes the quote."""
    lines = filter(None, str(message).splitlines())
    return " ".join(f"{line} »." if line.startswith("« ") else line for line in lines)


def require_characters(text: str) -> None:
    if found := _NO_CHARACTER.search(text):
        raise KnnPraatError(f"Praat cannot take a text with {found[0]!a} in it. Change that text.")


def seed(number: int) -> None:
    run(f"random_initializeWithSeedUnsafelyButPredictably ({number})")


@lru_cache(10_000)
def knows_word(word: str) -> bool:
    """Whether a word that a parenthesis follows means anything in a formula.

    Praat looks up all words before it reads the grammar, and the stray parenthesis at the start
    stops it there. So nothing is ever computed.
    """
    try:
        call("Calculator", f") {word} (")
    except KnnPraatError as error:
        return not str(error).startswith(("Unknown ", "No such object"))
    return True
