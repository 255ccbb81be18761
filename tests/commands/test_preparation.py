import math
from collections import Counter

import numpy as np
import pytest

import knnpraat as kp
from knnpraat import KnnPraatError, PatternList
from tests.samples import labelled


def test_a_split_is_stratified_and_loses_no_row():
    patterns, categories = labelled("iris")
    train, train_labels, test, test_labels = kp.split(patterns, categories)
    assert Counter(test_labels.labels) == {"1": 15, "2": 15, "3": 15}
    rows = zip(
        [*train.values.tolist(), *test.values.tolist()],
        train_labels.labels + test_labels.labels,
        strict=True,
    )
    assert sorted(rows) == sorted(zip(patterns.values.tolist(), categories.labels, strict=True))
    assert kp.split(patterns, categories, seed=1)[2] != test


def test_a_split_by_group_keeps_speakers_whole(vowels):
    made = vowels.json("split train --by-group --test 0.25 --name s")["created"]
    assert [it["name"] for it in made] == ["s_train", "s_train", "s_test", "s_test"]
    train, test = (set(vowels.object(f"PatternList:s_{it}").groups) for it in ("train", "test"))
    assert (len(train), len(test), train & test) == (28, 10, set())
    assert "one side empty" in vowels.refuses("split train --test 0")


def test_each_normalization_by_hand():
    patterns = PatternList(
        [[100, 400], [400, 1600], [200, math.nan], [50, 10], [70, 30]], groups="aaabb"
    )
    lobanov = kp.normalize(patterns, method="lobanov").values
    assert lobanov[:, 1] == pytest.approx(
        [-(0.5**0.5), 0.5**0.5, math.nan, -(0.5**0.5), 0.5**0.5], nan_ok=True
    )
    assert kp.normalize(patterns, method="nearey").values[0] == pytest.approx(
        np.log([0.25, 1]), abs=1e-12
    )
    assert kp.normalize(patterns, method="log").values[0] == pytest.approx(np.log([100, 400]))
    assert kp.normalize(PatternList([[1000]]), method="bark").values[0, 0] == pytest.approx(
        8.5114, abs=1e-4
    )


def test_normalizing_leaves_nominal_features_alone_and_records_every_step():
    patterns = PatternList.from_columns({"F1": [1, 2], "w": ["a", "b"]}, groups="ss")
    twice = kp.normalize(kp.normalize(patterns, method="log"))
    assert (twice.words(1), twice.normalization) == (["a", "b"], "log+lobanov")


@pytest.mark.parametrize(
    ("values", "groups", "method", "error"),
    [
        ([1, 2, 3], "aab", "lobanov", 'speaker "b" has only one token for F1'),
        ([1, 2, 0.1, 0.1, 0.1], "aabbb", "lobanov", 'speaker "b" has the same value, 0.1'),
        ([1, 2], None, "lobanov", "needs groups"),
        ([1, 0], "aa", "nearey", "row 2 has 0 for F1"),
        ([1, 0], None, "log", "--missing 0"),
        ([-1, 0], None, "bark", "row 1 has -1"),
    ],
)
def test_what_cannot_be_normalized_is_named(values, groups, method, error):
    with pytest.raises(KnnPraatError, match=error):
        kp.normalize(PatternList.from_columns({"F1": values}, groups=groups), method=method)


def test_extra_features_are_ignored_unless_they_went_into_nearey_s_mean():
    formants = {"F1": [300, 700, 350], "F2": [2200, 1100, 800]}
    labels = kp.Categories("iau")

    def classify(method, **extra):
        train, test = (
            kp.normalize(PatternList.from_columns(columns, groups="sss"), method=method)
            for columns in (formants, extra | formants)
        )
        return kp.to_categories(kp.to_knn_classifier(train, labels), test).labels

    assert classify("lobanov", duration=[0.1, 0.2, 0.3]) == labels.labels
    assert classify("nearey", word=["a", "b", "c"]) == labels.labels
    with pytest.raises(KnnPraatError, match="have duration, which the KNN lacks"):
        classify("nearey", duration=[0.1, 0.2, 0.3])
