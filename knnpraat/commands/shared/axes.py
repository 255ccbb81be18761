"""Which two features a picture shows, and which way its axes run."""

from __future__ import annotations

import re
from collections.abc import Sequence

from knnpraat.arrays import Floats
from knnpraat.errors import KnnPraatError
from knnpraat.objects import PatternList
from knnpraat.plots.plane import Frame
from knnpraat.wording import listed

# Normalized values are no longer in the unit that their heading names.
_HERTZ = re.compile(r"(?:[ _.]+|[ _.]*[(\[])Hz[)\]]?$", re.IGNORECASE)


def two_features(patterns: PatternList, x: str, y: str) -> PatternList:
    """Those asked for; or else F2 and F1; or else the first that hold numbers."""
    names = patterns.feature_names
    numeric = [name for name in names if name not in patterns.levels]
    if len(numeric) < 2:
        raise KnnPraatError(
            f"This picture needs two numeric features, and there is "
            f"{'only ' + numeric[0] if numeric else 'none'}. Import the table with more --features."
        )
    asked = [_feature(patterns, word) if word else None for word in (x, y)]
    if asked[0] is not None and asked[0] == asked[1]:
        raise KnnPraatError(f'Both axes would show "{asked[0]}". Give --x and --y two features.')
    formants = _formants(numeric)
    usual = formants[::-1] if x and formants else formants
    spare = (name for name in dict.fromkeys([*usual, *numeric]) if name not in asked)
    chosen = [next(spare) if name is None else name for name in asked]
    values = patterns.values[:, [names.index(name) for name in chosen]]
    return PatternList(
        values, chosen, normalization=patterns.normalization, row_ids=patterns.row_ids
    )


def _feature(patterns: PatternList, word: str) -> str:
    names = patterns.feature_names
    numbered = {str(number): name for number, name in enumerate(names, 1)}
    folded = {name.casefold(): name for name in names}
    name = word if word in names else (numbered | folded).get(word.casefold())
    if name is None:
        raise KnnPraatError(
            f'There is no feature "{word}". Give a number from 1 to {len(names)}'
            + (f", or one of {listed(names)}." if patterns.columns else ".")
        )
    if name in patterns.levels:
        raise KnnPraatError(
            f'"{name}" is nominal, and an axis needs numbers. Pick another feature.'
        )
    return name


def _formants(names: Sequence[str]) -> list[str]:
    """F2 and F1, if both are there: as `f2`, or failing that as `F2_Hz` or `F2 (Bark)`."""
    found = [[it for it in names if re.match(rf"\s*f{n}($|[ _.(\[])", it, re.I)] for n in (2, 1)]
    return [min(alike, key=len) for alike in found] if all(found) else []


def frame_for(pair: PatternList, points: Floats, named: bool) -> Frame:
    """Features that are not `named` go by their numbers."""
    names = [name if named else f"Feature {name}" for name in pair.feature_names]
    unit = f" ({pair.normalization.capitalize()})" if pair.normalization else ""
    titles = [_HERTZ.sub("", name) + unit if unit else name for name in names]
    return Frame.around(points, titles, reversed=names == _formants(names))
