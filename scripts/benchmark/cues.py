"""Whether `importance` finds the true cues, and claims nothing for the useless ones."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from data_sets import QUIET, print_table

import knnpraat as kp

STUDIES = 100
TOKENS = 20  # per speaker
# How far apart the two classes are in each feature, in standard deviations of a speaker's tokens.
CONTRASTS = {"strong": 2.0, "weak": 1.2, "useless": 0.0, "idle": 0.0}


def draw(random: np.random.RandomState, speakers: int) -> tuple[kp.PatternList, kp.Categories]:
    """Draw speakers who differ in where their tokens lie, and in how clear each cue is."""
    speaker = np.repeat(np.arange(speakers), TOKENS)
    labels, shape = np.arange(len(speaker)) % 2, (speakers, len(CONTRASTS))
    contrasts = np.array(list(CONTRASTS.values())) * (1 + 0.3 * random.randn(*shape))
    points = random.randn(len(speaker), len(CONTRASTS)) + 0.5 * random.randn(*shape)[speaker]
    points += (labels[:, None] - 0.5) * contrasts[speaker]
    return kp.PatternList(points, list(CONTRASTS), groups=speaker), kp.Categories(labels)


def outcome(knn: kp.KNN) -> list[bool]:
    cues = kp.importance(knn, context=QUIET).cues
    ranked, intervals = [it["name"] for it in cues], {it["name"]: it["interval"] for it in cues}
    low, high = intervals["useless"]
    return [ranked[0] == "strong", set(ranked[:2]) == {"strong", "weak"}, low <= 0 <= high, low > 0]


def with_fixed_settings(*data: Any) -> kp.KNN:
    return kp.set_defaults(kp.to_knn_classifier(*data, scale="zscore"), k=10, vote="flat")


def trained(*data: Any) -> kp.KNN:
    return kp.train(*data, estimate=False, context=QUIET)


def rows() -> Iterator[list[str]]:
    for name, make in {"k = 10 on z-scores": with_fixed_settings, "`train`": trained}.items():
        for speakers in (10, 30):
            random = np.random.RandomState(speakers)
            found = [outcome(make(*draw(random, speakers))) for _ in range(STUDIES)]
            yield [name, str(speakers), *(f"{100 * it:.0f} %" for it in np.mean(found, axis=0))]


def cues() -> None:
    headings = ["Strong cue first", "Both cues first", "Useless: covers 0", "Useless: above 0"]
    print_table(["Classifier", "Speakers", *headings], rows())
