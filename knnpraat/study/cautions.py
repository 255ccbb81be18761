"""What someone who has let `train` decide everything should check before publishing its figure."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from knnpraat.engine.dataset import Dataset, renumbered
from knnpraat.objects import PatternList
from knnpraat.options import option
from knnpraat.study.held_out import HeldOut
from knnpraat.wording import listed

# A column whose values recur so often, on average, names something rather than measures it.
_RECURRING = 4
_NEARLY_ALL = 99  # percent


def cautions(found: HeldOut) -> Iterator[str]:
    validation = found.validation
    classifier, patterns = validation.classifier, validation.classifier.patterns
    if found.within:
        yield (
            "The stored KNN is one for all rows. For this analysis in a report, give "
            f"{option('within', found.within)} there too."
        )
    by_row = not (found.within or patterns.groups or validation.unit)
    if by_row and (names := _recurring_columns(patterns, classifier.knn.labels)):
        yield (
            "No column is taken for the speaker, so single rows were held out. If a speaker has "
            f"several, that flatters the figure: name their column with {option('group')}, "
            f"perhaps {listed(names, 'or', most=4)}."
        )
    is_perfect = classifier.classes and found.card.value >= _NEARLY_ALL
    if is_perfect and (codes := list(_codes_of_the_class(classifier.data))):
        yield (
            f"Each value of {listed(patterns.feature_names[it] for it in codes)} occurs in only "
            f"one class. If that is the label in another form, leave it out: {option('ignore')}."
        )


def _recurring_columns(patterns: PatternList, labels: list[str]) -> list[str]:
    """Name the columns that could hold speakers, those with the most values first."""
    counts = {}
    for name, cells in patterns.other_columns.items():
        values = len(set(cells))
        is_the_label = len(set(zip(cells, labels, strict=True))) == values == len(set(labels))
        if 2 < values <= len(cells) / _RECURRING and not is_the_label:
            counts[name] = values
    return sorted(counts, key=lambda name: -counts[name])


def _codes_of_the_class(data: Dataset) -> Iterator[int]:
    for column, values in enumerate(data.features.T):
        codes = renumbered(values)
        classes = np.zeros(codes.max() + 1, np.int64)
        classes[codes] = data.targets
        if len(classes) <= data.size / _RECURRING and (classes[codes] == data.targets).all():
            yield column
