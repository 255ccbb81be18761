"""Naming a setting in a message, as the user of each front end would write it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum, auto


class FrontEnd(Enum):
    PYTHON = auto()
    SHELL = auto()
    SCRIPT = auto()


_FRONT_END = ContextVar("front_end", default=FrontEnd.PYTHON)


def front_end() -> FrontEnd:
    return _FRONT_END.get()


@contextmanager
def spelled_for(caller: FrontEnd) -> Iterator[None]:
    token = _FRONT_END.set(caller)
    try:
        yield
    finally:
        _FRONT_END.reset(token)


def option(name: str, value: str | float | None = None) -> str:
    """`--scale zscore` in the shell, `scale="zscore"` in Python, and in words in a script.

    A switch has the value True or False.
    """
    match front_end():
        case FrontEnd.SHELL:
            return _in_shell(name.replace("_", "-"), value)
        case FrontEnd.SCRIPT:
            value = ("yes" if value else "no") if isinstance(value, bool) else value
            setting = f'the setting "{name.replace("_", " ")}"'
            return setting if value is None else f'"{value}" for {setting}'
    written = f'"{value}"' if isinstance(value, str) else "..." if value is None else value
    return f"{name}={written}"


def _in_shell(word: str, value: str | float | None) -> str:
    flag = f"--no-{word}" if value is False else f"-{word}" if len(word) == 1 else f"--{word}"
    if value is None or isinstance(value, bool):
        return flag
    return f'{flag} "{value}"' if set(str(value)) & set(" !<>*?;|&") else f"{flag} {value}"
