"""Scales, metrics, nominal features and regression."""

import tracemalloc

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.model_selection import KFold, LeaveOneGroupOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import knnpraat as kp
from knnpraat import FeatureWeights, KnnPraatError, PatternList
from tests.samples import classifier, labelled

SCALERS = {
    "none": [],
    "range": [MinMaxScaler()],
    "symmetric": [MinMaxScaler((-1, 1))],
    "zscore": [StandardScaler()],
}
random = np.random.RandomState(0)
POINTS = random.randn(203, 4) @ random.randn(4, 4) * [1, 100, 0.01, 5]
LABELS = random.choice(list("abc"), 203)
GROUPS = random.randint(0, 6, 203)
METHODS = {"10-fold": KFold(10), "leave-one-group-out": LeaveOneGroupOut()}


def peer_answers(model, targets, method):
    groups = None if method == "10-fold" else GROUPS
    return cross_val_predict(model, POINTS, targets, cv=METHODS[method], groups=groups)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "mahalanobis"])
@pytest.mark.parametrize("scale", SCALERS)
def test_each_scale_and_metric_agrees_with_a_scikit_learn_pipeline(scale, metric, method):
    whitening = [PCA(whiten=True, svd_solver="full")] if metric == "mahalanobis" else []
    voter = KNeighborsClassifier(5, weights="distance", p=1 if metric == "manhattan" else 2)
    right = peer_answers(make_pipeline(*SCALERS[scale], *whitening, voter), LABELS, method)
    knn = classifier(PatternList(POINTS, groups=GROUPS), LABELS, scale=scale, metric=metric)
    answers, _ = kp.cross_validate(knn, method=method, k=5, vote="inverse-distance")
    assert answers.labels == right.tolist()


@pytest.mark.parametrize(
    ("vote", "weights"), [("flat", "uniform"), ("inverse-distance", "distance")]
)
def test_regression_agrees_with_scikit_learn(vote, weights):
    values, peer = np.sin(POINTS[:, 0]), KNeighborsRegressor(4, weights=weights)
    knn, queries = classifier(PatternList(POINTS, groups=GROUPS), values), POINTS[:20] * 1.1
    predicted = kp.predict(knn, PatternList(queries), k=4, vote=vote).values[:, 0]
    assert predicted == pytest.approx(peer.fit(POINTS, values).predict(queries))
    tested = kp.get_rmse_on_test_set(
        knn, PatternList(queries), kp.Categories(values[:20]), k=4, vote=vote
    )
    assert tested.value == pytest.approx(np.sqrt(np.mean((predicted - values[:20]) ** 2)))
    for method in METHODS:
        right = np.sqrt(np.mean((peer_answers(peer, values, method) - values) ** 2))
        assert kp.get_rmse_estimate(knn, method=method, k=4, vote=vote).value == pytest.approx(
            right
        )
        best = kp.get_optimized_regression(knn, method=method, k_max=9)
        assert {"k": 4, "vote": vote, "rmse": pytest.approx(right)} in best.scores
        assert best.rmse == min(score["rmse"] for score in best.scores)


@pytest.mark.parametrize("label", ["iy", "nan", "inf", "1_0", "1,5"])
def test_regression_quotes_a_label_that_is_no_number(label):
    with pytest.raises(KnnPraatError, match=f'"{label}" is not one'):
        kp.get_rmse_estimate(classifier([[1], [2]], ["1", label]))


@pytest.mark.parametrize("scale", ["range", "symmetric", "zscore"])
def test_a_constant_feature_counts_for_nothing_under_a_scale(scale):
    values, labels = np.random.RandomState(1).randn(1000, 1), ["a", "b"] * 500
    with_it = classifier(np.hstack([values, np.full((1000, 1), 14.62)]), labels, scale=scale)
    without = kp.to_table_of_real(
        classifier(values, labels, scale=scale), PatternList([[0.3]]), k=5
    )
    assert kp.to_table_of_real(with_it, PatternList([[0.3, 99]]), k=5) == without


def test_a_singular_covariance_goes_by_its_pseudo_inverse():
    knn = classifier([[1, 2], [2, 4], [3, 6]], "abc", metric="mahalanobis")
    (row,) = kp.explain(knn, PatternList([[1, 2]]), k=3).rows
    assert [it["distance"] for it in row["neighbours"]] == pytest.approx([0, 1, 2])


