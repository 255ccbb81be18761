"""`train` against other classifiers on public data: `make accuracy`, or `accuracy.py [FOLDER]`.

The folder holds the files that are not ours to ship. Sets whose files are absent are left out.
"""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from data_sets import PUBLIC, QUIET, Labelled, built_in, imported, print_table
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import knnpraat as kp
from knnpraat.objects.labels import encode

# From the training part and the patterns to be answered, their labels.
Classifier = Callable[[Labelled, kp.PatternList], Any]

HILLENBRAND = {"label": "1:..$", "group": "1:^...", "missing": "0"}
FILES = {
    "Hillenbrand, steady state": ("hillenbrand_vowdata.dat", HILLENBRAND | {"features": "2..6"}),
    "Hillenbrand, 20 and 80 %": (
        "hillenbrand_vowdata.dat",
        HILLENBRAND | {"features": "2,3,8..10,14..16"},
    ),
    "Deterding": ("vowel-context.data", {"label": "14", "group": "2", "features": "4..13"}),
    "Dating": ("datingTestSet.txt", {"label": "4"}),
}
# With every row that has any feature, by train's own estimate.
WITH_GAPS = {
    "Hillenbrand, all 15 features": ("hillenbrand_vowdata.dat", HILLENBRAND, 92.5),
    "vote": ("vote.arff", {"label": "class"}, 92),
    "soybean": ("soybean.arff", {"label": "class"}, 90),
    "labor": ("labor.arff", {"label": "class"}, 85),
}


def data_sets(folder: Path) -> Iterator[tuple[str, Labelled]]:
    yield "Peterson & Barney", built_in("pb52", "F0..F3")
    yield "Pols & Van Nierop", built_in("pols73", "F1..F3,L1..L3")
    yield "Weenink", built_in("weenink85", "F0..F3")
    for title, (name, options) in FILES.items():
        if (folder / name).exists():
            data = imported(folder / name, **options)
            yield title, data.take(np.flatnonzero(data.patterns.complete))
    for title, load in (("Wine", load_wine), ("Breast cancer", load_breast_cancer)):
        features, labels = load(return_X_y=True)
        yield title, Labelled(kp.PatternList(features), kp.Categories(labels))


def ours(make: Callable[..., kp.KNN], **settings: Any) -> Classifier:
    def answer(training: Labelled, queries: kp.PatternList) -> list[str]:
        knn = make(*training, **settings, context=QUIET)
        return kp.to_categories(knn, queries, context=QUIET).labels

    return answer


def peer(*steps: Any) -> Classifier:
    return lambda training, queries: (
        make_pipeline(*steps)
        .fit(training.patterns.values, training.categories.labels)
        .predict(queries.values)
    )


def svm(training: Labelled, queries: kp.PatternList) -> Any:
    patterns = training.patterns
    grid = {"svc__C": [1, 10, 100], "svc__gamma": [0.25 / patterns.width, 1 / patterns.width]}
    folds = GroupKFold(5) if patterns.groups else 5
    search = GridSearchCV(make_pipeline(StandardScaler(), SVC()), grid, cv=folds)
    search.fit(patterns.values, training.categories.labels, groups=patterns.groups)
    return search.predict(queries.values)


CLASSIFIERS = {
    "Praat's defaults": ours(kp.to_knn_classifier),
    "`train --scale zscore`": ours(kp.train, scale="zscore", estimate=False),
    "`train`": ours(kp.train, estimate=False),
    "LDA": peer(LinearDiscriminantAnalysis()),
    "QDA": peer(StandardScaler(), QuadraticDiscriminantAnalysis(reg_param=1e-3)),
    "Forest": peer(RandomForestClassifier(300, random_state=0, n_jobs=-1)),
    "SVM": svm,
}


def accuracy(classifier: Classifier, data: Labelled) -> float:
    """In ten folds: the ith speaker in sorted order, or else the ith row, is in fold i % 10."""
    groups, right = data.patterns.groups, 0
    folds = (encode(groups)[1] if groups else np.arange(len(data.patterns))) % 10
    for fold in range(10):
        training, test = (data.take(np.flatnonzero(it)) for it in (folds != fold, folds == fold))
        right += np.sum(np.array(classifier(training, test.patterns)) == test.categories.labels)
    return 100 * right / len(folds)


def against_peers(folder: Path) -> Iterator[list[str]]:
    scores = []
    for title, data in data_sets(folder):
        scores.append([accuracy(classifier, data) for classifier in CLASSIFIERS.values()])
        yield [title, *(f"{it:.1f}" for it in scores[-1])]
    yield [f"**Mean of {len(scores)}**", *(f"**{it:.1f}**" for it in np.mean(scores, axis=0))]


def with_gaps_and_words(folder: Path) -> Iterator[list[str]]:
    def row(title: str, score: Any, target: float) -> list[str]:
        verdict = f"{target:g}" + ", missed" * (score.value < target)
        return [title, str(score.total), f"{score.value:.1f}", verdict]

    for title, (name, options, target) in WITH_GAPS.items():
        if (folder / name).exists():
            knn = kp.train(*imported(folder / name, **options), context=QUIET)
            yield row(title, knn.estimate, target)
    if (folder / "dimin.train").exists():
        knn = kp.train(*imported(folder / "dimin.train", label="13"), estimate=False, context=QUIET)
        score = kp.evaluate(knn, *imported(folder / "dimin.test", label="13"), context=QUIET)
        yield row("Dutch diminutives, the test file", score, 96)
    if (folder / "coronals.csv").exists():
        tracks = {"features": "F1,F2", "token": "vowel_id", "time": "percent"}
        data = imported(folder / "coronals.csv", label="vowel", **tracks)
        score = kp.train(*data, hold_out="word", context=QUIET).estimate
        yield row("Coronals, tracks of F1 and F2, words held out", score, 91)


if __name__ == "__main__":
    warnings.filterwarnings("ignore", module="sklearn")
    public = Path(sys.argv[1]) if sys.argv[1:] else PUBLIC
    print_table(["Data", *CLASSIFIERS], against_peers(public))
    print_table(["Data", "Rows", "`train`", "Target"], with_gaps_and_words(public))
