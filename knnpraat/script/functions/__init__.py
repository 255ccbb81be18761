"""The built-in functions: a table for each family."""

from __future__ import annotations

import re

from knnpraat.errors import KnnPraatError, suggestion
from knnpraat.script.functions import (
    arrays,
    borrowed,
    control,
    dates,
    files,
    numbers,
    objects,
    random,
    texts,
)
from knnpraat.script.functions.signature import Builtin

_ALL: dict[str, Builtin] = {
    name: function
    for family in (arrays, borrowed, control, dates, files, numbers, objects, random, texts)
    for name, function in family.FUNCTIONS.items()
}
_OF_WINDOWS = re.compile(
    r"(begin|end)Pause|choose(ReadFile|WriteFile|Directory|Folder)\$|demo[A-Z].*"
)


def builtin_names() -> list[str]:
    return list(_ALL)


def builtin(name: str) -> Builtin:
    if _OF_WINDOWS.fullmatch(name):
        raise KnnPraatError(
            f'"{name}" needs a window, and knnpraat has none. Ask for the values in a form, '
            "which the command line fills."
        )
    if name not in _ALL:
        raise KnnPraatError(f'Unknown function "{name}".{suggestion(name, _ALL)}')
    return _ALL[name]