def test_mahalanobis_refuses_weights_and_nominal_features():
    knn = classifier([[1, 2], [2, 1], [3, 6]], "abc", metric="mahalanobis")
    with pytest.raises(KnnPraatError, match="cancel"):
        kp.get_accuracy_estimate(knn, FeatureWeights([1, 2]))
    with pytest.raises(KnnPraatError, match="cancel"):
        kp.to_feature_weights(knn)
    with pytest.raises(KnnPraatError, match="nominal"):
        classifier(PatternList.from_columns({"w": ["a", "b"]}), "ab", metric="mahalanobis")


def test_pruning_leaves_the_scale_and_learning_fits_it_anew():
    knn = classifier([[0], [1], [2], [3], [4], [100]], "aaabba", scale="range")

    def unit(knn):
        (nearest,) = kp.explain(knn, PatternList([[-1]])).rows[0]["neighbours"]
        return (knn.patterns.values[nearest["source_row"] - 1, 0] + 1) / nearest["distance"]

    pruned = kp.prune(knn, redundancy=0)
    assert not pruned.kept[-1]
    assert unit(pruned) == pytest.approx(100)
    relearned = kp.learn(pruned, PatternList([[10]]), kp.Categories("b"), ordering="sequential")
    assert unit(relearned) == pytest.approx(10)


def test_a_nominal_difference_is_0_or_1_and_a_new_word_differs_from_all():
    knn = classifier(
        PatternList.from_columns({"w": ["a", "m", "z"], "x": [0, 0, 4]}), "123", scale="range"
    )
    queries = PatternList.from_columns({"x": [0, 0, 0], "w": ["z", "b", ""]})
    rows = kp.explain(knn, queries, k=3).rows
    distances = [[it["distance"] for it in row["neighbours"]] for row in rows]
    assert distances == [[1, 1, 1], *[[1, 1, pytest.approx(2**0.5)]] * 2]
    with pytest.raises(KnnPraatError, match='"w" is nominal in the KNN and numeric'):
        kp.to_categories(knn, PatternList([[0, 0]], ["w", "x"]))


def test_ten_thousand_words_do_not_cost_ten_thousand_columns():
    words = [f"w{number}" for number in range(10_000)]
    knn = classifier(PatternList.from_columns({"word": words}), words)
    tracemalloc.start()
    answers = kp.to_categories(knn, PatternList.from_columns({"word": words[::200]}))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert answers.labels == words[::200]
    assert peak < 10_000**2


def test_a_saved_classifier_with_all_our_additions_gives_the_same_answers(shell, request):
    train = request.config.rootpath / "data" / "vowels-train.csv"
    shell(
        "import --name t --label Vowel --features F1,F2 --nominal Type --group 3 --where Sex=f",
        train,
    )
    shell("to-knn-classifier t --scale zscore --metric manhattan --name before")
    shell("prune -k 3")
    shell("save before x.knnpraat")
    shell("read x.knnpraat --name after")
    assert shell.object("after") == shell.object("before")
    shell("to-table-of-real before t -k 3 --name one")
    shell("to-table-of-real after t -k 3 --name other")
    assert shell.object("one") == shell.object("other")
    assert shell.json("get-accuracy-estimate after -k 3 --method leave-one-group-out")["value"] > 60


def test_features_must_be_normalized_alike():
    patterns, categories = labelled("pb52")
    knn = classifier(kp.normalize(patterns), categories)
    with pytest.raises(KnnPraatError, match="normalized by lobanov, but these patterns are not"):
        kp.to_categories(knn, patterns)
    with pytest.raises(KnnPraatError, match="normalized by nearey"):
        kp.learn(knn, kp.normalize(patterns, method="nearey"), categories)


def test_differences_too_small_to_square_are_refused_or_scaled_but_never_taken_for_0():
    patterns = PatternList([[7, 1e-200], [7, 2e-200]], groups="ss")
    labels = kp.Categories("ab")
    for function, *objects in (
        (kp.to_knn_classifier, patterns, labels),
        (kp.to_dissimilarity, patterns),
        (kp.to_categories_cluster, patterns),
    ):
        with pytest.raises(KnnPraatError, match=r"more than 1e-200.*zscore"):
            function(*objects)
    for settings in ({"scale": "zscore"}, {"metric": "manhattan"}, {"metric": "mahalanobis"}):
        knn = kp.to_knn_classifier(patterns, labels, **settings)
        assert kp.to_categories(knn, PatternList([[7, 1.9e-200]])).labels == ["b"]
    scores = kp.normalize(PatternList([[1e-200], [2e-200], [3e-200]], groups="sss")).values
    assert scores[:, 0] == pytest.approx([-1, 0, 1])
