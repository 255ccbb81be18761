"""Praat's own commands for saving objects. As in Praat, they replace a file that exists."""

from __future__ import annotations

from pathlib import Path

from knnpraat.commands.declaration import command
from knnpraat.commands.files import PraatFormat, save_for_praat, to_be_saved
from knnpraat.context import DEFAULT_CONTEXT, Context
from knnpraat.objects import PraatObject


@command("Save as text file", "Write to text file")
def save_as_text_file(
    *objects: PraatObject, file: Path, context: Context = DEFAULT_CONTEXT
) -> None:
    """Save the selection in Praat's long text form."""
    save_for_praat(to_be_saved(objects, file, context), file, PraatFormat.TEXT, context)


@command("Save as short text file", "Write to short text file")
def save_as_short_text_file(
    *objects: PraatObject, file: Path, context: Context = DEFAULT_CONTEXT
) -> None:
    """Save the selection in Praat's short text form."""
    save_for_praat(to_be_saved(objects, file, context), file, PraatFormat.SHORT, context)


@command("Save as binary file", "Write to binary file")
def save_as_binary_file(
    *objects: PraatObject, file: Path, context: Context = DEFAULT_CONTEXT
) -> None:
    """Save the selection in Praat's binary form."""
    save_for_praat(to_be_saved(objects, file, context), file, PraatFormat.BINARY, context)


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
