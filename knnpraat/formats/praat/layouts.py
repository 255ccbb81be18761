"""The values that each type of object has in Praat's files. Text and binary have the same ones."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.errors import KnnPraatError
from knnpraat.formats.praat.binary import BinaryWriter
from knnpraat.formats.praat.reader import DamagedFileError, Reader, UnsupportedTypeError
from knnpraat.formats.praat.text_writer import TextWriter
from knnpraat.objects import (
    KNN,
    Categories,
    Configuration,
    Confusion,
    Dissimilarity,
    FeatureWeights,
    Matrix,
    PatternList,
    PraatObject,
    Strings,
    Table,
    TableOfReal,
)
from knnpraat.wording import counted

Writer: TypeAlias = TextWriter | BinaryWriter

_COLLECTION = "Collection"
_FORMER_NAMES = {"Pattern": "PatternList"}
# A version follows the class name, as in "Matrix 2". The other types have version 0.
_VERSIONS = {"Matrix": 2, "PatternList": 2}


def read_objects(reader: Reader) -> list[tuple[str, PraatObject]]:
    """Return the objects with their names. A lone object is named after the file."""
    heading = reader.class_name()
    if heading == _COLLECTION:
        found = [_read_member(reader) for _ in range(reader.count("the number of objects"))]
    else:
        found = [(reader.path.stem, _read_object(reader, heading, in_collection=False))]
    reader.end()
    return found


def _read_member(reader: Reader) -> tuple[str, PraatObject]:
    heading = reader.class_name()
    (name,) = reader.texts(1, "the name of an object")
    return name, _read_object(reader, heading, in_collection=True)


def _read_object(reader: Reader, heading: str, in_collection: bool) -> PraatObject:
    kind, version = _type_and_version(reader, heading)
    if kind not in _READERS:
        later = [_type_and_version(reader, it)[0] for it in reader.later_classes()]
        lacking = [it for it in dict.fromkeys([kind, *later]) if it not in _READERS]
        raise UnsupportedTypeError(reader.path, lacking if in_collection else [kind], in_collection)
    newest = _VERSIONS.get(kind, 0)
    if version > newest:
        raise reader.expected(f"a {kind} of version {newest} or older", f'"{heading}"')
    reader.single_precision = version < newest
    try:
        return _READERS[kind](reader)
    except DamagedFileError:
        raise
    except KnnPraatError as error:  # the object has refused its values
        raise KnnPraatError(
            f"{reader.path}, in the {kind} up to {reader.place}: {error}"
        ) from error


def _type_and_version(reader: Reader, heading: str) -> tuple[str, int]:
    kind, _, version = heading.partition(" ")
    if not kind.isidentifier() or version not in ("", *"0123456789"):
        raise reader.expected("the name of a type", repr(heading[:40]))
    return _FORMER_NAMES.get(kind, kind), int(version or 0)


def _read_knn(reader: Reader) -> KNN:
    size = reader.count('"nInstances"')
    values = _read_matrix(reader)[0] if reader.exists('"input"') else None
    labels = _read_labels(reader) if reader.exists('"output"') else []
    patterns = None if values is None else PatternList(values)
    if not size == len(patterns or ()) == len(labels):
        raise KnnPraatError(
            f"The KNN announces {counted(size, 'instance')}, but has "
            f"{counted(len(patterns or ()), 'pattern')} and {counted(len(labels), 'label')}."
        )
    return KNN(patterns, labels)


def _read_weights(reader: Reader) -> FeatureWeights:
    rows, _, names = (
        reader.labelled_grid() if reader.exists('"fweights"') else (np.empty(0), [], [])
    )
    if len(rows) != 1:
        raise KnnPraatError(f"A FeatureWeights needs one row of weights, and this has {len(rows)}.")
    return FeatureWeights(rows[0], names if any(names) else None)


def _read_matrix(reader: Reader) -> tuple[Floats, list[float], list[float]]:
    """Return the values, the x axis and the y axis."""
    (columns, x_axis), (rows, y_axis) = _read_axis(reader, "x"), _read_axis(reader, "y")
    return reader.numbers([rows, columns], '"z"'), x_axis, y_axis


def _read_axis(reader: Reader, axis: str) -> tuple[int, list[float]]:
    """Return the number of cells along an axis, and its minimum, maximum, step and first value."""
    minimum, maximum = reader.number(f'"{axis}min"'), reader.number(f'"{axis}max"')
    size = reader.count(f'"n{axis}"', least=1)
    step, first = reader.number(f'"d{axis}"'), reader.number(f'"{axis}1"')
    return size, [minimum, maximum, step, first]


def _read_labels(reader: Reader) -> list[str]:
    return reader.labels(reader.count('"size"'), "the labels")


def _read_strings(reader: Reader) -> Strings:
    return Strings(reader.texts(reader.count('"numberOfStrings"'), '"strings"'))


def _read_table(reader: Reader) -> Table:
    width = reader.count('"numberOfColumns"')
    headings, rows = reader.texts(width, '"columnHeaders"'), []
    for _ in range(reader.count("the number of rows")):
        if (cells := reader.count("the number of cells in a row")) != width:
            raise reader.expected(f"a row of {counted(width, 'cell')}", f"one of {cells}")
        rows.append(reader.texts(width, "a row"))
    return Table(headings, rows)


def _read_configuration(reader: Reader) -> Configuration:
    values, items, axes = reader.labelled_grid()
    metric, weights = reader.count('"metric"'), reader.numbers([len(axes)], '"w"')
    return Configuration(values, items, axes, metric=metric, axis_weights=weights)


_READERS: dict[str, Callable[[Reader], PraatObject]] = {
    "KNN": _read_knn,
    "FeatureWeights": _read_weights,
    "PatternList": lambda reader: PatternList(_read_matrix(reader)[0]),
    "Matrix": lambda reader: Matrix(*_read_matrix(reader)),
    "Categories": lambda reader: Categories(_read_labels(reader)),
    "Strings": _read_strings,
    "Table": _read_table,
    "TableOfReal": lambda reader: TableOfReal(*reader.labelled_grid()),
    "Dissimilarity": lambda reader: Dissimilarity(*reader.labelled_grid()),
    "Confusion": lambda reader: Confusion(*reader.labelled_grid()),
    "Configuration": _read_configuration,
}


def write_objects(writer: Writer, objects: Sequence[tuple[str, PraatObject]]) -> None:
    """Write one object by itself, or several as a Collection."""
    if len(objects) == 1:
        [(_, item)] = objects
        writer.header(_heading(item))
        _write_object(writer, item)
        return
    writer.header(_COLLECTION)
    writer.members(len(objects))
    for number, (name, item) in enumerate(objects, start=1):
        _write_object(writer.member(number, _heading(item), name), item)


def _heading(item: PraatObject) -> str:
    version = _VERSIONS.get(item.type_name)
    return f"{item.type_name} {version}" if version else item.type_name


def _write_object(writer: Writer, item: PraatObject) -> None:
    match item:
        case KNN():
            kept = item if item.kept.all() else item.take(np.flatnonzero(item.kept))
            writer.integer("nInstances", kept.size)
            _write_part(writer, "input", kept.patterns)
            _write_part(writer, "output", Categories(kept.labels))
        case FeatureWeights():
            table = TableOfReal(item.weights[np.newaxis], column_labels=item.columns or [])
            _write_part(writer, "fweights", table)
        case PatternList():
            _write_matrix(writer, item.values, [1, item.width, 1, 1], [1, len(item), 1, 1])
        case Matrix():
            _write_matrix(writer, item.values, item.x_axis, item.y_axis)
        case Categories():
            writer.integer("size", len(item))
            writer.labels("item", item.labels)
        case Strings():
            writer.integer("numberOfStrings", len(item))
            writer.texts("strings", item.strings)
        case Table():
            writer.table(item)
        case Configuration():
            writer.labelled_grid(item)
            writer.integer("metric", item.metric)
            writer.numbers("w", item.axis_weights)
        case TableOfReal():
            writer.labelled_grid(item)
        case _:
            raise TypeError(f"Praat's files have no {item.type_name}")


def _write_part(writer: Writer, name: str, part: PraatObject | None) -> None:
    """Write an object that lies within another. One without rows counts as absent."""
    writer.exists(name, bool(part))
    if part:
        _write_object(writer, part)


def _write_matrix(writer: Writer, values: Floats, x_axis: list[float], y_axis: list[float]) -> None:
    rows, columns = values.shape
    for axis, size, (minimum, maximum, step, first) in ("x", columns, x_axis), ("y", rows, y_axis):
        writer.numbers(f"{axis}min", minimum)
        writer.numbers(f"{axis}max", maximum)
        writer.integer(f"n{axis}", size)
        writer.numbers(f"d{axis}", step)
        writer.numbers(f"{axis}1", first)
    writer.numbers("z", values)
