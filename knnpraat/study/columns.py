"""The columns by which answers are split or pooled."""

from __future__ import annotations

from collections.abc import Sequence

from knnpraat.arrays import Ints
from knnpraat.engine.resampling import rows_by_fold
from knnpraat.objects import KNN, NO_LABEL, PatternList
from knnpraat.objects.labels import encode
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


def rows_by_value(cells: Sequence[str]) -> dict[str, Ints]:
    """Return each value's rows. Numbers come in their order, and rows without a value last."""
    names, codes = encode([cell or NO_LABEL for cell in cells])
    rows = dict(zip(names, rows_by_fold(codes), strict=True))
    order = sorted(rows, key=lambda it: (it == "?", not it.isdecimal(), len(it) * it.isdecimal()))
    return {name: rows[name] for name in order}
