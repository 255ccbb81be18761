"""Praat's own commands for saving objects. As in Praat, they replace a file that exists."""

from __future__ import annotations

from pathlib import Path

from knnpraat.commands.declaration import command
from knnpraat.commands.files import PraatFormat, save_for_praat, to_be_saved
from knnpraat.context import DEFAULT_CONTEXT, Context
from knnpraat.objects import PraatObject


def _declare_saving(form: PraatFormat, *titles: str) -> None:
    @command(*titles)
    def save_as(*objects: PraatObject, file: Path, context: Context = DEFAULT_CONTEXT) -> None:
        """Save the selection in one of Praat's forms: long text, short text or binary."""
        save_for_praat(to_be_saved(objects, file, context), file, form, context)


_declare_saving(PraatFormat.TEXT, "Save as text file", "Write to text file")
_declare_saving(PraatFormat.SHORT, "Save as short text file", "Write to short text file")
_declare_saving(PraatFormat.BINARY, "Save as binary file", "Write to binary file")


@command("Text writing preferences", "Text writing settings")
def text_writing_preferences(*, encoding: str, context: Context = DEFAULT_CONTEXT) -> None:
    """Accepted so that scripts run. Text is always written as UTF-8, which Praat reads."""
    if encoding.casefold() != "utf-8":
        context.detail(f'Text is always written as UTF-8; "{encoding}" changes nothing.')


@command("Text reading preferences", "Text reading settings")
def text_reading_preferences(*, encoding: str, context: Context = DEFAULT_CONTEXT) -> None:
    """Accepted so that scripts run. Each file is read as UTF-8, UTF-16 or Latin-1, as it needs."""
    if "macroman" in encoding.casefold():
        context.note("MacRoman text is read as Latin-1. Save files with accents as UTF-8 first.")
