"""What may not go over: Praat would do it out of our sight."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from knnpraat.errors import KnnPraatError
from knnpraat.script.session import Session

# These run scripts (a manual's pages hold some), or end the process.
_BEYOND_OBJECTS = re.compile(r"\b[Ss]cript\b|HTML|^Add .*(command|menu)$|^(Quit|Praat test|Debug)$")
_RUNS = "runSystem|runSystem_nocheck|runSubprocess|runScript"
# With these a formula could spell one of the above in pieces, or write over a workspace.
_ACTS = r"do|evaluate|evaluate_nocheck|(?:write|append)File(?:Line)?|deleteFile"
# Any text may turn out to be a formula. A label such as "do (it)" has no string to act on.
_CALL = re.compile(rf'(?<![A-Za-z_])({_RUNS}|(?:{_ACTS})(?=.*["“$]))\W*[(:]', re.DOTALL)
_NO_CHARACTER = re.compile(r"[\0\ud800-\udfff]")


@cache
def require_allowed_title(title: str) -> None:
    if _BEYOND_OBJECTS.search(title) or _NO_CHARACTER.search(title):
        raise KnnPraatError(f'"{title}" is for Praat\'s own program, and knnpraat cannot do it.')


def require_allowed_arguments(arguments: Sequence[Any], session: Session) -> None:
    for argument in arguments:
        if isinstance(argument, list):
            raise KnnPraatError("Praat's other commands take no string vectors. Give one string.")
        if isinstance(argument, np.ndarray) and not argument.size:
            raise KnnPraatError("Praat's other commands take no empty vectors or matrices.")
        if isinstance(argument, str):
            require_characters(argument)
            if not session.allow_system and (found := _CALL.search(argument)):
                raise KnnPraatError(
                    f'With "{found[1]}", this formula could run a system command or replace a '
                    "file. If you trust the script, add --allow-system."
                )


def require_characters(text: str) -> None:
    if found := _NO_CHARACTER.search(text):
        raise KnnPraatError(f"Praat cannot take a text with {found[0]!a} in it. Change that text.")
