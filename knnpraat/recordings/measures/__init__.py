"""The acoustic measures, one in each file."""

from __future__ import annotations

from knnpraat.errors import KnnPraatError, suggestion
from knnpraat.objects.recipe import Measuring
from knnpraat.recordings.measures.base import Measure
from knnpraat.recordings.measures.duration import Duration
from knnpraat.recordings.measures.formants import Formants
from knnpraat.recordings.measures.intensity import Intensity
from knnpraat.recordings.measures.mfcc import Mfcc
from knnpraat.recordings.measures.moments import Moments
from knnpraat.recordings.measures.pitch import Pitch
from knnpraat.wording import listed

MEASURES: dict[str, type[Measure]] = {
    "formants": Formants,
    "pitch": Pitch,
    "duration": Duration,
    "intensity": Intensity,
    "moments": Moments,
    "mfcc": Mfcc,
}


def measures_of(settings: Measuring) -> list[Measure]:
    """Return the measures that the settings name, in the order of the table's columns."""
    for name in settings.measures or [""]:
        if name not in MEASURES:
            raise KnnPraatError(
                f'There is no measure "{name}", only {listed(MEASURES)}.'
                + suggestion(name, MEASURES)
            )
    return [kind(settings) for name, kind in MEASURES.items() if name in settings.measures]
