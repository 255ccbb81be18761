"""What the Tab key offers in place of an object."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from knnpraat.errors import KnnPraatError
from knnpraat.objects import PraatObject
from knnpraat.workspace.workspace import Workspace

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem


def object_names(
    *kinds: type[PraatObject], or_files: bool = False
) -> Callable[[click.Context, click.Parameter, str], list[CompletionItem]]:
    """The completer for objects of these types; with `or_files`, for files too."""

    def complete(ctx: click.Context, _: click.Parameter, begun: str) -> list[CompletionItem]:
        from click.shell_completion import CompletionItem

        try:
            workspace = Workspace(ctx.find_root().params["workspace"].expanduser())
        except KnnPraatError:
            workspace = Workspace()
        names = dict.fromkeys(
            f"{entry.type_name}:{entry.name}" if ":" in begun else entry.name
            for entry in workspace.entries.values()
            if issubclass(entry.kind, kinds or PraatObject)
        )
        words = [name for name in names if name.startswith(begun)]
        if or_files and not words:
            return [CompletionItem(begun, type="file")]
        # The shell's own completion of files cannot be mixed with other words.
        words += _files(begun) if or_files else []
        return [CompletionItem(it) for it in dict.fromkeys(words) if it.isprintable()]

    return complete


def _files(begun: str) -> list[str]:
    from glob import escape, glob

    found = sorted(glob(f"{escape(begun)}*"))  # noqa: PTH207 - it keeps the path as it was typed
    return [name + "/" * Path(name).is_dir() for name in found]
