"""Reducing a speech model's thousand or more values per token to their principal components."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.engine.parallel import working_with
from knnpraat.objects.recipe import Measuring

_MOST_COMPONENTS = 64
# With fewer tokens to a component, the last ones would describe those tokens and no others.
_TOKENS_PER_COMPONENT = 4
_BLOCK_ROWS = 2048


def columns(settings: Measuring, tokens: int, width: int) -> list[str]:
    return [f"layer{settings.layer}_pc{n}" for n in range(1, 1 + _count(settings, tokens, width))]


def reduced(values: Floats, settings: Measuring) -> tuple[Floats, Measuring]:
    """Return (tokens, components). If the settings have no axes yet, find and add them."""
    with working_with(1, None):  # more threads would change the last digits
        centre, axes = settings.centre, settings.axes
        if centre is None or axes is None:
            centre = values.mean(axis=0, dtype=np.float64)
            scatter = sum(block.T @ block for block in _centred(values, centre))
            # Each value counts alike, or the few that are very large would make up the axes.
            spreads = np.sqrt(np.diag(scatter) / len(values))[:, None]
            spreads[spreads == 0] = 1
            axes = np.linalg.eigh(scatter / (spreads * spreads.T))[1][:, ::-1]
            axes = axes[:, : _count(settings, *values.shape)]
            axes = axes * np.sign(axes.sum(axis=0)) / spreads  # an axis may point either way
        scores = np.vstack([block @ axes for block in _centred(values, centre)])
    return scores, replace(settings, centre=centre, axes=axes)


def _count(settings: Measuring, tokens: int, width: int) -> int:
    if settings.axes is not None:
        return int(settings.axes.shape[1])
    return max(1, min(_MOST_COMPONENTS, tokens // _TOKENS_PER_COMPONENT, width))


def _centred(values: Floats, centre: Floats) -> Iterator[Floats]:
    return (values[at : at + _BLOCK_ROWS] - centre for at in range(0, len(values), _BLOCK_ROWS))
