"""Objects on their way to Praat and back. Ours travel as Praat's binary files."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from knnpraat.commands.context import Context
from knnpraat.errors import KnnPraatError
from knnpraat.formats.praat import losses, read_praat, write_binary
from knnpraat.objects import KNN, TYPES, Categories, FeatureWeights, Matrix, PatternList
from knnpraat.objects.base import PraatObject
from knnpraat.script.parselmouth import praat
from knnpraat.script.parselmouth.objects import Foreign
from knnpraat.wording import listed
from knnpraat.workspace.entry import Entry

_KNOWN_THERE = {Foreign, *TYPES.values()} - {KNN, FeatureWeights}


def obstacle(entry: Entry) -> str:
    """Why this object cannot go over; empty if it can."""
    if entry.kind not in _KNOWN_THERE:
        return f"Praat's other commands cannot take {entry}, which only knnpraat knows."
    item = entry.object
    if isinstance(item, Matrix | PatternList) and not item.values.size:
        return f"{entry} is empty, which Praat does not allow."
    if essentials := losses.essentials(item):
        return f"Praat's other commands have no room for {listed(essentials)} of {entry}."
    return ""


def over(entry: Entry) -> Any:
    """The object as Parselmouth holds it, under its present name."""
    if isinstance(entry.object, Foreign):
        data = entry.object.data
    elif reason := obstacle(entry):
        raise KnnPraatError(reason)
    else:
        data = sent(entry.object)
    data.name = entry.name
    return data


def sent(item: PraatObject) -> Any:
    with _passage() as file:
        write_binary(file, [("", item)])
        return praat.Data.read(str(file))


def back(data: Any) -> PraatObject:
    """It becomes ours if we have its type."""
    if data.class_name not in TYPES:
        return Foreign(data)
    with _passage() as file:
        data.save_as_binary_file(str(file))
        return read_praat(file)[0][1]


def updated(entry: Entry, data: Any, context: Context) -> PraatObject:
    """One of ours after its stay there, with what Praat had no room for put back."""
    before, after = entry.object, back(data)
    match before, after:
        case PatternList(), PatternList() if before.values.shape == after.values.shape:
            return replace(before, values=after.values)
        case Categories(), Categories():
            return replace(before, labels=after.labels)
    note_losses(entry, context)
    return after


def note_losses(entry: Entry, context: Context) -> None:
    if dropped := losses.details(entry.object):
        context.note(f"Dropped what Praat has no room for in {entry}: {listed(dropped)}.")


@contextmanager
def _passage() -> Iterator[Path]:
    with TemporaryDirectory(prefix="knnpraat-") as folder:
        yield Path(folder, "object")
