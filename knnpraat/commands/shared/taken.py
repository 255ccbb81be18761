"""What `import` says that it took, left out and assumed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from knnpraat.commands.results import NOT_IN_JSON, Report
from knnpraat.commands.shared.frame_tables import track_column
from knnpraat.objects import NO_LABEL, Categories, PatternList
from knnpraat.objects.labels import present
from knnpraat.options import option
from knnpraat.wording import counted, listed

if TYPE_CHECKING:
    from knnpraat.formats.tables.importer import Imported
    from knnpraat.formats.tables.original import Original

_ABSENT = ("", NO_LABEL)
_MOST_COLUMNS_NAMED = 60


@dataclass
class Taken(Report):
    rows: int
    features: int
    classes: int | None
    incomplete: int
    groups: int | None
    group_columns: Sequence[str]
    # The reason for each column that is no feature, label or group.
    left_out: dict[str, str]
    # How often NA or the like was taken for a gap, in each column of words.
    missing_words: dict[str, int]
    # For each file that was not Unicode.
    assumed_encodings: dict[str, str]
    original: Original | None = field(default=None, repr=False, metadata=NOT_IN_JSON)


def taken(
    imported: Imported, patterns: PatternList, categories: Categories | None, group_was_found: bool
) -> Taken:
    """The patterns and categories are those imported, or the tokens that were made of them."""
    noun = "token" if patterns.tracks else "row"
    if patterns.tracks:
        used = [*patterns.tracks.token, patterns.tracks.time]
        used += [f"column {name}" for name in used]  # in a table without a header
        imported = replace(
            imported,
            patterns=patterns,
            categories=categories,
            features=patterns.feature_names,
            left_out={name: why for name, why in imported.left_out.items() if name not in used},
        )
    complete, classes, groups = patterns.complete, None, None
    facts = [counted(len(patterns), noun), _features(imported)]
    if categories is not None:
        labels = set(categories.labels)
        if not labels.isdisjoint(_ABSENT):
            complete = complete & present(categories.labels)
        classes = len(labels.difference(_ABSENT))
        facts.append(counted(classes, "class", "classes"))
    if patterns.groups:
        groups = len(set(patterns.groups).difference(_ABSENT))
        facts.append(counted(groups, "group"))
    incomplete = int(np.count_nonzero(~complete))
    lines = [f"Took {', '.join(facts)}; {counted(incomplete, f'incomplete {noun}')}."]
    if group_was_found and imported.group_columns:
        declining = option("no_group", True)
        lines.append(f"The groups are from {imported.group_columns[0]}; {declining} declines.")
    missing_words = {name: words.total() for name, words in imported.gap_words.items()}
    lines += [*_left_out(imported), *_missing(imported, missing_words), *_assumptions(imported)]
    if categories is not None and (column := track_column(patterns, categories.labels)):
        lines.append(
            f"The rows are frames of tracks; {option('token', column)} with {option('time')} "
            "makes a row per token."
        )
    return Taken(
        len(patterns),
        "\n".join(lines),
        rows=len(patterns),
        features=patterns.width,
        classes=classes,
        incomplete=incomplete,
        groups=groups,
        group_columns=imported.group_columns,
        left_out={name: reason.value for name, reason in imported.left_out.items()},
        missing_words=missing_words,
        assumed_encodings={
            it.source: it.assumed_encoding for it in imported.sheets if it.assumed_encoding
        },
        original=imported.original,
    )


def _features(imported: Imported) -> str:
    patterns = imported.patterns
    side, nominal = patterns.bitmap_width, len(patterns.levels)
    which = f"{side} x {patterns.width // side} pixels" if side else listed(imported.features)
    if nominal:
        which += f"; {'all' if nominal == patterns.width > 1 else nominal} nominal"
    return counted(patterns.width, "feature") + (f" ({which})" if which else "")


def _left_out(imported: Imported) -> Iterator[str]:
    from knnpraat.formats.tables.roles import LeftOut

    for reason in LeftOut:
        if names := [name for name, why in imported.left_out.items() if why is reason]:
            way_in = option("nominal" if reason is LeftOut.TEXT else "features")
            remedy = f"; {way_in} takes {'them' if names[1:] else 'it'}"
            if reason in (LeftOut.IGNORED, LeftOut.EMPTY, LeftOut.ROW_NAMES):
                remedy = ""
            yield f"Left out {listed(names, most=_MOST_COLUMNS_NAMED)} ({reason}){remedy}."


def _gaps(words: Sequence[str]) -> int:
    return sum(map(words.count, _ABSENT))


def _missing(imported: Imported, missing_words: dict[str, int]) -> Iterator[str]:
    labels = imported.categories.labels if imported.categories else []
    lacking = {"label": _gaps(labels), "group": _gaps(imported.patterns.groups or [])}
    if counts := [f"{counted(rows, 'row')} without a {it}" for it, rows in lacking.items() if rows]:
        yield f"Found {listed(counts)}."
    if missing_words:
        words = listed(sorted(set().union(*imported.gap_words.values())))
        columns = listed(f"{name} ({counted(rows, 'row')})" for name, rows in missing_words.items())
        yield f"Took {words} for missing in {columns}; {option('literal_labels', True)} keeps them."


def _assumptions(imported: Imported) -> Iterator[str]:
    for sheet in imported.sheets:
        yield from (f"In {sheet.source}, {remark}." for remark in sheet.layout.remarks)
        if lines := sheet.repeated_headers:
            where = f"line{'s' if lines[1:] else ''} {listed(lines, most=6)}"
            yield f"In {sheet.source}, the header is repeated on {where}, and was passed over."
    if doubted := [sheet for sheet in imported.sheets if sheet.assumed_encoding]:
        labels = sorted(set(imported.categories.labels if imported.categories else ()) - {""})
        labels.sort(key=str.isascii)
        yield (
            f"Read {listed(it.source for it in doubted)} as {doubted[0].assumed_encoding}, as it "
            f"is not UTF-8{', which gives the labels ' + listed(labels) if labels else ''}. "
            f"If letters look wrong, name the encoding with {option('encoding')}."
        )
