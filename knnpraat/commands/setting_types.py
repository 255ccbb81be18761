"""The settings that several commands share."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Annotated

from knnpraat.commands.settings import About
from knnpraat.engine.resampling import Method
from knnpraat.engine.space import Metric, Scale
from knnpraat.engine.vote import Vote

_TOO_FEW = "Please select a value of k of at least 1, not {}."

Neighbours = Annotated[
    int,
    About("How many neighbours count. set-defaults can change the default.", 1, too_small=_TOO_FEW),
]
LargestK = Annotated[int, About("The largest k to try.", 1, too_small=_TOO_FEW)]
Voting = Annotated[
    Vote,
    About(
        "How a neighbour's vote falls with its distance.",
        spellings={
            "Inverse squared distance": Vote.INVERSE_SQUARED_DISTANCE,
            "Inverse distance": Vote.INVERSE_DISTANCE,
            "Inversed squared distance": Vote.INVERSE_SQUARED_DISTANCE,
            "Inversed distance": Vote.INVERSE_DISTANCE,
        },
    ),
]
Validating = Annotated[
    Method,
    About(
        "Which rows are held out together.", spellings={"10-fold cross-validation": Method.TEN_FOLD}
    ),
]
Scaling = Annotated[Scale, About("How to put the features on one scale.", extension=True)]
Measuring = Annotated[Metric, About("How differences add up to a distance.", extension=True)]
Seed = Annotated[int, About("The same seed gives the same result.", 0, 2**32 - 1, extension=True)]
Seeds = Annotated[int, About("How many candidates each round draws.", 1, 10_000)]
LearningRate = Annotated[float, About("How much the search radius shrinks each round.", 0)]


def unless_weighted(template: str) -> Callable[[Mapping[str, str]], str]:
    """Praat calls whatever it makes with feature weights `Output`."""
    return lambda names: "Output" if "weights" in names else template.format_map(names)
