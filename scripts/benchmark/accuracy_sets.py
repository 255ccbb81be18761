"""The public data on which `train` meets its peers. A set whose file is absent is left out."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from data_sets import Labelled, built_in, imported
from sklearn import datasets

import knnpraat as kp
from knnpraat.objects.labels import encode, present

HILLENBRAND = {"label": "1:..$", "group": "1:^...", "missing": "0"}
# Each title has its file, and the options with which that is imported.
Files = Mapping[str, tuple[str, dict[str, Any]]]

SPEECH: Files = {
    "Hillenbrand, steady state": ("hillenbrand_vowdata.dat", HILLENBRAND | {"features": "2..6"}),
    "Hillenbrand, 20 and 80 %": (
        "hillenbrand_vowdata.dat",
        HILLENBRAND | {"features": "2,3,8..10,14..16"},
    ),
    "Deterding": ("vowel-context.data", {"label": "14", "group": "2", "features": "4..13"}),
    "Spoken digits": ("mfcc-600.csv", {"label": r"file:^\d", "group": "file:[a-z]+"}),
}
IDAHOANS: Files = {
    "Idahoans": ("idahoans.csv", {"label": "vowel", "group": "speaker", "features": "F1..F3"})
}
OTHERS: Files = {
    "Dating": ("datingTestSet.txt", {"label": "4"}),
    "Sonar": ("sonar.arff", {"label": "class"}),
    "Glass": ("glass.arff", {"label": "Type"}),
    "Parkinson's": ("parkinsons.data", {"label": "status", "group": r"name:S\d+"}),
    "Penguins": (
        "penguins.csv",
        {"label": "sex", "features": "bill_length_mm..body_mass_g", "no_group": True},
    ),
    "Midpoints": ("midpoints.csv", {"label": "vowel", "group": "word", "features": "F1..F3"}),
}
REGRESSIONS: Files = {
    "Penguins' mass": (
        "penguins.csv",
        {"label": "body_mass_g", "features": "bill_length_mm..flipper_length_mm", "no_group": True},
    ),
    "Hillenbrand's F0": (
        "hillenbrand_vowdata.dat",
        HILLENBRAND | {"label": "3", "features": "2,4..6"},
    ),
}


def _read(folder: Path, files: Files) -> Iterator[tuple[str, Labelled]]:
    """Yield the sets without their incomplete rows, which the peers cannot take."""
    for title, (name, options) in files.items():
        if (folder / name).exists():
            data = imported(folder / name, **options)
            usable = data.patterns.complete & present(data.categories.labels)
            yield title, data.take(np.flatnonzero(usable))


def _bundled(features: Any, labels: Any) -> Labelled:
    return Labelled(kp.PatternList(features), kp.Categories(labels))


def _vowels() -> Iterator[tuple[str, Labelled]]:
    yield "Peterson & Barney", built_in("pb52", "F0..F3")
    yield "Pols & Van Nierop", built_in("pols73", "F1..F3,L1..L3")
    yield "Weenink", built_in("weenink85", "F0..F3")


def speech_sets(folder: Path) -> Iterator[tuple[str, Labelled]]:
    yield from _vowels()
    yield from _read(folder, {**SPEECH, **IDAHOANS})


def general_sets(folder: Path) -> Iterator[tuple[str, Labelled]]:
    yield from _vowels()
    yield from _read(folder, {**SPEECH, **OTHERS})
    yield "Wine", _bundled(*datasets.load_wine(return_X_y=True))
    yield "Breast cancer", _bundled(*datasets.load_breast_cancer(return_X_y=True))


def regression_sets(folder: Path) -> Iterator[tuple[str, Labelled]]:
    yield "Peterson & Barney's F3", built_in("pb52", "F0..F2", label="F3")
    yield from _read(folder, REGRESSIONS)
    yield "Diabetes", _bundled(*datasets.load_diabetes(return_X_y=True))
    yield "Friedman's first", _bundled(*datasets.make_friedman1(500, noise=1, random_state=0))
    yield "Friedman's third", _bundled(*datasets.make_friedman3(500, noise=0.1, random_state=0))


def outer_folds(data: Labelled) -> Iterator[tuple[Labelled, Labelled]]:
    """Yield training and test parts. The ith speaker as sorted, or else row, is in fold i % 10."""
    groups = data.patterns.groups
    folds = (encode(groups)[1] if groups else np.arange(len(data.patterns))) % 10
    for fold in np.unique(folds):
        yield data.take(np.flatnonzero(folds != fold)), data.take(np.flatnonzero(folds == fold))
