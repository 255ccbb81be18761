"""Jobs that must not repeat work, and jobs that must be no slower than in version 0.2.0."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np
from data_sets import QUIET, ROOT
from jobs import Peer, Race, vowels
from shell import FOLDER, Process, in_earlier_version, shell
from sklearn.neighbors import KNeighborsClassifier
from training import train

import knnpraat as kp
from knnpraat.sklearn import KNNClassifier

VOWELS = ROOT / "knnpraat/data/pb52.tsv"
CALLS = 200
TRAININGS = 20


def one_row_at_a_time() -> Iterator[Race]:
    def predict_each(model: Any, rows: np.ndarray) -> list[int]:
        return [model.predict(row[None])[0] for row in rows]

    random = np.random.RandomState(0)
    for count, width in ((200_000, 4), (3000, 768)):
        points, labels = random.randn(count, width), random.randint(10, size=count)
        rows = random.randn(CALLS, width)
        ours = KNNClassifier(5, vote="inverse-distance", scale="none", metric="euclidean")
        theirs = KNeighborsClassifier(5, weights="distance")
        ours, theirs = (
            partial(predict_each, it.fit(points, labels), rows) for it in (ours, theirs)
        )
        title = f"The estimator's `predict`, {CALLS} times one row, against {count:,} × {width}"
        peer = Peer("scikit-learn", theirs, list.__eq__, slowdown=3)
        yield Race(title, ours, [peer], one_thread=True)


def report_after_train() -> Iterator[Race]:
    """The figures are left out, as those are work of their own."""
    trained = partial(kp.train, VOWELS, label="Vowel", context=QUIET)
    knn = trained()

    def report() -> Any:
        with patch.dict(sys.modules, {"matplotlib": None}):  # as without the extra
            page = FOLDER / "study.html"
            return kp.report(knn, output=page, force=True, context=QUIET)

    peer = Peer(
        "our `train`", trained, lambda ours, knn: ours.value == knn.estimate.value, slowdown=0.2
    )
    title = "`report` on Peterson & Barney, without figures"
    yield Race(title, report, [peer], one_thread=True)


def same_value(ours: str, theirs: str) -> bool:
    return bool(json.loads(ours)["value"] == json.loads(theirs)["value"])


def permutations() -> Iterator[Race]:
    options = "--label Vowel --json --jobs 1"
    once = train(VOWELS, options)

    def many_times() -> str:
        """A single short run would be at the mercy of the machine's load at that moment."""
        return [once() for _ in range(TRAININGS)][-1]

    peer = Peer("one `train`", many_times, same_value, slowdown=60, share=TRAININGS)
    title = "`knnpraat train --permutations 100` on Peterson & Barney"
    ours = train(VOWELS, f"{options} --permutations 100")
    yield Race(title, ours, [peer], one_thread=True, turns=1)


def leave_one_out_beside_earlier() -> Iterator[Race]:
    points, labels = vowels(200_000)
    np.savez(FOLDER / "vowels.npz", X=points, y=np.char.add("v", labels.astype(str)))

    def estimate(workspace: str, version: Any) -> Process:
        version(shell(workspace, "import vowels.npz --sheet X --label y --name v", afresh=True))()
        version(shell(workspace, "to-knn-classifier v"))()
        return version(shell(workspace, "get-accuracy-estimate -k 10 --json --jobs 1"))

    peer = Peer("knnpraat 0.2.0", estimate("old", in_earlier_version), same_value, slowdown=1)
    title = "`knnpraat get-accuracy-estimate -k 10`, 200,000 vowels"
    yield Race(title, estimate("new", lambda it: it), [peer], one_thread=True)


WAITING_JOBS = {
    "one-row": one_row_at_a_time,
    "report": report_after_train,
    "permutations": permutations,
    "beside-0.2.0": leave_one_out_beside_earlier,
}
