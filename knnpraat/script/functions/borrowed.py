"""Functions whose answers hang on Praat's own algorithms, and which Parselmouth computes."""

from __future__ import annotations

from functools import partial
from string import ascii_letters

from knnpraat.errors import missing_extra
from knnpraat.script import parselmouth
from knnpraat.script.functions.signature import Builtin
from knnpraat.script.values import Value

_TAKES = {
    "hash": "string",
    "hex$": "string number?",
    "unhex$": "string number?",
    "soundPressureToPhon": "number number",
    "peaks##": "vector number number number",
    "solve#": "matrix vector",
    "solve##": "matrix matrix",
    "solveNonnegative#": "matrix vector any*",
    "solveSparse#": "matrix vector any*",
    "solveWeaklyConstrained#": "matrix vector any*",
}


def by_praat(name: str, *arguments: Value) -> Value:
    if not parselmouth.is_installed():
        raise missing_extra(f'"{name}" needs Parselmouth', "praat")
    from knnpraat.script.parselmouth.lines import Script

    script = Script([], [])
    call = f"{name}({','.join(map(script.spelled, arguments))})"
    return script.value(call, ending=name.lstrip(ascii_letters))


FUNCTIONS = {name: Builtin(takes, partial(by_praat, name)) for name, takes in _TAKES.items()}
