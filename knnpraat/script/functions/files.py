"""The Info window, which is standard output here, and text files."""

from __future__ import annotations

import os
from typing import Any

from knnpraat.commands.praat.columns import leading_number
from knnpraat.script.functions.signature import Builtin
from knnpraat.script.source import read_text
from knnpraat.script.state import State
from knnpraat.script.values import text_of
from knnpraat.script.writing import write_file


def read_file(state: State, name: str) -> str:
    return read_text(state.path(name))


def _to_info(ending: str, clears: bool = False) -> Builtin:
    def write(state: State, *values: Any) -> bool:
        state.session.print("".join(map(text_of, values)) + ending, clears)
        return True

    return Builtin("state any*", write)


def _to_file(ending: str, append: bool = False) -> Builtin:
    def write(state: State, name: str, *values: Any) -> bool:
        return write_file(state, name, "".join(map(text_of, values)) + ending, append)

    return Builtin("state string any*", write)


def _delete(state: State, name: str) -> bool:
    path = state.path(name)
    state.session.writable(path)
    if not path.is_dir():
        path.unlink(missing_ok=True)
    elif name and not any(path.iterdir()):
        path.rmdir()
    return True


def _create_folder(state: State, name: str) -> bool:
    state.path(name).mkdir(exist_ok=True)
    return True


FUNCTIONS = {
    "writeInfo": _to_info("", clears=True),
    "appendInfo": _to_info(""),
    "writeInfoLine": _to_info("\n", clears=True),
    "appendInfoLine": _to_info("\n"),
    "info$": Builtin("state", lambda state: state.session.info.getvalue()),
    "writeFile": _to_file(""),
    "appendFile": _to_file("", append=True),
    "writeFileLine": _to_file("\n"),
    "appendFileLine": _to_file("\n", append=True),
    "readFile$": Builtin("state string", read_file),
    "readFile": Builtin("state string", lambda *it: leading_number(read_file(*it))),
    "readLinesFromFile$#": Builtin("state string", lambda *it: read_file(*it).splitlines()),
    "fileReadable": Builtin("state string", lambda state, it: os.access(state.path(it), os.R_OK)),
    "deleteFile": Builtin("state string", _delete),
    "createDirectory": Builtin("state string", _create_folder),
    "createFolder": Builtin("state string", _create_folder),
}
