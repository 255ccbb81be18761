"""Names for the kinds of array that the package passes around."""

from typing import Any, TypeAlias

import numpy as np

Floats: TypeAlias = np.ndarray[Any, np.dtype[np.float64]]
Ints: TypeAlias = np.ndarray[Any, np.dtype[np.int64]]
Bools: TypeAlias = np.ndarray[Any, np.dtype[np.bool_]]

# Sums of squares of differences between such numbers still fit in a float64.
LARGEST_MAGNITUDE = 1e150
