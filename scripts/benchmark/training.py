"""How long `train` and permutations take, from the shell."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from statistics import median
from typing import Any

import numpy as np
from data_sets import PUBLIC, QUIET, ROOT, built_in, print_table
from jobs import vowels
from shell import FOLDER, Process, shell
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GridSearchCV, LeaveOneGroupOut
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

import knnpraat as kp
from knnpraat.engine.resampling import FOLDS
from knnpraat.engine.steps.tune import KS
from knnpraat.objects.labels import encode

TURNS = 3


def seconds(work: Callable[[], Any], turns: int = TURNS) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return median(once() for _ in range(turns))


def row(title: str, measured: str, target: str, met: bool) -> list[str]:
    return [title, measured, target + ", missed" * (not met)]


def train(file: object, options: str) -> Process:
    process = shell("training.knnpraat", f"train {options}", afresh=True)
    process.words.append(str(file))
    return process


def search_in_scikit_learn() -> None:
    """One of the eleven searches of `train` and its estimate: four spaces, ten k and two votes."""
    patterns, categories = built_in("pb52", "F0..F3")
    speakers = encode(patterns.groups)[1]
    rows = speakers % FOLDS != 0
    lda = [LinearDiscriminantAnalysis(solver="eigen", shrinkage=it) for it in (None, "auto")]
    grid = {
        "space": ["passthrough", StandardScaler(), *lda],
        "knn__n_neighbors": KS,
        "knn__weights": ["uniform", "distance"],
    }
    model = Pipeline([("space", "passthrough"), ("knn", KNeighborsClassifier())])
    GridSearchCV(model, grid, cv=LeaveOneGroupOut(), n_jobs=-1).fit(
        patterns.values[rows], np.array(categories.labels)[rows], groups=speakers[rows]
    )


def training_rows() -> Iterator[list[str]]:
    ours = seconds(train(ROOT / "knnpraat/data/pb52.tsv", "--label Vowel"))
    yield row("`train` on Peterson & Barney", f"{ours:.1f} s", "5 s", ours <= 5)
    theirs = (FOLDS + 1) * seconds(search_in_scikit_learn, turns=1)
    title = "The same nested search in scikit-learn, as 11 times one of its searches"
    ratio = theirs / ours
    yield row(title, f"{theirs:.0f} s; `train` is {ratio:.0f}× as fast", "20×", ratio >= 20)

    points, labels = vowels(200_000)
    speakers = {"speaker": [str(it // 400) for it in range(len(points))]}
    table = kp.PatternList(points, ["F0", "F1", "F2", "F3"], other_columns=speakers)
    file = FOLDER / "speakers.csv"
    kp.save(table, kp.Categories(labels, "vowel"), file=file, force=True, context=QUIET)
    large = train(file, "--label vowel")
    took, memory = seconds(large), large.peak_megabytes()
    title, met = "`train` on 200,000 vowels of 500 speakers", took <= 120 and memory <= 1000
    yield row(title, f"{took:.0f} s, {memory:.0f} MB", "120 s, 1 GB", met)

    if (file := PUBLIC / "idahoans.csv").exists():
        merger = "--label vowel --where vowel=AA,AO --scale zscore -k 5 --vote flat"
        took = seconds(train(file, f"{merger} --within speaker --permutations 1000"))
        title = "1,000 permutations of two vowels within each of ten speakers"
        yield row(title, f"{took:.1f} s", "20 s", took <= 20)


def training() -> None:
    print_table(["Job", "Measured", "Target"], training_rows())
