"""Categories and Strings."""

from __future__ import annotations

from collections.abc import Iterator

from knnpraat.commands.declaration import command
from knnpraat.commands.praat.checks import Natural, answer, text_answer
from knnpraat.errors import KnnPraatError
from knnpraat.objects import Categories, Strings
from knnpraat.results import Report


@command("Get number of categories")
def get_number_of_categories(categories: Categories) -> Report:
    """Count the labels, repeated ones too."""
    return answer(len(categories), " categories")


@command("Get number of differences")
def get_number_of_differences(first: Categories, second: Categories) -> Report:
    """Count the rows in which two Categories disagree."""
    return answer(_differences(first, second), " differences")


@command("Get fraction different")
def get_fraction_different(first: Categories, second: Categories) -> Report:
    """Give the share of the rows in which two Categories disagree."""
    return answer(_differences(first, second) / max(len(first), 1), " (fraction different)")


@command("Append category", "Append 1 category", edits=True)
def append_category(categories: Categories, *, category: str) -> None:
    """Add a label at the end."""
    categories.labels.append(category)


@command("To unique Categories", makes="{categories}_uniq")
def to_unique_categories(categories: Categories) -> Categories:
    """List each label once, in sorted order."""
    return Categories(sorted(set(categories.labels)))


@command("Join", makes="{first}_{second}")
def join(first: Categories, second: Categories) -> Categories:
    """Glue each label of the first to the second's label for the same row."""
    return Categories([one + other for one, other in _pairs(first, second)])


@command("To Strings", makes="{categories}")
def to_strings(categories: Categories) -> Strings:
    """Copy the labels into a Strings, from which a script can get them one by one."""
    if not categories.labels:
        raise KnnPraatError("There should be at least one category present, and there is none.")
    return Strings(categories.labels)


@command("Get number of strings")
def get_number_of_strings(strings: Strings) -> Report:
    """Count the texts."""
    return answer(len(strings.strings), " strings")


@command("Get string")
def get_string(strings: Strings, *, position: Natural) -> Report:
    """Give one of the texts. As in Praat, one past the end is empty."""
    return text_answer(strings.strings[position - 1] if position <= len(strings.strings) else "")


@command("List all strings")
def list_all_strings(strings: Strings) -> Report:
    """Give all the texts, for a string vector."""
    return Report(list(strings.strings), "\n".join(strings.strings))


@command("To Categories", makes="{strings}")
def to_categories(strings: Strings) -> Categories:
    """Use the texts as labels."""
    return Categories(strings.strings)


def _differences(first: Categories, second: Categories) -> int:
    return sum(one != other for one, other in _pairs(first, second))


def _pairs(first: Categories, second: Categories) -> Iterator[tuple[str, str]]:
    if len(first) != len(second):
        raise KnnPraatError(
            f"The two lists should have equal sizes, but have {len(first)} and {len(second)}."
        )
    return zip(first.labels, second.labels, strict=True)
