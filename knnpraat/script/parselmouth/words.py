"""Old-style arguments, whose types only Praat knows.

Praat checks a command's arguments one by one before it counts them, and names the type that it
missed. So a call with far too many, all of the wrong type, never runs, and tells the next type.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum
from typing import Any

import numpy as np

from knnpraat.errors import KnnPraatError
from knnpraat.script.arguments import rounded, split_words, truth, word_value
from knnpraat.script.parselmouth import praat
from knnpraat.script.state import State
from knnpraat.wording import counted


class _Field(Enum):
    """Each with the way in which Praat asks for it."""

    FILE = r"Command requires exactly 1 argument"
    CHOICE = r"(Option|List) argument .* should be a string"
    TRUTH = r"Boolean argument"
    TEXT = r".* should be a string"
    VECTOR = r".* should be a numeric vector"
    NUMBER = r".* should be a number"
    WHOLE = r".* should be a .*whole number"


_SURPLUS = [np.zeros((1, 1))] * 100
_COUNT = re.compile(r"Command requires only (\d+)")
_ACCEPTED = {_Field.TEXT: "1", _Field.VECTOR: np.ones(1), _Field.TRUTH: 1, _Field.NUMBER: 1}
_CHANNEL = re.compile(r"[A-Z][a-z]+")  # "Left" or "Mono", where a number may stand too
_LEARNT: dict[tuple[str, ...], list[_Field]] = {}


def values_of(text: str, title: str, objects: Sequence[Any], state: State) -> list[Any]:
    """What stands after the dots, as values."""
    key = (title, *[it.class_name for it in objects])
    if key not in _LEARNT:
        _LEARNT[key] = _fields(text, title, objects)
    fields = _LEARNT[key]
    words = split_words(text, len(fields))
    if words[-1:] == [""] and fields[-1] is not _Field.TEXT:
        words.pop()
    if len(words) != len(fields):
        takes = counted(len(fields), "argument")
        raise KnnPraatError(f'"{title}" takes {takes}, but got {len(words)}.')
    return [_value(field, word, state) for field, word in zip(fields, words, strict=True)]


def takes_arguments(title: str, objects: Sequence[Any]) -> bool:
    try:
        return bool(_complaint(title, objects, []))
    except praat.NotAvailable:
        return False


def _value(field: _Field, word: str, state: State) -> Any:
    if field is _Field.TEXT:
        return word
    word = word.rstrip()
    if field is _Field.TRUTH:
        return float(truth(word.strip('"'), "A setting that is on or off"))
    if field is _Field.CHOICE:
        return word.strip('"')
    if field is _Field.FILE or _CHANNEL.fullmatch(word):
        return word
    value = word_value(word, state)
    return rounded(value) if field is _Field.WHOLE and isinstance(value, float) else value


def _fields(text: str, title: str, objects: Sequence[Any]) -> list[_Field]:
    fields: list[_Field] = []
    accepted: list[Any] = []
    while True:
        complaint = _complaint(title, objects, accepted)
        if count := _COUNT.match(complaint):  # any that it did not ask for are matrices
            return fields + [_Field.VECTOR] * (int(count[1]) - len(fields))
        field = next((it for it in _Field if re.match(it.value, complaint)), None)
        if field is None:
            raise KnnPraatError(complaint)
        fields.append(_number_field(title, objects, accepted) if field is _Field.NUMBER else field)
        if field is _Field.FILE:
            return fields
        is_choice = field is _Field.CHOICE
        accepted.append(_choice(text, title, objects, accepted) if is_choice else _ACCEPTED[field])


def _number_field(title: str, objects: Sequence[Any], accepted: list[Any]) -> _Field:
    complaint = _complaint(title, objects, [*accepted, 1.5])
    return _Field.WHOLE if re.match(_Field.WHOLE.value, complaint) else _Field.NUMBER


def _choice(text: str, title: str, objects: Sequence[Any], accepted: list[Any]) -> str:
    """The script's own: its next word, or the rest of the line if this argument is the last."""
    place = len(accepted)
    word, rest = ([*split_words(text, place + more), *[""] * (place + 1)][place] for more in (2, 1))
    rest = rest.rstrip().strip('"')
    return rest if _COUNT.match(_complaint(title, objects, [*accepted, rest])) else word


def _complaint(title: str, objects: Sequence[Any], arguments: list[Any]) -> str:
    try:
        with praat.translated():
            praat.call(objects, title, *arguments, *_SURPLUS)
    except praat.NotAvailable:
        raise
    except KnnPraatError as error:
        return str(error)
    raise KnnPraatError(f'Write "{title}" with a colon, and commas between its arguments.')
