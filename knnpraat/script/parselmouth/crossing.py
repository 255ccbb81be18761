"""Objects on their way to Praat and back.

Ours travel as Praat's binary files, which is slow. So each side keeps its copy until the other
changes the object, and what Praat makes is fetched only when a command of ours needs it.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from knnpraat.context import Context
from knnpraat.errors import KnnPraatError
from knnpraat.formats.praat import losses, read_praat, write_binary
from knnpraat.objects import KNN, TYPES, Categories, FeatureWeights, Matrix, PatternList
from knnpraat.objects.base import PraatObject
from knnpraat.script.parselmouth import praat
from knnpraat.script.parselmouth.objects import Foreign, Twin
from knnpraat.script.session import Session
from knnpraat.wording import listed, praat_name
from knnpraat.workspace.entry import Entry

_KNOWN_THERE = {Foreign, *TYPES.values()} - {KNN, FeatureWeights}
_WITH_ADDITIONS = (PatternList, Categories)  # such as groups, which Praat has no room for


class Obstacle(KnnPraatError):
    """The object cannot go to Praat."""


def over(entry: Entry, session: Session) -> Any:
    """Return the object as Parselmouth holds it, sending it over first if need be."""
    if entry.kind is Foreign:
        data = entry.object.data  # type: ignore[attr-defined]
    else:
        twin = session.twins.setdefault(entry, Twin())
        if twin.data is None:
            twin.data = _sent(entry)
            twin.copies += 1
        data, twin.idle = twin.data, 0
    data.name = entry.name
    return data


def _sent(entry: Entry) -> Any:
    if entry.kind not in _KNOWN_THERE:
        raise Obstacle(f"Praat's other commands cannot take {entry}, which only knnpraat knows.")
    item = entry.object
    if isinstance(item, Matrix | PatternList) and not item.values.size:
        raise Obstacle(f"{entry} is empty, which Praat does not allow.")
    if essentials := losses.essentials(item):
        raise Obstacle(f"Praat's other commands have no room for {listed(essentials)} of {entry}.")
    with _passage() as file:
        write_binary(file, [("", item)])
        return praat.read(str(file))


def adopted(data: Any, session: Session) -> Entry:
    """List an object that Praat made. It counts as ours if we have its type."""
    entry = session.workspace.add(Foreign(data), praat_name(data.name or ""))
    if kind := TYPES.get(data.class_name):
        twin = session.twins[entry] = Twin(data)
        entry.kind, entry.load = kind, partial(_fetched, twin)
    return entry


def _fetched(twin: Twin) -> PraatObject:
    twin.copies += 1
    with _passage() as file:
        praat.save(twin.data, str(file))
        return read_praat(file)[0][1]


def take_change(entry: Entry, session: Session) -> bool:
    """Take over what Praat's command did to an object. Return False if it surely did nothing."""
    if entry.kind is Foreign:
        return True
    twin = session.twins[entry]
    if entry.kind not in _WITH_ADDITIONS:
        with suppress(AttributeError):
            del entry.object
        entry.load, entry.unsaved = partial(_fetched, twin), True
        return True
    item = _with_additions(entry, _fetched(twin), session.context)
    if changed := item != entry.object:
        session.workspace.replace(entry, item)
    return changed


def _with_additions(entry: Entry, after: PraatObject, context: Context) -> PraatObject:
    before = entry.object
    match before, after:
        case PatternList(), PatternList() if before.values.shape == after.values.shape:
            return replace(before, values=after.values)
        case Categories(), Categories():
            return replace(before, labels=after.labels)
    note_losses(entry, context)
    return after


def note_losses(entry: Entry, context: Context) -> None:
    if entry.kind in _WITH_ADDITIONS and (dropped := losses.details(entry.object)):
        context.note(f"Dropped what Praat has no room for in {entry}: {listed(dropped)}.")


@contextmanager
def _passage() -> Iterator[Path]:
    with TemporaryDirectory(prefix="knnpraat-") as folder:
        yield Path(folder, "object")
