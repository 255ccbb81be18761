"""From recordings to a table of their tokens."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from knnpraat.commands import recording_settings as recordings
from knnpraat.commands.declaration import command
from knnpraat.commands.files import table_file
from knnpraat.commands.importing import Where
from knnpraat.commands.setting_types import Force
from knnpraat.commands.settings import About
from knnpraat.commands.signature import Group
from knnpraat.context import DEFAULT_CONTEXT, Context
from knnpraat.errors import KnnPraatError
from knnpraat.preparation.importing import measured_files
from knnpraat.reporting.recordings import Measurements, measurements


@command("Measure", group=Group.FIRST_STEPS, extension=True, example="corpus/ -o tokens.csv")
def measure(
    *,
    files: Annotated[Sequence[Path], About("The folders or sound files.", argument=True)],
    output: Annotated[
        Path | None,
        About("The .csv, .tsv or .xlsx file to write. Default: standard output.", flag="-o"),
    ] = None,
    tier: recordings.Tier = None,
    measures: recordings.Measures = (),
    where: Where = (),
    points: Annotated[
        Sequence[float], About("The percentages at which to measure. Default: 20,50,80.", 0, 100)
    ] = (),
    dct: Annotated[int | None, About("Or so many DCT coefficients of each track.", 1, 100)] = None,
    group: Annotated[
        str | None, About("The speakers, as COLUMN or COLUMN:REGEX. Default: found.")
    ] = None,
    rows: Annotated[Path | None, About("A table to join, with a row for each file.")] = None,
    window: recordings.Window = None,
    channel: recordings.Channel = None,
    ceiling: recordings.Ceiling = None,
    band: recordings.Band = None,
    model: recordings.Model = None,
    layer: recordings.Layer = None,
    skip_bad: recordings.SkipBad = False,
    literal_labels: Annotated[
        bool, About("Keep marks for silence, such as sil, as tokens.")
    ] = False,
    force: Force = False,
    context: Context = DEFAULT_CONTEXT,
) -> Measurements:
    """Measure the tokens in recordings, and write a table with a row for each.

    Recordings are WAV, FLAC or AIFF files, with or without TextGrids of the same names. A token is
    a labelled interval or point of a tier, or else a whole file. The commands train, classify and
    import take recordings too, and measure them in the same way.
    """
    options = dict(locals())
    del options["files"], options["context"]
    output = table_file(output, force, context)
    if not (measured := measured_files(files, options, context, as_components=False)):
        raise KnnPraatError(f"{files[0]} is no WAV, FLAC or AIFF file, and no folder that has any.")
    return measurements(measured, output, context)
