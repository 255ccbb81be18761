"""The cosine distance agrees with scikit-learn's."""

import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_distances
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import knnpraat as kp
from tests.samples import classifier


@pytest.mark.parametrize(("rows", "features"), [(40, 3), (2000, 3), (500, 60)])
@pytest.mark.parametrize("scale", ["none", "zscore"])
def test_held_out_shares(rows, features, scale):
    random = np.random.RandomState(0)
    points = (random.randn(rows, features) + 1) * random.lognormal(size=(rows, 1))
    labels, groups = random.randint(0, 3, rows), np.arange(rows) % 4
    knn = classifier(kp.PatternList(points, groups=groups), labels, metric="cosine", scale=scale)
    peer = make_pipeline(
        StandardScaler() if scale == "zscore" else "passthrough",
        KNeighborsClassifier(5, weights="distance", metric="cosine"),
    )
    theirs = cross_val_predict(
        peer, points, labels, groups=groups, cv=LeaveOneGroupOut(), method="predict_proba"
    )
    ours = kp.cross_validate(knn, k=5, vote="inverse-distance", shares=True)[2]
    assert ours.values == pytest.approx(theirs, abs=1e-6)


def test_lengths_do_not_count_and_a_row_of_zeros_is_at_1():
    points = np.array([[1, 0], [3e-200, 3e-200], [-2e100, 0], [0, 0]])
    (row,) = kp.explain(
        classifier(points, "abcd", metric="cosine"), kp.PatternList([[5, 0]]), k=4, vote="flat"
    ).rows
    found = {it["label"]: it["distance"] for it in row["neighbours"]}
    theirs = cosine_distances([[5, 0]], [[1, 0], [1, 1], [-1, 0], [0, 0]])[0]
    assert [found[it] for it in "abcd"] == pytest.approx(theirs)
