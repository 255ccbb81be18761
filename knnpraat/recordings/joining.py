"""Joining a table of the user's to the tokens: one with a row per file, speaker or folder."""

from __future__ import annotations

from pathlib import PurePosixPath

from knnpraat.errors import KnnPraatError
from knnpraat.formats.recordings import is_recording
from knnpraat.formats.tables.sheet import Sheet
from knnpraat.names import folded
from knnpraat.options import option
from knnpraat.recordings.table import Texts, TokenTable
from knnpraat.wording import listed


def joins_by_speaker(rows: Sheet) -> bool:
    """Tell whether the speakers must be known before this table can be joined."""
    return _main_key(rows) == "speaker"


def joined(table: TokenTable, rows: Sheet) -> TokenTable:
    """Give each token the cells of its row."""
    columns = {name: rows.texts(at) for at, name in enumerate(rows.names)}
    keys, main = {folded(name): cells for name, cells in columns.items()}, _main_key(rows)
    if main == "file":
        keys = _in_folders(keys["file"], table.texts["folder"]) | keys
        keys["file"] = list(map(_file_name, keys["file"]))
    # Files of one name are told apart by their folders, and speakers in one file by their names.
    for key in ([main], [main, "folder"], [main, "speaker"]):
        rows_keys = list(zip(*(keys.get(name, keys[main]) for name in key), strict=True))
        if len(row_of := {it: row for row, it in enumerate(rows_keys)}) == len(rows_keys):
            break
    else:
        twice = next(it[0] for row, it in enumerate(rows_keys) if row_of[it] != row)
        raise KnnPraatError(f'{rows.source} has several rows for the {main} "{twice}". Keep one.')
    wanted = list(zip(*(table.texts[name] for name in key), strict=True))
    if absent := sorted({" in ".join(it) for it in wanted if it not in row_of}):
        raise KnnPraatError(f"{rows.source} has no row for the {main} {listed(absent, 'or')}.")
    gaps = () if table.hints.literal_labels else rows.gap_words
    return table.with_texts(
        {
            name: ["" if cells[row_of[it]] in gaps else cells[row_of[it]] for it in wanted]
            for name, cells in columns.items()
            if folded(name) not in key
        }
    )


def _main_key(rows: Sheet) -> str:
    for key in ("file", "folder", "speaker"):
        if key in map(folded, rows.names):
            return key
    raise KnnPraatError(
        f'{rows.source} needs a column "file", "folder" or "speaker", by which {option("rows")} '
        f"joins it to the recordings. It has {listed(rows.names)}."
    )


def _path(cell: str) -> PurePosixPath:
    return PurePosixPath(cell.replace("\\", "/"))


def _file_name(cell: str) -> str:
    """Return `a` for `corpus/s1/a.wav`."""
    path = _path(cell)
    return path.stem if is_recording(path) else path.name


def _in_folders(cells: list[str], folders: list[str]) -> Texts:
    """Return the column `folder` that names such as `corpus/s1/a.wav` imply."""
    known = set(folders)

    def folder_of(cell: str) -> str:
        parts = _path(cell).parent.parts
        return next((it for at in range(len(parts)) if (it := "/".join(parts[at:])) in known), "")

    return {"folder": list(map(folder_of, cells))}
