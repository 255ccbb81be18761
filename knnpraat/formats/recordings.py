"""Finding sounds and TextGrids in folders, and pairing them by name."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

from knnpraat.errors import KnnPraatError, system_problem
from knnpraat.names import composed
from knnpraat.wording import listed

_SOUND_SUFFIXES = frozenset({".wav", ".flac", ".aif", ".aiff", ".aifc"})
_GRID_SUFFIX = ".textgrid"


class Pair(NamedTuple):
    """A sound and its TextGrid, if it has one."""

    sound: Path
    grid: Path | None
    place: Path  # where its labelled TextGrid goes, inside a folder for those
    folder: str  # the sound's folder, as the table names it

    @property
    def name(self) -> str:
        return composed(self.sound.stem)


def holds_recordings(path: Path) -> bool:
    """Tell whether the path is a sound or a TextGrid, or a folder that has one somewhere."""
    try:
        return any(recordings_in(path)) if path.is_dir() else is_recording(path)
    except OSError:
        return False  # whoever reads it will say what is wrong


def find_pairs(paths: Sequence[Path]) -> tuple[list[Pair], list[str]]:
    """Return the recordings in these folders and files, and a sentence on each that fits no pair.

    A TextGrid belongs to the sound of its name: the one beside it, or else the one in another
    folder, as forced aligners write their results to a folder of their own.
    """
    try:
        named = {path: _files_of(path) for path in paths}
        files = _distinct([file for own in named.values() for file in own])
    except OSError as error:
        raise KnnPraatError(system_problem(error)) from error
    # A folder of TextGrids alone has no say in what the sounds' folders are called.
    sounds = {file for file in files if not _is_grid(file)}
    homes = [_folder_of(path) for path, own in named.items() if sounds.intersection(own)]
    has_grids = any(map(_is_grid, files))
    found: dict[Path, Path | None] = {}
    problems = []
    for namesakes in _grouped(files, lambda it: (it.absolute().parent, _name(it))):
        if len(namesakes) > len(set(map(_is_grid, namesakes))):
            problems.append(f"{listed(namesakes)} have one name, so it is unclear which is meant.")
            files = [file for file in files if file not in namesakes]
    for depth in (None, 2, 1, 0):
        files = _pair_off(files, depth, found)
    for file in files:
        if _is_grid(file):
            problems.append(f"{file} has no WAV, FLAC or AIFF file of its name.")
        elif has_grids:
            problems.append(f"{file} has no TextGrid, though other sounds have one.")
        else:
            found[file] = None
    root = Path(os.path.commonpath(homes or [Path()]))
    return [_pair(sound, found[sound], root) for sound in sorted(found)], problems


def _is_grid(path: PurePath) -> bool:
    return path.suffix.lower() == _GRID_SUFFIX


def is_recording(path: PurePath) -> bool:
    return _is_grid(path) or path.suffix.lower() in _SOUND_SUFFIXES


def _name(path: Path) -> str:
    return composed(path.stem).casefold()


def _folder_of(path: Path) -> Path:
    return Path(os.path.abspath(path if path.is_dir() else path.parent))  # noqa: PTH100 (no links)


def _files_of(path: Path) -> list[Path]:
    """Return all recordings in a folder, or a file with its counterpart beside it."""
    if path.is_dir():
        return list(recordings_in(path))
    path.stat()  # a mistyped name is no bad recording to be passed over
    endings = _SOUND_SUFFIXES if _is_grid(path) else {".TextGrid", _GRID_SUFFIX}
    spellings = sorted({*endings, *map(str.upper, endings)})
    return [path, *filter(Path.is_file, map(path.with_suffix, spellings))]


def recordings_in(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Yield the recordings at any depth in a folder, but no hidden ones, such as `._a.wav`."""
    if (real := folder.resolve()) in above:  # a link that leads back
        return
    for path in sorted(it for it in folder.iterdir() if not it.name.startswith(".")):
        if path.is_dir():
            yield from recordings_in(path, above | {real})
        elif is_recording(path):
            yield path


def _distinct(files: list[Path]) -> list[Path]:
    """Keep one name of each file. A token that is there twice would vouch for itself."""

    def identity(file: Path) -> Hashable:
        status = file.stat() if file.exists() else None
        return (status.st_dev, status.st_ino) if status and status.st_ino else file.resolve()

    def key(file: Path) -> Hashable:
        # One TextGrid may serve several sounds through links, as for variants of a stimulus.
        return identity(file), _is_grid(file) and (_folder_of(file), _name(file))

    return [names[0] for names in _grouped(files, key)]


def _grouped(files: list[Path], key: Callable[[Path], Hashable]) -> list[list[Path]]:
    groups = defaultdict(list)
    for file in files:
        groups[key(file)].append(file)
    return list(groups.values())


def _pair_off(files: list[Path], depth: int | None, found: dict[Path, Path | None]) -> list[Path]:
    """Pair the files that alone share a name and their last `depth` folders; return the others."""

    def key(file: Path) -> Hashable:
        return _folder_of(file).parts[::-1][:depth], _name(file)

    unpaired = []
    for namesakes in _grouped(files, key):
        if sorted(map(_is_grid, namesakes)) == [False, True]:
            sound, grid = sorted(namesakes, key=_is_grid)
            found[sound] = grid
        else:
            unpaired += namesakes
    return unpaired


def _pair(sound: Path, grid: Path | None, root: Path) -> Pair:
    inside = _folder_of(sound).relative_to(root)
    folder = inside.as_posix() if inside.parts else root.name
    place = inside / (grid or sound.with_suffix(".TextGrid")).name
    return Pair(sound, grid, place, composed(folder))
