"""The columns by which answers are split or pooled."""

from __future__ import annotations

from knnpraat.objects import KNN, PatternList
from knnpraat.objects.numbers import GAP_WORDS
from knnpraat.objects.recipe import Reading


def values_in(patterns: PatternList, column: str, knn: KNN) -> list[str]:
    """Return a column's cells, empty where they are missing by the rule for the KNN's labels."""
    cells, reading = patterns.cells(column), knn.step(Reading)
    options = reading.options if reading else {}
    gaps = {*options.get("missing", ()), *(() if options.get("literal_labels") else GAP_WORDS)}
    if cells is patterns.groups or gaps.isdisjoint(cells):  # import has seen to the groups
        return cells
    return ["" if cell in gaps else cell for cell in cells]
