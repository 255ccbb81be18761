"""Finding the speakers of a table in which no column is named as theirs, and checking groups."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from copy import copy

from knnpraat.errors import KnnPraatError
from knnpraat.names import folded
from knnpraat.objects import PatternList
from knnpraat.objects.column_parts import parts_of, split_reference
from knnpraat.objects.data_frames import FILE, INDEX
from knnpraat.objects.labels import is_present
from knnpraat.options import option
from knnpraat.roles.fields import is_found_field, plainest
from knnpraat.roles.names import names_speakers
from knnpraat.roles.survey import Survey

# Where each row came from, by the name that stands for it: its file, or its index in a data frame.
Origins = Mapping[str, Sequence[str]]


def names_an_origin(reference: str) -> bool:
    return reference.partition(":")[0].partition(" ")[0] in (FILE, INDEX)


def cells_of(reference: str, patterns: PatternList, origins: Origins) -> list[str]:
    """Return the cells of a column or an origin, or a part of each."""
    if not names_an_origin(reference):
        return patterns.cells(reference)
    name, expression = split_reference(reference, origins.__contains__)
    if name not in origins:
        raise KnnPraatError(
            f"These rows have no {name}: {FILE} is for tables in files, and {INDEX} for a data "
            "frame that has an index of its own."
        )
    return parts_of(origins[name], expression, name) if expression else list(origins[name])


def with_found_groups(survey: Survey, nominal: Collection[str] = ()) -> PatternList:
    """Return the surveyed patterns with their speakers as groups, if their values show any.

    Without speakers, a column that decides the label is marked to be held out whole.
    """
    if reference := survey.speakers(nominal):
        return _grouped_by(reference, survey)
    patterns = copy(survey.patterns)
    if not survey.frames:
        patterns.held_together = survey.decisive_column()
    return patterns


def with_persons_as_groups(survey: Survey, column: str) -> PatternList:
    """Return the surveyed patterns, with one group for all that are one person's sessions."""
    reference = survey.persons(column)
    return _grouped_by(reference, survey) if reference else survey.patterns


def _grouped_by(reference: str, survey: Survey) -> PatternList:
    patterns = copy(survey.patterns)  # `replace` would check and copy every column again
    found = cells_of(reference, patterns, survey.origins)
    # A named speaker who lacks the field keeps their name.
    patterns.groups = [it or own for it, own in zip(found, patterns.groups or found, strict=True)]
    patterns.groups_found_in = reference
    return patterns


def doubt_about(found: PatternList, survey: Survey) -> str | None:
    """Say what else the speakers could be, if those that the survey found are open to doubt."""
    if not (reference := found.groups_found_in):
        return None
    if survey.patterns.groups:
        column = split_reference(reference, found.other_columns.__contains__)[0]
        return (
            f"Several values of {column} seem to be one person's sessions, so they form one group. "
            f"If each value is a speaker, use {option('group', column)}."
        )
    if other := survey.other_speakers(reference):
        cells = cells_of(other, found, survey.origins)
        return (
            f"If the speakers are in {in_words(other, found, cells)}, no figure holds for new "
            f"ones unless you give {option('group', as_typed(other, found))}."
        )
    return None


def group_column(patterns: PatternList) -> str | None:
    """Name the column, or the part of one, that holds the groups. There may be none."""
    if not (reference := patterns.groups_found_in) or not patterns.groups:
        # Among recordings, `folder` often has the same cells as `speaker`.
        columns = sorted(patterns.other_columns.items(), key=lambda it: not names_speakers(it[0]))
        return next((name for name, cells in columns if cells == patterns.groups), None)
    return in_words(reference, patterns, patterns.groups)


def in_words(reference: str, patterns: PatternList, cells: Sequence[str] = ()) -> str:
    """Name a column. A field that was found goes by an example, as its expression is long."""
    name, expression = split_reference(reference, patterns.other_columns.__contains__)
    if expression and not is_found_field(expression):
        return reference
    name = {FILE: "the file name", INDEX: "the index"}.get(name, name)
    name = f"column {name}" if name.isdigit() else name
    if not expression:
        return name
    example = min(filter(is_present, cells or patterns.cells(reference)), default="")
    return f'the "{example}" field of {name}'


def as_typed(reference: str, patterns: PatternList) -> str:
    """Name a column for the user to type. A field that was found gets its plainest expression."""
    name, expression = split_reference(reference, patterns.other_columns.__contains__)
    if not is_found_field(expression) or name not in patterns.other_columns:
        return reference
    return f"{name}:{plainest(expression, patterns.cells(name))}"


def require_one_spelling(groups: Sequence[str]) -> None:
    """Refuse `s01` beside `S01`: as two groups, one would be learned while the other is tested."""
    spellings: dict[str, str] = {}
    for name in sorted(set(groups)):
        if (other := spellings.setdefault(folded(name), name)) != name:
            raise KnnPraatError(
                f'The groups "{other}" and "{name}" differ only in letter case or spacing. If they '
                "are one speaker, spell them alike in the table. If they are two, use "
                f"{option('literal_labels', True)}."
            )
