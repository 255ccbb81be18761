"""Reading a new table as a KNN's own was read, without being told how again."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from knnpraat.commands.context import Context
from knnpraat.commands.importing import first_sheet, import_table
from knnpraat.commands.shared.classifier import instances_of
from knnpraat.commands.shared.prepared import raw_columns
from knnpraat.errors import KnnPraatError
from knnpraat.objects import KNN, Categories, PatternList
from knnpraat.objects.data_frames import Source
from knnpraat.options import option
from knnpraat.wording import counted, listed

if TYPE_CHECKING:
    from knnpraat.formats.tables.sheet import Sheet

# The others are about one file, such as its encoding, or follow from the KNN's features.
_LASTING = ("label", "group", "no_group", "missing", "literal_labels", "rename")


def imported(
    files: Sequence[Source], options: Mapping[str, Any], context: Context
) -> tuple[str, PatternList, Categories | None]:
    """What `import` makes, and the name that it gives."""
    (name, patterns), *labels = import_table(files=files, **options, context=context)
    return name, cast(PatternList, patterns), cast(Categories, labels[0].object) if labels else None


def lasting_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those of import's options that hold for the new tables of a study too, as JSON."""
    lasting = {name: options[name] for name in _LASTING if options[name]}
    return {name: list(it) if isinstance(it, tuple) else it for name, it in lasting.items()}


def origin(files: Sequence[Source], where: Sequence[str]) -> str:
    """Such as `vowels.csv, where Sex=f`. Only the files' names, as a report is shared."""
    names = listed(it.name for it in files if isinstance(it, Path) and it.name != "-")
    return (names or "a table") + (f", where {listed(where, most=100)}" if where else "")


def options_for(knn: KNN, files: Sequence[Source], given: Mapping[str, Any]) -> dict[str, Any]:
    """The options that import these files for the KNN. Those that are given come first."""
    from knnpraat.formats.arrays import holds_array

    model, own = instances_of(knn), dict(knn.table_options)
    wanted, rename = raw_columns(model), own.pop("rename", ())
    clues = {"features": wanted, "label": own.get("label")} | dict(given)
    if (sheet := first_sheet(files, **clues)) is None:
        return dict(given)
    if rename and "rename" not in given and not all(map(sheet.columns_called, wanted)):
        own["rename"] = rename
        sheet = first_sheet(files, **clues, rename=rename) or sheet
    roles = _roles(knn, sheet)
    if "group" in given or "no_group" in given:
        own.pop("no_group", None)
        roles.pop("group", None)
    options = {name: it for name, it in own.items() if name not in ("label", "group")} | roles
    is_array = isinstance(files[0], Path) and holds_array(files[0])
    if not is_array and "features" not in given:
        options |= _by_name(model, sheet) if sheet.headings else _by_place(knn, sheet)
    return options | dict(given)


def _roles(knn: KNN, sheet: Sheet) -> dict[str, str]:
    """The label and the group, where this table has them."""
    from knnpraat.formats.tables.references import find_parts

    model, own = instances_of(knn), knn.table_options
    # A column's number says nothing about a table that is laid out otherwise.
    same_layout = sheet.names[sheet.has_row_names :] == model.table_order or (
        not sheet.headings and sheet.width == len(model.table_order)
    )
    places = {name: str(place) for place, name in enumerate(model.table_order, 1)}
    column = knn.label_column if sheet.headings else places.get(knn.label_column or "")
    roles = {}
    for role, reference in [("label", column), *((it, own.get(it)) for it in ("label", "group"))]:
        if reference and (same_layout or not reference[0].isdigit()):
            try:
                find_parts(sheet, reference)
            except KnnPraatError:
                continue
            roles[role] = reference
    return roles


def _by_name(model: PatternList, sheet: Sheet) -> dict[str, list[str]]:
    """Nothing where the KNN's features have no names: they are then the table's numbers."""
    wanted = raw_columns(model)
    if missing := [f'"{name}"' for name in wanted if not sheet.columns_called(name)]:
        raise KnnPraatError(
            f"The KNN needs {listed(wanted)}, but {sheet.source} has no column "
            f"{listed(missing, 'or')}, only {listed(sheet.names)}. If a column has another name "
            f"there, use {option('rename', 'OLD=NEW')}."
        )
    return {"features": wanted, "nominal": [name for name in wanted if name in model.levels]}


def _by_place(knn: KNN, sheet: Sheet) -> dict[str, list[str]]:
    """For a table without a header: laid out as the KNN's was, with or without its label."""
    model = instances_of(knn)
    features = raw_columns(model) or model.feature_names
    unlabelled = [name for name in model.table_order if name != knn.label_column]
    for layout in (model.table_order, unlabelled, features):
        if len(layout) == sheet.width and set(features) <= set(layout):
            places = {name: str(place) for place, name in enumerate(layout, 1)}
            nominal = [places[name] for name in features if name in model.levels]
            return {"features": [places[name] for name in features], "nominal": nominal}
    raise KnnPraatError(
        f"{sheet.source} has no header, and its {counted(sheet.width, 'column')} are not laid out "
        f"as the KNN's table was. Say which hold its {counted(len(features), 'feature')}, with "
        f"{option('features')}."
    )
