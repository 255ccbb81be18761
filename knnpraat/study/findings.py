"""All that a report works out: the held-out score, its yardstick, and the cues that matter."""

from __future__ import annotations

from typing import NamedTuple

from knnpraat.engine.parallel import stage
from knnpraat.options import option
from knnpraat.study.classifier import Classifier
from knnpraat.study.held_out import HeldOut, Study, held_out
from knnpraat.study.importance import Importance, cues_of, importance_of, require_comparable
from knnpraat.study.yardstick import Yardstick, linear_yardstick

# Each cue takes two more validations. So unasked, cues are weighed only in a small study, and only
# if nothing is chosen anew in each fold.
_MOST_CUES_UNASKED, _MOST_CELLS_UNASKED = 8, 20_000


class Findings(NamedTuple):
    study: Study
    held_out: HeldOut
    yardstick: Yardstick | None
    importance: Importance | None


def findings_of(classifier: Classifier, study: Study, with_importance: bool | None) -> Findings:
    """Carry out the study. If `with_importance` is None, the cues are weighed if that is quick."""
    context, cues = classifier.context, cues_of(classifier.patterns)
    if with_importance:
        require_comparable(cues)
    elif with_importance is None and len(cues) > 1 and not study.within:
        data = classifier.data
        is_small = len(cues) <= _MOST_CUES_UNASKED and data.features.size <= _MOST_CELLS_UNASKED
        with_importance = is_small and classifier.fits_once(data)
        if not with_importance:
            context.detail(f"For the cues that matter, add {option('importance', True)}.")
    first, second, third = (stage(context.progress, number, 3) for number in range(3))
    found = held_out(classifier, study, first)
    yardstick = linear_yardstick(found, second)
    importance = importance_of(found, cues, third) if with_importance else None
    return Findings(study, found, yardstick, importance)
