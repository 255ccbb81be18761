import math

import numpy as np
import pytest
from scipy.optimize import isotonic_regression
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import KMeans
from sklearn.manifold import smacof

import knnpraat as kp
from knnpraat import Dissimilarity, FeatureWeights, KnnPraatError, PatternList
from tests.samples import labelled

MODELS = ["monotone", "absolute", "ratio", "interval"]


def test_k_means_on_iris_is_a_fixed_point_as_good_as_scikit_learns():
    iris = labelled("iris")[0]
    labels = kp.to_categories_cluster(iris, k=3).labels
    assert list(dict.fromkeys(labels)) == ["1", "2", "3"]
    clusters = np.array(labels, dtype=int) - 1
    centroids = np.array([iris.values[clusters == it].mean(axis=0) for it in range(3)])
    squares = np.sum((iris.values[:, None] - centroids) ** 2, axis=2)
    assert squares.argmin(axis=1).tolist() == clusters.tolist()
    best = KMeans(3, n_init=20, random_state=0).fit(iris.values).inertia_
    assert squares.min(axis=1).sum() <= best * 1.001


def test_weights_and_scales_apply_to_clusters():
    patterns = PatternList([[0, 0], [0, 10], [1, 0], [1, 10], [math.nan, 0]])
    assert kp.to_categories_cluster(patterns, k=2).labels == list("1212?")
    assert kp.to_categories_cluster(patterns, FeatureWeights([1, 0]), k=2).labels == list("1122?")
    scaled = kp.to_categories_cluster(patterns, FeatureWeights([2, 1]), k=2, scale="range")
    assert scaled.labels == list("1122?")


def test_a_ratio_is_met_by_reseeding_or_else_reported():
    iris, notes = labelled("iris")[0], []
    context = kp.Context(notes.append)

    def ratio(**settings):
        labels = kp.to_categories_cluster(iris, k=5, restarts=1, **settings, context=context).labels
        sizes = np.unique(labels, return_counts=True)[1]
        return sizes.min() / sizes.max()

    assert ratio() < 0.4 <= ratio(ratio=0.4)
    assert not notes
    assert f"most even, at {ratio(ratio=1, reseeds=5):.4g}" in notes[0]


def test_what_cannot_be_clustered_is_refused():
    with pytest.raises(KnnPraatError, match="3 clusters among 2 distinct rows"):
        kp.to_categories_cluster(PatternList([[0], [-0.0], [1], [1]]), k=3)
    with pytest.raises(KnnPraatError, match="nominal"):
        kp.to_categories_cluster(PatternList.from_columns({"w": ["a", "b"]}))
    assert kp.to_categories_cluster(PatternList(np.ones((3, 2)))).labels == ["1"] * 3


def test_dissimilarities_are_weighted_distances():
    values = np.random.RandomState(0).randn(700, 3)
    found = kp.to_dissimilarity(PatternList(values), FeatureWeights([2, 0, 1]), scale="zscore")
    right = squareform(pdist(values / values.std(axis=0, ddof=1) * [2, 0, 1]))
    np.testing.assert_allclose(found.values, right, rtol=1e-12)
    assert np.array_equal(found.values, found.values.T)


def test_what_has_no_dissimilarity_is_refused():
    with pytest.raises(KnnPraatError, match=r"20,001 rows would need 3\.2 GB"):
        kp.to_dissimilarity(PatternList(np.zeros((20_001, 1))))
    with pytest.raises(KnnPraatError, match="Row 2 has a missing value"):
        kp.to_dissimilarity(PatternList([[1], [math.nan]]))
    with pytest.raises(KnnPraatError, match="row 1, column 2 is -1"):
        kp.to_configuration(Dissimilarity([[0, -1], [-1, 0]]))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("items", [30, 450])
def test_mds_recovers_points_in_a_plane(model, items):
    random = np.random.RandomState(0)
    apart = kp.to_dissimilarity(PatternList(random.randn(items, 2) @ random.randn(2, 5)))
    points = kp.to_configuration(apart, model=model).values
    np.testing.assert_allclose(squareform(pdist(points)), apart.values, atol=1e-8)
    assert np.array_equal(points.max(axis=0), np.abs(points).max(axis=0))


def stress(points, given, model):
    distances = pdist(points)
    fit = given
    if model == "monotone":
        order = np.lexsort((distances, np.round(given, 9)))
        fit, distances = isotonic_regression(distances[order]).x, distances[order]
    return math.sqrt(np.sum((distances - fit) ** 2) / np.sum(distances**2))


@pytest.mark.parametrize("model", ["monotone", "absolute"])
def test_stress_on_iris_is_as_reported_and_no_worse_than_scikit_learns(model):
    apart, reports = kp.to_dissimilarity(labelled("iris")[0]), []
    points = kp.to_configuration(
        apart, model=model, context=kp.Context(report=reports.append)
    ).values
    given = squareform(apart.values)
    assert reports[0].value == pytest.approx(stress(points, given, model), abs=1e-9)
    peer, _ = smacof(apart.values, metric=model == "absolute", n_init=4, random_state=0, eps=1e-6)
    assert reports[0].value <= stress(peer, given, model) + 0.001


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("values", [np.zeros((3, 3)), 1 - np.eye(5), [[0, 2], [2, 0]]])
def test_degenerate_dissimilarities_give_a_finite_map(model, values):
    assert np.isfinite(kp.to_configuration(Dissimilarity(values), model=model).values).all()


@pytest.mark.parametrize("model", MODELS)
def test_a_map_ignores_the_diagonal_and_takes_any_magnitude(model):
    for values, side in ((np.eye(3), 0), (1e308 * (1 - np.eye(3)), 1e308)):
        points = kp.to_configuration(Dissimilarity(values), model=model).values
        assert pdist(points / (side or 1)) == pytest.approx([min(side, 1)] * 3)
