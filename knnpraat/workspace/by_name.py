"""A workspace file from Python, as a dictionary of objects."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from knnpraat.commands.files import BUNDLE_SUFFIX, read, save
from knnpraat.commands.signature import declaration_of
from knnpraat.errors import KnnPraatError
from knnpraat.objects import PraatObject
from knnpraat.wording import counted, listed, printable
from knnpraat.workspace.naming import meanings
from knnpraat.workspace.workspace import Workspace


class NamedObjects:
    """The objects of a workspace, named as in the shell. Each use sees the file as it is now."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().absolute()
        Workspace(self.path)  # a file that is no workspace is refused at once

    def __getitem__(self, name: str | int) -> Any:
        first, *others = found = meanings(Workspace(self.path), str(name))
        if others:
            spelled = (f'"{entry.type_name}:{entry.name}"' for entry in found)
            raise KnnPraatError(f'"{name}" can mean {listed(spelled, "or")}. Give one of those.')
        return first.object

    def __setitem__(self, name: str, objects: PraatObject | Sequence[PraatObject]) -> None:
        """Add one or several objects under a name, as one change that `undo` can take back.

        No script could make them again, so they are saved beside the workspace and read from
        there. That is a step which the history can replay.
        """
        items = objects if isinstance(objects, list | tuple) else [objects]
        if not items or not all(isinstance(it, PraatObject) for it in items):
            raise KnnPraatError(
                "A workspace holds knnpraat's objects. Make them first, as with PatternList(...)."
            )
        if not isinstance(name, str) or not name:
            raise KnnPraatError(f"An object's name is a text, not {name!r}.")
        workspace = Workspace(self.path)
        folder = self.path.with_name(f"{self.path.name}-from-python")
        file = folder / f"{uuid4().hex}{BUNDLE_SUFFIX}"
        folder.mkdir(exist_ok=True)
        try:
            save(*items, file=file)
            workspace.apply(declaration_of(read), [], {"file": file}, name=name)
            workspace.commit()
        except Exception:
            file.unlink(missing_ok=True)
            with suppress(OSError):
                folder.rmdir()
            raise

    def __delitem__(self, name: str | int) -> None:
        workspace = Workspace(self.path)
        workspace.remove(meanings(workspace, str(name)))
        workspace.commit()

    def __iter__(self) -> Iterator[str]:
        """Each name once, as `Type:name`."""
        entries = Workspace(self.path).entries.values()
        return iter(dict.fromkeys(f"{entry.type_name}:{entry.name}" for entry in entries))

    def __len__(self) -> int:
        return len(list(iter(self)))

    def __contains__(self, name: object) -> bool:
        entries = Workspace(self.path).entries.values()
        return any(name in (it.id, it.name, f"{it.type_name}:{it.name}") for it in entries)

    def __repr__(self) -> str:
        names = list(self)
        content = counted(len(names), "name") + (f" ({listed(names)})" if names else "")
        return printable(f"<Workspace {self.path}: {content}>")


def open_workspace(file: str | os.PathLike[str] | None = None) -> NamedObjects:
    """The objects in a workspace file, to get and put by name. The default is as in the shell."""
    return NamedObjects(Path(file or os.environ.get("KNNPRAAT_WORKSPACE") or "workspace.knnpraat"))
