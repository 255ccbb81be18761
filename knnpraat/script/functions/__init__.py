"""The built-in functions: a table for each family."""

from __future__ import annotations

from knnpraat.errors import KnnPraatError, suggestion
from knnpraat.script.functions import arrays, chance, control, files, numbers, objects, texts
from knnpraat.script.functions.signature import Builtin

_ALL: dict[str, Builtin] = {
    name: function
    for family in (arrays, chance, control, files, numbers, objects, texts)
    for name, function in family.FUNCTIONS.items()
}


def builtin_names() -> list[str]:
    return list(_ALL)


def builtin(name: str) -> Builtin:
    if name not in _ALL:
        raise KnnPraatError(f'Unknown function "{name}".{suggestion(name, _ALL)}')
    return _ALL[name]
