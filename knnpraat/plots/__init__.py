"""Pictures from arrays and labels. Each kind draws on the axes that `canvas.render` gives it."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from importlib.util import find_spec

from knnpraat.errors import missing_extra


def require_matplotlib() -> None:
    """Call this before importing a module that draws.

    Jupyter sets MPLBACKEND for all that it starts, and matplotlib refuses to load where that
    backend is not installed. We need no backend, but the caller's own figures may.
    """
    if sys.modules.get("matplotlib"):
        return
    if find_spec("matplotlib") is None:
        raise missing_extra("Pictures need matplotlib", "plot")
    backend = os.environ.pop("MPLBACKEND", "")
    try:
        import matplotlib
    finally:
        if backend:
            os.environ["MPLBACKEND"] = backend
    if backend:
        with suppress(ValueError):
            matplotlib.rcParams["backend"] = backend
