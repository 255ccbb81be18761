"""From the arguments in a script, in either style, to a command's settings."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from knnpraat.commands.declaration import Command
from knnpraat.commands.praat.columns import leading_number
from knnpraat.commands.settings import Formula, Setting
from knnpraat.errors import KnnPraatError
from knnpraat.script.evaluation import expression
from knnpraat.script.formula import ScriptFormula
from knnpraat.script.state import State
from knnpraat.script.values import Kind, require
from knnpraat.wording import counted, listed

_WORD = re.compile(r'\s*(?:"((?:[^"]|"")*+)"|(\S+))')
_PLAIN_NUMBER = re.compile(r"-?[0-9]+\.?[0-9]*")
_TRUTHS = {"yes": True, "on": True, "1": True, "no": False, "off": False, "0": False}


def split_words(text: str, count: int) -> list[str]:
    """Old-style arguments: words, quoted if they hold spaces, and then the rest as it stands."""
    words: list[str] = []
    position = 0
    while len(words) < count - 1 and (found := _WORD.match(text, position)):
        words.append(found[2] or found[1].replace('""', '"'))
        position = found.end()
    rest = text[position:].lstrip()
    return [*words, rest] if rest or len(words) == count - 1 else words


def word_value(word: str, state: State) -> Any:
    """An old-style numeric argument is a formula, or a number with a remark: `0 (= all)`."""
    if _PLAIN_NUMBER.fullmatch(word):
        return float(word)
    return leading_number(word) if "(=" in word else expression(word)(state)


def truth(value: Any, what: str) -> bool:
    if not isinstance(value, str):
        return bool(require(Kind.NUMBER, value, what))
    if (word := value.strip().lower()) not in _TRUTHS:
        raise KnnPraatError(f'{what} must be "yes" or "no", not "{value}".')
    return _TRUTHS[word]


@cache
def _signature(command: Command) -> tuple[list[Setting], int]:
    """Its settings, and how many of them a script must give."""
    settings = list(command.settings.values())
    return settings, sum(not setting.about.ours for setting in settings)


def settings_given(command: Command, arguments: list[Any] | str, state: State) -> dict[str, Any]:
    """The arguments are values, or for an old-style call the text after the dots."""
    settings, needed = _signature(command)
    convert = _converted_word if isinstance(arguments, str) else _converted
    if isinstance(arguments, str):
        arguments = split_words(arguments, needed) if needed else arguments.split()
    if not needed <= len(arguments) <= len(settings):
        raise _miscount(command, len(arguments))
    return {
        setting.name: convert(setting, value, state)
        for setting, value in zip(settings, arguments, strict=False)
    }


def _miscount(command: Command, got: int) -> KnnPraatError:
    settings, needed = _signature(command)
    labels = [setting.label for setting in settings]
    takes = counted(needed, "argument") + (f" ({listed(labels[:needed])})" if needed else "")
    more = f" It can also take {listed(labels[needed:])}." if labels[needed:] else ""
    return KnnPraatError(f'"{command.title}" takes {takes}, but got {got}.{more}')


def _from_word(setting: Setting, word: str, state: State) -> Any:
    if setting.kind in (int, float) and not setting.many and word:
        return word_value(word, state)
    if setting.kind in (str, Formula):
        return word
    return word.rstrip() if setting.kind is Path else word.rstrip().strip('"')


def _converted_word(setting: Setting, value: Any, state: State) -> Any:
    return _converted(setting, _from_word(setting, value, state), state)


def _converted(setting: Setting, value: Any, state: State) -> Any:
    if setting.optional and isinstance(value, str) and not value:
        return None
    if not setting.many:
        return _converted_one(setting, value, state)
    if isinstance(value, str):
        by_commas = "," in value and (setting.about.ours or setting.kind is Path)
        words = map(str.strip, value.split(",")) if by_commas else value.split()
        value = [_from_word(setting._replace(many=False), word, state) for word in words]
    elif isinstance(value, np.ndarray):
        value = value.ravel().tolist()
    items = value if isinstance(value, list) else [value]
    return [_converted_one(setting, item, state) for item in items]


def _converted_one(setting: Setting, value: Any, state: State) -> Any:
    kind = setting.kind
    if type(value) is (float if kind is int else kind):
        return value
    what = f'The setting "{setting.label}"'
    if kind in (int, float):
        return require(Kind.NUMBER, value, what)
    if kind is bool:
        return truth(value, what)
    if isinstance(value, float) and value in range(1, len(setting.choices) + 1):
        return setting.choices[int(value) - 1]
    text = require(Kind.STRING, value, what)
    if kind is Formula:
        return ScriptFormula(text, state)
    return state.path(text) if kind is Path else text
