"""Reading files as patterns and categories, under the options of the command `import`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from knnpraat.context import Context
from knnpraat.errors import KnnPraatError
from knnpraat.objects.data_frames import Source
from knnpraat.options import option
from knnpraat.preparation.tokens import as_tokens

if TYPE_CHECKING:
    from knnpraat.formats.tables.importer import Imported, Request
    from knnpraat.formats.tables.sheet import Hints, Sheet

_DELIMITERS = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " "}
_DECIMAL_MARKS = {".": ".", ",": ",", "point": ".", "comma": ","}


def import_rows(*, files: Sequence[Source], context: Context, **options: Any) -> Imported:
    """Read the files. An option that is left out has its default."""
    from knnpraat.formats.sources import expanded, import_files

    request, hints = _request_and_hints(options)
    imported = import_files(expanded(files), options.get("rows"), request, hints, context.note)
    tracks = {name: it for name in ("token", "time", "dct", "points") if (it := options.get(name))}
    if not tracks:
        return imported
    tokens, labels = as_tokens(imported.patterns, imported.categories, context, **tracks)
    used = [*tokens.tracks.token, tokens.tracks.time] if tokens.tracks else []
    used += [f"column {name}" for name in used]  # in a table without a header
    left_out = {name: why for name, why in imported.left_out.items() if name not in used}
    features = tokens.feature_names
    return replace(
        imported, patterns=tokens, categories=labels, features=features, left_out=left_out
    )


def first_sheet(files: Sequence[Source], **options: Any) -> Sheet | None:
    """Return the first file's table as `import_rows` would find it, if it has one.

    The options that name columns only help to find the header, so those need not be there.
    """
    from knnpraat.formats.sources import expanded, peek

    return peek(expanded(files)[0], options.get("rows"), *_request_and_hints(options))


def name_of(files: Sequence[Source]) -> str:
    """Return the name for what is made from these files, which is the first one's."""
    from knnpraat.formats.sources import expanded

    first = expanded(files)[0]
    path = first.absolute() if isinstance(first, Path) else Path("-")
    name = Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem
    return "table" if name == "-" else name


def _request_and_hints(options: Mapping[str, Any]) -> tuple[Request, Hints]:
    from knnpraat.formats.tables.importer import Request
    from knnpraat.formats.tables.sheet import Hints

    request = Request(**{key: options[key] for key in Request._fields if key in options})
    hints = Hints(**{key: options[key] for key in Hints._fields if key in options})
    if request.no_group and request.group is not None:
        raise KnnPraatError(f"Give {option('group')} or {option('no_group', True)}, not both.")
    delimiter, decimal = _delimiter(hints.delimiter), _decimal_mark(hints.decimal)
    return request, hints._replace(delimiter=delimiter, decimal=decimal)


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
