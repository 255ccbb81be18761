"""Importing tables and bitmaps as patterns and categories."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np

from knnpraat.commands.context import DEFAULT_CONTEXT, Context
from knnpraat.commands.declaration import Group, command
from knnpraat.commands.results import Named, Report
from knnpraat.commands.settings import About
from knnpraat.commands.shared.columns import usable_rows
from knnpraat.errors import KnnPraatError
from knnpraat.objects import NO_LABEL, Categories, PatternList
from knnpraat.wording import counted, listed

_DELIMITERS = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " "}
_DECIMAL_MARKS = {".": ".", ",": ",", "point": ".", "comma": ","}


def _option(help: str, minimum: int | None = None) -> About:
    return About(help, minimum, extension=True)


@dataclass
class Taken(Report):
    rows: int
    features: int
    classes: int | None
    incomplete: int


@command(
    "Import",
    group=Group.FILES,
    subcommand="import",
    example="data/vowels-train.csv --label Vowel --features F0..F3 --group Speaker",
    makes="untitled",
)
def import_table(
    *,
    files: Annotated[Sequence[Path], About("The files; - is standard input.", argument=True)],
    label: Annotated[str | None, _option("The column of classes: COLUMN or COLUMN:REGEX.")] = None,
    features: Annotated[
        Sequence[str], _option("Columns, as in F0,F1..F3 or 2..6. Default: the numeric ones.")
    ] = (),
    group: Annotated[str | None, _option("The column of speakers: COLUMN or COLUMN:REGEX.")] = None,
    nominal: Annotated[Sequence[str], _option("Columns of words that are features too.")] = (),
    missing: Annotated[
        Sequence[str], _option("A further spelling of a missing value; repeat it for more.")
    ] = (),
    where: Annotated[
        Sequence[str], _option("Keep rows by COLUMN=VALUE[,VALUE], COLUMN!=VALUE or COLUMN:REGEX.")
    ] = (),
    sheet: Annotated[str | None, _option("The name or number of a workbook's sheet.")] = None,
    delimiter: Annotated[
        str | None, _option("What parts cells: a character, tab or space.")
    ] = None,
    decimal: Annotated[str | None, _option("The decimal mark: point or comma.")] = None,
    skip: Annotated[int | None, _option("The number of lines above the table.", 0)] = None,
    header: Annotated[bool | None, _option("Whether the first row names the columns.")] = None,
    context: Context = DEFAULT_CONTEXT,
) -> list[Named]:
    """Import a table, or a folder or zip of text bitmaps, as a PatternList and a Categories.

    A table is delimited text or an .xlsx workbook; it gives a Categories if --label names a
    column. Its layout is found from its content. Several files are joined, one below the other.
    """
    from knnpraat.formats.bitmaps import holds_bitmaps, read_bitmaps
    from knnpraat.formats.tables.importer import Imported, Request, import_tables
    from knnpraat.formats.tables.sheet import Hints

    _require_each_once(files)
    request = Request(label, group, features, nominal, missing, where)
    hints = Hints(sheet, _delimiter(delimiter), _decimal_mark(decimal), skip, header)
    if not any(map(holds_bitmaps, files)):
        imported = import_tables(files, request, hints, context.note)
    elif all(map(holds_bitmaps, files)) and (request, hints) == (Request(), Hints()):
        imported = Imported(*read_bitmaps(files))
    else:
        raise KnnPraatError(
            f"{next(filter(holds_bitmaps, files))} is a folder or zip of bitmaps, which have no "
            "columns and are labelled by their names. Leave out tables, and the options for them."
        )
    context.report(_taken(*imported))
    name = "table" if str(files[0]) == "-" else files[0].absolute().stem
    made = (imported.patterns, imported.categories)
    return [Named(name, item) for item in made if item is not None]


def _require_each_once(files: Sequence[Path]) -> None:
    """A row that is there twice is its own nearest neighbour, and flatters every estimate."""
    if not files:
        raise KnnPraatError("Import needs a file.")
    seen = set()
    for file in files:
        if file.absolute() in seen:
            raise KnnPraatError(f"{file} is named twice, which would double its rows.")
        seen.add(file.absolute())


def _delimiter(given: str | None) -> str | None:
    if given is None:
        return None
    sign = _DELIMITERS.get(given.lower(), given)
    if len(sign) != 1 or sign in '"\r\n\0':
        raise KnnPraatError(f'--delimiter takes one character, tab or space, not "{given}".')
    return sign


def _decimal_mark(given: str | None) -> str | None:
    if given is not None and given.lower() not in _DECIMAL_MARKS:
        raise KnnPraatError(f'--decimal takes point or comma, not "{given}".')
    return None if given is None else _DECIMAL_MARKS[given.lower()]


def _taken(patterns: PatternList, categories: Categories | None, features: Sequence[str]) -> Taken:
    complete, classes = patterns.complete, None
    side = patterns.bitmap_width
    which = f"{side} x {patterns.width // side} pixels" if side else listed(features)
    facts = [counted(len(patterns), "row"), f"{counted(patterns.width, 'feature')} ({which})"]
    if categories is not None:
        labels = set(categories.labels)
        if labels & {"", NO_LABEL}:
            complete = usable_rows(patterns, categories)
        classes = len(labels - {"", NO_LABEL})
        facts.append(counted(classes, "class", "classes"))
    if patterns.groups:
        facts.append(counted(len(set(patterns.groups) - {"", NO_LABEL}), "group"))
    incomplete = int(np.count_nonzero(~complete))
    text = f"Took {', '.join(facts)}; {counted(incomplete, 'incomplete row')}."
    return Taken(len(patterns), text, len(patterns), patterns.width, classes, incomplete)
