"""What the Tab key offers in place of an object."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from knnpraat.errors import KnnPraatError
from knnpraat.objects import PraatObject
from knnpraat.workspace.workspace import Workspace

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

_SPECIAL = r"[^\w.,+:/\-\x80-\U0010ffff]"  # compiling it here would slow every command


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
        return [CompletionItem(_escaped(it)) for it in dict.fromkeys(words) if it.isprintable()]

    return complete


def _files(begun: str) -> list[str]:
    from glob import escape, glob

    found = sorted(glob(f"{escape(begun)}*"))  # noqa: PTH207 - it keeps the path as it was typed
    return [name + "/" * Path(name).is_dir() for name in found]


def _escaped(name: str) -> str:
    """Bash puts it into the line as it is, where it must stay one word and not be obeyed."""
    if not os.environ.get("_KNNPRAAT_COMPLETE", "").startswith("bash"):
        return name  # the other shells quote it themselves
    in_quotes = re.search(r"""^['"][^'"\n]*$""", os.environ.get("COMP_WORDS", ""), re.MULTILINE)
    # Three backslashes, as the completion function takes one round of them off.
    return re.sub(
        _SPECIAL, lambda it: it[0] if in_quotes and it[0] == " " else "\\" * 3 + it[0], name
    )
