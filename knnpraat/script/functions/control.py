"""The script itself, other scripts, and the system around them."""

from __future__ import annotations

import math
import os
import time
from typing import Any, NoReturn

from knnpraat.errors import KnnPraatError
from knnpraat.script.functions.signature import Builtin
from knnpraat.script.state import Exit, State
from knnpraat.script.values import Kind, Value, require, text_of


def _exit(*values: Any) -> NoReturn:
    message = "".join(map(text_of, values)).strip()
    raise KnnPraatError(message) if message else Exit


def _run_script(state: State, name: str, *arguments: Any) -> None:
    state.session.run_file(state.session, state.path(name), arguments)


def _stopwatch(state: State) -> float:
    started, state.session.stopwatch = state.session.stopwatch, time.perf_counter()
    return state.session.stopwatch - started


def _evaluate(kind: Kind, fallback: Value | None = None) -> Builtin:
    """The text is run here, never by Praat, so it can do only what a line of the script can."""

    def evaluate(state: State, text: str) -> Any:
        try:
            return require(kind, state.session.compile(text)(state), "The result")
        except (KnnPraatError, OSError):
            if fallback is None:
                raise
            return fallback

    return Builtin("state string", evaluate)


def _system(checked: bool = True, shell: bool = True) -> Builtin:
    def run(state: State, *values: Any) -> None:
        import subprocess

        if not state.session.allow_system:
            raise KnnPraatError(
                "This script wants to run a system command. "
                f"If you trust it, add {state.session.option('allow_system', True)}."
            )
        words = [text_of(it).replace("\0", "") for it in values]
        line = "".join(words) if shell else words
        done = subprocess.run(line, shell=shell, cwd=state.folder, stdout=subprocess.PIPE)
        state.session.output(done.stdout.decode("utf-8", "replace"))
        if checked and done.returncode:
            raise KnnPraatError(f"The system command ended with status {done.returncode}.")

    return Builtin("state any any*", run)


FUNCTIONS = {
    "exitScript": Builtin("any*", _exit),
    "runScript": Builtin("state string any*", _run_script),
    "pauseScript": Builtin("any*", lambda *message: None),  # nobody is there to click Continue
    "sleep": Builtin("number", lambda seconds: None),  # nor to watch
    "variableExists": Builtin("state string", lambda state, name: state.has(name)),
    "stopwatch": Builtin("state", _stopwatch),
    "environment$": Builtin("string", lambda name: os.environ.get(name, "")),
    "evaluate": _evaluate(Kind.NUMBER),
    "evaluate$": _evaluate(Kind.STRING),
    "evaluate_nocheck": _evaluate(Kind.NUMBER, math.nan),
    "evaluate_nocheck$": _evaluate(Kind.STRING, ""),
    "runSubprocess": _system(shell=False),
    "runSystem": _system(),
    "runSystem_nocheck": _system(checked=False),
}
