import numpy as np
import pytest
from skrebate import ReliefF

import knnpraat as kp
from knnpraat import Categories, KnnPraatError, PatternList
from tests import plain
from tests.samples import awkward_points, classifier, labelled


def scores(patterns, labels, **settings):
    reports = []
    kp.to_feature_weights_relief(
        patterns, Categories(labels), **settings, context=kp.Context(report=reports.append)
    )
    return reports[0].scores


def noisy_iris(seed):
    patterns, categories = labelled("iris")
    noise = np.random.RandomState(seed).uniform(0, 10, (150, 3))
    return PatternList(np.hstack([patterns.values, noise])), categories


def test_relief_by_hand():
    assert scores(PatternList([[0], [0.1], [0.9], [1]]), "aabb") == pytest.approx([0.75])


@pytest.mark.parametrize("seed", range(25))
def test_relief_agrees_with_a_plain_loop(seed):
    random = np.random.RandomState(seed)
    points, k = awkward_points(random, 30, 3), random.randint(1, 9)
    labels = ["lonely", *random.choice(list("abc"), 29, p=[0.6, 0.3, 0.1])]
    words = random.choice(list("uvw"), 30)
    patterns = PatternList.from_columns({**dict(zip("xyz", points.T, strict=True)), "word": words})
    right = plain.relief(patterns.values.tolist(), labels, k, nominal={3})
    assert scores(patterns, labels, k=k) == pytest.approx(right, abs=1e-9)


def test_relief_agrees_with_skrebate():
    # skrebate's time grows with the square of the rows, so these are just twenty speakers.
    patterns, categories = (it.take(np.arange(400)) for it in labelled("pb52"))
    classes = np.unique(categories.labels, return_inverse=True)[1]
    peer = ReliefF(n_neighbors=10).fit(patterns.values, classes)
    assert scores(patterns, categories.labels, k=10) == pytest.approx(
        peer.feature_importances_, abs=1e-6
    )


def test_relief_ranks_noise_last_and_holds_no_negative_weight():
    patterns, categories = noisy_iris(0)
    found = scores(patterns, categories.labels, k=10)
    assert set(np.argsort(found)[:3]) == {4, 5, 6}
    harmful = PatternList([[0, 0], [0.1, 1], [0.9, 0], [1, 1]])
    assert scores(harmful, "aabb")[1] < 0
    assert kp.to_feature_weights_relief(harmful, Categories("aabb")).weights[1] == 0


def test_relief_on_degenerate_data():
    assert scores(PatternList(np.ones((4, 2))), "aabb") == [0, 0]
    with pytest.raises(KnnPraatError, match='one class "a"'):
        scores(PatternList([[1], [2]]), "aa")


def test_the_wrapper_gains_ten_points_on_held_out_rows_of_noisy_iris():
    gains = []
    for seed in range(20):
        parts = kp.split(*noisy_iris(seed), seed=seed)
        knn = kp.to_knn_classifier(*parts[:2])
        weights = kp.to_feature_weights(knn, seed=seed)
        gains.append(
            kp.evaluate(knn, *parts[2:], weights).value - kp.evaluate(knn, *parts[2:]).value
        )
    assert np.mean(gains) >= 10


def test_each_wrapper_setting_changes_the_result():
    parts = kp.split(*noisy_iris(0))
    knn, quick = kp.to_knn_classifier(*parts[:2]), {"learning_rate": 0.1, "seeds": 4}
    changes = [
        {},
        {"learning_rate": 0.05},
        {"seeds": 9},
        {"optimization": "single-feature"},
        {"k": 15},
        {"seed": 1},
        {"threshold": 0.4},
        {"stop_at": 0.1},
    ]
    found = [tuple(kp.to_feature_weights(knn, **quick | it).weights) for it in changes]
    found.append(tuple(kp.to_feature_weights_on_test_set(knn, *parts[2:], **quick).weights))
    assert len(set(found)) == len(found)
    assert found[-2] == (0.5,) * 7
    assert found[-3] == tuple(weight * (weight >= 0.4) for weight in found[0])


@pytest.mark.parametrize("rate", [0, 1e-9])
def test_a_search_that_would_never_end_is_refused(rate):
    with pytest.raises(KnnPraatError, match="more than 10000 rounds"):
        kp.to_feature_weights(classifier([[0], [1]], "ab"), learning_rate=rate)


def test_show_ranks_the_features_by_name(vowels):
    assert len(vowels.json("to-feature-weights-relief train -k 10 --threshold 0.03")["scores"]) == 4
    lines = vowels("show").stdout.splitlines()
    assert [line.split()[1] for line in lines[2:]] == ["F2", "F1", "F3", "F0"]
    assert vowels.json("show")["weights"][0] == 0
    assert "every feature" in vowels.refuses("to-feature-weights-relief train --threshold 0.9")


def test_the_selection_picks_the_wrapper(vowels):
    quick = "--learning-rate 0.25 --seeds 2"
    assert "vowels_output" in vowels(f"to-feature-weights vowels {quick}").stdout
    assert "FeatureWeights Output" in vowels(f"to-feature-weights vowels test {quick}").stdout
    assert 'no setting "method"' in vowels.refuses(
        "to-feature-weights vowels test --method 10-fold"
    )
