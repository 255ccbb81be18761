"""Whether the figures mean what they say, on data whose truth is known."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from data_sets import QUIET, Labelled, built_in, print_table

import knnpraat as kp

STUDIES = 1000
TRAINED_STUDIES = 100  # each takes a hundred times as long
DRAWS = 30
TOKENS = 20  # per speaker
NEW_SPEAKERS = 400  # on whom a classifier's true accuracy is measured
PERMUTATIONS = 19  # so that an exact test has p = 0.05 in just 5 percent of the studies


class Source(NamedTuple):
    """Speakers who differ in where their tokens lie, and in how far apart their classes are."""

    within: bool  # whether a speaker has both classes, as with vowels, or one, as with dialects
    contrast: float = 1.5
    features: int = 3
    scatter: float = 1  # of a speaker's tokens; the speakers' own is 0.7

    def draw(self, random: np.random.RandomState, speakers: int) -> Labelled:
        return Labelled(*self.sets(random, speakers, 1))

    def sets(self, random: np.random.RandomState, speakers: int, count: int) -> list[Any]:
        """So many independent sets of features of the same tokens, and then their labels."""
        speaker = np.repeat(np.arange(speakers), TOKENS)
        labels = (np.arange(len(speaker)) if self.within else speaker) % 2
        made = []
        for _ in range(count):
            points = self.scatter * random.randn(len(speaker), self.features)
            points += 0.7 * random.randn(speakers, self.features)[speaker]
            clarity = self.contrast * (1 + 0.4 * random.randn(speakers))
            points[:, 0] += (labels - 0.5) * clarity[speaker]
            made.append(kp.PatternList(points, groups=speaker))
        # They are columns of one table.
        return [*(replace(it, row_ids=made[0].row_ids) for it in made), kp.Categories(labels)]


def fixed(data: Labelled) -> kp.KNN:
    return kp.set_defaults(kp.to_knn_classifier(*data, scale="zscore"), k=10, vote="flat")


def held_out(knn: kp.KNN, **settings: Any) -> Any:
    scores: list[Any] = []
    kp.cross_validate(knn, **settings, context=QUIET._replace(report=scores.append))
    return scores[0]


def trained(data: Labelled) -> kp.KNN:
    """It tries normalization and blends. One space keeps thousands of these affordable."""
    return kp.train(*data, scale="zscore", estimate=False, context=QUIET)


def true_accuracy(knn: kp.KNN, source: Source, random: np.random.RandomState) -> float:
    new = source.draw(random, NEW_SPEAKERS)
    answers = kp.to_categories(knn, new.patterns, context=QUIET).labels
    return 100 * float(np.mean(np.equal(answers, new.categories.labels)))


def verdict(value: float, text: str, at_least: float = -np.inf, at_most: float = np.inf) -> str:
    return text.format(value) + ", missed" * (not at_least <= value <= at_most)


SOURCES = {
    "within speakers": Source(within=True),
    "between speakers": Source(within=False),
    "between speakers whose tokens are all alike": Source(False, contrast=3, scatter=0.1),
}


def study_row(
    speakers: int, design: str, make: Callable[[Labelled], kp.KNN], count: int
) -> list[str]:
    source = SOURCES[design]
    random = np.random.RandomState(speakers + source.within)
    errors, widths, covered, differences, chances = [], [], [], [], []
    for number in range(count):
        first, second, labels = source.sets(random, speakers, 2)
        knns = [make(Labelled(it, labels)) for it in (first, second)]
        score, truth = held_out(knns[0]), true_accuracy(knns[0], source, random)
        errors.append(abs(score.value - truth))
        widths.append(score.interval[1] - score.interval[0])
        covered.append(score.interval[0] <= truth <= score.interval[1])
        differences.append(kp.compare(*knns, context=QUIET).p_value)
        noise = make(source._replace(contrast=0).draw(random, speakers))
        chances.append(held_out(noise, permutations=PERMUTATIONS, shuffle_seed=number).p_value)
    needed = 2 * np.quantile(errors, 0.95)
    return [
        str(speakers),
        design,
        verdict(100 * np.mean(covered), "{:.1f} %", at_least=92),
        verdict(np.mean(widths) / needed, "{:.2f}×", at_most=1.5),
        *(
            verdict(100 * np.mean(np.less_equal(it, 0.05)), "{:.1f} %", at_most=8)
            for it in (chances, differences)
        ),
    ]


def studies(
    make: Callable[[Labelled], kp.KNN] = fixed,
    count: int = STUDIES,
    sizes: tuple[int, ...] = (10, 30),
) -> None:
    headings = ["Speakers", "Labels vary", "Covered (92 %)", "Width (1.5×)"]
    headings += ["Permutations, p ≤ 0.05 (8 %)", "`compare`, p ≤ 0.05 (8 %)"]
    print_table(headings, (study_row(*it, make, count) for it in product(sizes, SOURCES)))


def bias_of_train(source: Source, random: np.random.RandomState) -> float:
    knn = kp.train(*source.draw(random, 20), context=QUIET)
    return knn.estimate.value - true_accuracy(knn, source, random)


def train_on_noise(random: np.random.RandomState) -> float:
    noise = kp.PatternList(random.randn(60, 200)), kp.Categories(np.arange(60) % 2)
    return kp.train(*noise, context=QUIET).estimate.value


def gain_of_equal_priors(vowels: Labelled, random: np.random.RandomState) -> float:
    labels = np.array(vowels.categories.labels)
    rare = np.isin(labels, random.choice(np.unique(labels), 5, replace=False))
    data = vowels.take(np.flatnonzero(~rare | (random.rand(len(labels)) < 0.15)))
    equal, usual = (kp.train(*data, priors=it, context=QUIET) for it in ("equal", "data"))
    return equal.estimate.balanced_accuracy - usual.estimate.balanced_accuracy


def suspects_found(vowels: Labelled, random: np.random.RandomState) -> float:
    patterns, categories = (it.copy() for it in vowels)
    spoilt = random.choice(len(patterns), 30, replace=False)
    for row in spoilt[:15]:
        others = sorted(set(categories.labels) - {categories.labels[row]})
        categories.labels[row] = str(random.choice(others))
    patterns.values[spoilt[15:], patterns.feature_names.index("F2")] *= 2
    listed = [it["row"] - 1 for it in kp.outliers(patterns, categories, top=60).rows]
    return float(np.isin(spoilt, listed).sum())


def draw_rows() -> Iterator[list[str]]:
    vowels = built_in("pb52", "F0..F3")
    trials = {
        "`train` on noise, 60 × 200: accuracy": (train_on_noise, 45, 55),
        "`train`, 20 speakers: its estimate less the true accuracy": (
            partial(bias_of_train, Source(within=True)),
            -1.5,
            1.5,
        ),
        "`train`, 20 speakers of one label each and no contrast: accuracy": (
            lambda random: (
                kp.train(*Source(False, 0).draw(random, 20), context=QUIET).estimate.value
            ),
            45,
            55,
        ),
        "Five vowels cut to 15 %: what `--priors equal` gains in balanced accuracy": (
            lambda random: gain_of_equal_priors(vowels, random),
            6,
            100,
        ),
        "`outliers`: of 30 spoilt vowels, those in the top 60": (
            lambda random: suspects_found(vowels, random),
            25,
            30,
        ),
    }
    for title, (trial, low, high) in trials.items():
        mean = np.mean([trial(np.random.RandomState(seed)) for seed in range(DRAWS)])
        yield [title, verdict(mean, "{:.1f}", low, high), f"{low:g} to {high:g}"]


def draws() -> None:
    print_table(["Trial", f"Mean of {DRAWS} draws", "Target"], draw_rows())


HONESTY_JOBS = {
    "draws": draws,
    "studies": studies,
    "trained-studies": partial(studies, trained, TRAINED_STUDIES, (10,)),
}
