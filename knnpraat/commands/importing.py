"""Importing tables, arrays and bitmaps as patterns and categories."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from knnpraat.commands.context import DEFAULT_CONTEXT, Context
from knnpraat.commands.declaration import Group, command
from knnpraat.commands.results import Named
from knnpraat.commands.settings import About
from knnpraat.commands.shared.taken import taken
from knnpraat.commands.shared.tokens import (
    Coefficients,
    Points,
    TimeColumn,
    TokenColumns,
    as_tokens,
)
from knnpraat.errors import KnnPraatError
from knnpraat.objects.data_frames import Source
from knnpraat.options import option

if TYPE_CHECKING:
    from knnpraat.formats.tables.sheet import Hints, Sheet

_DELIMITERS = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " "}
_DECIMAL_MARKS = {".": ".", ",": ",", "point": ".", "comma": ","}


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
        _option("Columns, as in F0,F1..F3 or 2..6. Default: the numeric ones, but ids and times."),
    ] = (),
    group: Annotated[
        str | None,
        _option("The speakers: columns or COLUMN:REGEX. Default: one named speaker or the like."),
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
    context: Context = DEFAULT_CONTEXT,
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
        Path | None, _option("For an array: the table of its rows' labels and groups.")
    ] = None,
    token: TokenColumns = (),
    time: TimeColumn = None,
    dct: Coefficients = None,
    points: Points = (),
) -> list[Named]:
    """Import a table, an array or text bitmaps as a PatternList and a Categories.

    A table is delimited text or ARFF, perhaps packed as .gz, or an .xlsx workbook; it gives a
    Categories if a label column is named. Its layout is found from its content. An array is an
    .npy or .npz file, and bitmaps are a folder or zip. Several files are joined, one below the
    other. Given its token and time columns, a table with a row per frame gives a row per token.
    """
    from knnpraat.formats.sources import expanded, import_files
    from knnpraat.formats.tables.importer import Request

    if no_group and group is not None:
        raise KnnPraatError(f"Give {option('group')} or {option('no_group', True)}, not both.")
    files = expanded(files)
    request = Request(label, group, features, nominal, missing, where, no_group, ignore)
    hints = _hints(sheet, delimiter, decimal, skip, header, encoding, literal_labels, rename)
    imported = import_files(files, rows, request, hints, context.note)
    made = patterns, categories = as_tokens(
        imported.patterns,
        imported.categories,
        token=token,
        time=time,
        dct=dct,
        points=points,
        context=context,
    )
    context.report(taken(imported, patterns, categories, group_was_found=group is None))
    first = files[0].absolute() if isinstance(files[0], Path) else Path("table")
    name = Path(first.stem).stem if first.suffix.lower() == ".gz" else first.stem
    return [Named("table" if name == "-" else name, item) for item in made if item is not None]


def first_sheet(files: Sequence[Source], **options: Any) -> Sheet | None:
    """The first file's table as `import_table` would find it with these options, if it has one.

    The options that name columns only help to find the header, so those need not be there.
    """
    from knnpraat.formats.sources import expanded, peek
    from knnpraat.formats.tables.importer import Request
    from knnpraat.formats.tables.sheet import Hints

    request = Request(**{key: options[key] for key in Request._fields if key in options})
    hints = _hints(**{key: options[key] for key in Hints._fields if key in options})
    return peek(expanded(files)[0], options.get("rows"), request, hints)


def _hints(
    sheet: str | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    skip: int | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    literal_labels: bool = False,
    rename: Sequence[str] = (),
) -> Hints:
    from knnpraat.formats.tables.sheet import Hints

    signs = _delimiter(delimiter), _decimal_mark(decimal)
    return Hints(sheet, *signs, skip, header, encoding, literal_labels, rename)


def _delimiter(given: str | None) -> str | None:
    if given is None:
        return None
    sign = _DELIMITERS.get(given.lower(), given)
    if len(sign) != 1 or sign in '"\r\n\0':
        raise KnnPraatError(
            f'{option("delimiter")} takes one character, tab or space, not "{given}".'
        )
    return sign


def _decimal_mark(given: str | None) -> str | None:
    if given is not None and given.lower() not in _DECIMAL_MARKS:
        raise KnnPraatError(f'{option("decimal")} takes point or comma, not "{given}".')
    return None if given is None else _DECIMAL_MARKS[given.lower()]
