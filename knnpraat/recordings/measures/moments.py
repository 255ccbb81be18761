"""The four moments of the spectrum, which tell fricatives apart."""

from __future__ import annotations

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.recordings.measures.base import Excerpt, Measure

_SHORTEST_WINDOW = 0.02


class Moments(Measure):
    band = 11025

    def columns(self) -> list[str]:
        return ["cog", "spread", "skewness", "kurtosis"]

    def values(self, excerpt: Excerpt) -> Floats:
        import parselmouth

        (middle,) = excerpt.windows(np.array([0.5]), max(excerpt.duration / 2, _SHORTEST_WINDOW))
        tapered = (middle - middle.mean()) * np.hanning(len(middle))
        spectrum = parselmouth.Sound(tapered, excerpt.rate).to_spectrum()
        return np.array(
            [
                spectrum.get_centre_of_gravity(),
                spectrum.get_standard_deviation(),
                spectrum.get_skewness(),
                spectrum.get_kurtosis(),
            ]
        )

    def sentence(self) -> str:
        return (
            "The centre of gravity, standard deviation, skewness and kurtosis of the power "
            "spectrum (Forrest et al., 1988) were measured by Praat, in a Hann window over the "
            f"middle half of each token ({1000 * _SHORTEST_WINDOW:g} ms at least)."
        )
