"""The Info window, which is standard output here, and text files."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from knnpraat.commands.praat.columns import leading_number
from knnpraat.commands.praat.text_files import names_in_folder
from knnpraat.errors import KnnPraatError
from knnpraat.script.functions.signature import Builtin
from knnpraat.script.source import read_text
from knnpraat.script.state import State
from knnpraat.script.values import text_of
from knnpraat.script.writing import write_file


def read_file(state: State, name: str) -> str:
    return read_text(state.path(name))


def _to_info(ending: str, clears: bool = False) -> Builtin:
    def write(state: State, *values: Any) -> None:
        state.session.print("".join(map(text_of, values)) + ending, clears)

    return Builtin("state any*", write)


def _to_file(ending: str, append: bool = False) -> Builtin:
    def write(state: State, name: str, *values: Any) -> None:
        write_file(state, name, "".join(map(text_of, values)) + ending, append)

    return Builtin("state string any*", write)


def _delete(state: State, name: str) -> None:
    path = state.path(name)
    state.session.writable(path)
    if not path.is_dir():
        path.unlink(missing_ok=True)
    elif name and not any(path.iterdir()):
        path.rmdir()


def _create_folder(state: State, name: str) -> None:
    state.path(name).mkdir(exist_ok=True)


def _try_to_write(state: State, name: str, append: bool) -> bool:
    try:
        write_file(state, name, "", append)
    except (KnnPraatError, OSError):
        return False
    return True


def _listing(is_wanted: Callable[[Path], bool]) -> Builtin:
    return Builtin("state string", lambda state, it: names_in_folder(state.path(it), is_wanted))


def _change_folder(state: State, name: str) -> None:
    if not state.path(name).is_dir():
        raise KnnPraatError(f"There is no folder {state.path(name)}.")
    state.folder = state.path(name)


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
    "tryToWriteFile": Builtin("state string", partial(_try_to_write, append=False)),
    "tryToAppendFile": Builtin("state string", partial(_try_to_write, append=True)),
    "fileNames$#": _listing(Path.is_file),
    "folderNames$#": _listing(Path.is_dir),
    "setWorkingDirectory": Builtin("state string", _change_folder),
    "deleteFile": Builtin("state string", _delete),
    "createDirectory": Builtin("state string", _create_folder),
    "createFolder": Builtin("state string", _create_folder),
}
