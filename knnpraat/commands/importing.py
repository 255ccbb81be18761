"""Importing tables, arrays and bitmaps as patterns and categories."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from knnpraat.commands import recording_settings as recordings
from knnpraat.commands.declaration import command
from knnpraat.commands.settings import About
from knnpraat.commands.signature import Group
from knnpraat.context import DEFAULT_CONTEXT, Context
from knnpraat.objects.data_frames import Source
from knnpraat.preparation.importing import import_rows, name_of
from knnpraat.reporting.import_summary import import_summary
from knnpraat.results import Named


def _option(help: str, minimum: int | None = None) -> About:
    return About(help, minimum, extension=True)


Where = Annotated[
    Sequence[str],
    _option("Keep rows by COLUMN=VALUE[,VALUE], COLUMN!=VALUE, COLUMN:REGEX or COLUMN>=NUMBER."),
]


@command(
    "Import",
    group=Group.FILES,
    subcommand="import",
    example="data/vowels-train.csv --label Vowel --features F0..F3 --group Speaker",
    makes="untitled",
)
def import_table(
    *,
    files: Annotated[Sequence[Source], About("The files; - is standard input.", argument=True)],
    label: Annotated[str | None, _option("The column of classes: COLUMN or COLUMN:REGEX.")] = None,
    features: Annotated[
        Sequence[str],
        _option("Columns, as in F0,F1..F3 or 2..6. Default: all that hold measurements."),
    ] = (),
    group: Annotated[
        str | None,
        _option("The speakers: columns or COLUMN:REGEX. Default: found by name or by values."),
    ] = None,
    nominal: Annotated[Sequence[str], _option("Columns of words that are features too.")] = (),
    missing: Annotated[
        Sequence[str], _option("A further spelling of a missing value; repeat it for more.")
    ] = (),
    where: Where = (),
    sheet: Annotated[
        str | None, _option("The name or number of a workbook's sheet, or an .npz file's array.")
    ] = None,
    delimiter: Annotated[
        str | None, _option("What parts cells: a character, tab or space.")
    ] = None,
    decimal: Annotated[str | None, _option("The decimal mark: point or comma.")] = None,
    skip: Annotated[int | None, _option("The number of lines above the table.", 0)] = None,
    header: Annotated[bool | None, _option("Whether the first row names the columns.")] = None,
    no_group: Annotated[bool, _option("Take no column for the speakers.")] = False,
    ignore: Annotated[Sequence[str], _option("Columns that are no features.")] = (),
    encoding: Annotated[
        str | None, _option("The encoding of a text file, such as cp1250 or gbk.")
    ] = None,
    literal_labels: Annotated[
        bool, _option("Keep NA, NaN, #N/A, --undefined-- and 1.0 as labels, as they are written.")
    ] = False,
    rename: Annotated[
        Sequence[str], _option("New names, as in 4=F1,5=F2, which the other options then use.")
    ] = (),
    rows: Annotated[
        Path | None,
        _option("The table of labels and groups for an array, or for recordings."),
    ] = None,
    token: Annotated[
        Sequence[str], _option("For tracks: the columns that tell the tokens apart.")
    ] = (),
    time: Annotated[str | None, _option("For tracks: the column of times.")] = None,
    dct: Annotated[
        int | None, About("How many DCT coefficients stand for a track. Default: 3.", 1, 100, True)
    ] = None,
    points: Annotated[
        Sequence[float], About("Or its values at these percentages, as in 20,50,80.", 0, 100, True)
    ] = (),
    tier: recordings.Tier = None,
    window: recordings.Window = None,
    channel: recordings.Channel = None,
    measures: recordings.Measures = (),
    ceiling: recordings.Ceiling = None,
    band: recordings.Band = None,
    model: recordings.Model = None,
    layer: recordings.Layer = None,
    skip_bad: recordings.SkipBad = False,
    context: Context = DEFAULT_CONTEXT,
) -> list[Named]:
    """Import a table, recordings, an array or text bitmaps as a PatternList and a Categories.

    A table is delimited text or ARFF, perhaps packed as .gz, or an .xlsx workbook; it gives a
    Categories if a label column is named. Its layout is found from its content. An array is an
    .npy or .npz file, and bitmaps are a folder or zip. Several files are joined, one below the
    other. Given its token and time columns, a table with a row per frame gives a row per token.
    Recordings are sounds, or folders of them, and are measured as by the command measure.
    """
    imported = import_rows(**locals())
    context.report(import_summary(imported, group_was_named=group is not None))
    made = imported.patterns, imported.categories
    return [Named(name_of(files), item) for item in made if item is not None]
