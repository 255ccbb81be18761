"""Every way of searching gives what a plain loop gives."""

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from knnpraat.engine import candidates, classification, regression, search
from knnpraat.engine.parallel import unreported
from knnpraat.engine.space import Geometry, Metric
from knnpraat.engine.trial import Trial
from knnpraat.engine.vote import Vote
from tests import plain
from tests.samples import awkward_points


@pytest.fixture(params=["tree", "scan", "product"])
def finder(request, monkeypatch):
    def forced(points, manhattan, features, _):
        if request.param == "tree":
            return candidates.Tree(points, manhattan, features)
        if request.param == "scan" or manhattan:
            return candidates.Scan(points, manhattan)
        return candidates.Product(points)

    monkeypatch.setattr(candidates, "best_finder", forced)
    monkeypatch.setattr(candidates, "_TILE", 500)
    monkeypatch.setattr(search, "BLOCK_QUERIES", 16)


def euclidean(points):
    return Geometry(np.zeros(points.shape[1], bool)).fit(points)


def random_case(seed):
    """A trial, and each query's distance to every instance that may vote."""
    random = np.random.RandomState(seed)
    rows, features = random.randint(2, 60), random.randint(1, 6)
    everything = awkward_points(random, rows + 20, features)
    nominal = random.rand(features) < 0.2
    everything[:, nominal] = random.randint(0, 12, (rows + 20, nominal.sum()))
    points, queries = everything[:rows], everything[rows:] if seed % 2 else None
    weights = random.choice([0, 0.3, 1, 2.5], features) if random.rand() < 0.5 else None
    metric = Metric.MANHATTAN if random.rand() < 0.3 else Metric.EUCLIDEAN
    space = Geometry(nominal, metric=metric).fit(points).weighted(weights)
    labels = random.randint(0, random.choice([1, 3, 3, 200]), rows)
    how = weights, set(np.flatnonzero(nominal)), metric is Metric.MANHATTAN
    distances = [
        {
            row: plain.distance(query, point, *how)
            for row, point in enumerate(points.tolist())
            if queries is not None or row != asking
        }
        for asking, query in enumerate((points if queries is None else queries).tolist())
    ]
    trial = Trial(points, labels, space, queries)
    return trial, distances, random.randint(1, min(trial.voters, 12) + 1)


def test_classification_agrees_with_a_plain_loop(finder):
    for seed in range(80):
        trial, distances, k = random_case(seed)
        for vote in Vote:
            right = [plain.elect(plain.ballots(it, k, vote), trial.targets) for it in distances]
            assert classification.classify(trial, k, vote).tolist() == right, (seed, vote)


def test_regression_agrees_with_a_plain_loop(finder):
    for seed in range(40):
        trial, distances, k = random_case(seed)
        trial = trial._replace(targets=trial.targets * 1.5 + 1)
        for vote in Vote:
            right = [plain.mean(plain.ballots(it, k, vote), trial.targets) for it in distances]
            assert regression.predict(trial, k, vote) == pytest.approx(right, rel=1e-9), seed


def test_scoring_every_k_at_once_agrees_with_one_k_at_a_time():
    for seed in range(40):
        trial, _, k_max = random_case(seed)
        truth = trial.targets if trial.queries is None else np.arange(trial.size) % 3
        correct = classification.correct_for_every_k(trial, truth, k_max, unreported)
        numeric = trial._replace(targets=trial.targets * 1.0)
        squares = regression.squared_errors_for_every_k(numeric, truth * 1.0, k_max, unreported)
        for row, vote in enumerate(Vote):
            for k in range(1, k_max + 1):
                assert correct[row, k - 1] == np.sum(
                    classification.classify(trial, k, vote) == truth
                )
                errors = regression.predict(numeric, k, vote) - truth
                assert squares[row, k - 1] == pytest.approx(np.sum(errors**2), rel=1e-9, abs=1e-12)


def neighbours(points, queries, k):
    trial = Trial(points, np.zeros(len(points), int), euclidean(points), queries)
    return [[it.row for it in voters] for voters in classification.voters(trial, k, Vote.FLAT)]


@pytest.mark.parametrize(("rows", "features"), [(300, 3), (6000, 4), (3000, 64)])
def test_neighbours_and_votes_agree_with_scikit_learn_where_nothing_ties(rows, features):
    random = np.random.RandomState(rows)
    points, queries = random.randn(rows, features), random.randn(200, features)
    labels = random.randint(0, 4, rows)
    trial = Trial(points, labels, euclidean(points), queries)
    peers = {Vote.INVERSE_DISTANCE: "distance", Vote.INVERSE_SQUARED_DISTANCE: lambda d: d**-2.0}
    for vote, weights in peers.items():
        peer = KNeighborsClassifier(7, weights=weights).fit(points, labels)
        shares = classification.vote_shares(trial, 7, vote, 4)
        assert shares == pytest.approx(peer.predict_proba(queries), abs=1e-9)
        assert classification.classify(trial, 7, vote).tolist() == peer.predict(queries).tolist()
    assert neighbours(points, queries, 7) == peer.kneighbors(queries)[1].tolist()


@pytest.mark.parametrize(
    "distort",
    [
        lambda x: x + 1e8,
        lambda x: x * 2.0**-400,
        lambda x: x * 2.0**400,
        lambda x: x + 1e9 * (np.arange(len(x)) % 2)[:, None],
        lambda x: np.vstack([x[:1] * 1e40, x[1:-1], x[-1:] * 1e4]),
    ],
    ids=["offset", "tiny", "huge", "two far clusters", "outliers"],
)
def test_no_rounding_in_a_shortlist_loses_a_neighbour(finder, distort):
    everything = distort(np.round(np.random.RandomState(1).randn(1230, 64) * 1024) / 1024)
    points, queries = everything[:1200], everything[1200:]
    for query, found in zip(queries, neighbours(points, queries, 3), strict=True):
        distances = dict(enumerate(np.sqrt(np.sum((points - query) ** 2, axis=1)).tolist()))
        assert sorted(found) == sorted(row for row, _, _ in plain.ballots(distances, 3, "flat"))


def test_from_a_query_beyond_float32_all_instances_tie(finder):
    points = np.random.RandomState(2).randn(400, 12)
    assert len(neighbours(points, np.full((1, 12), 1e60), 1)[0]) == 400


def test_ties_chain():
    points = 1 + 0.8e-9 * np.arange(50.0)[:, None]
    assert len(neighbours(np.vstack([points, [[2.0]]]), np.zeros((1, 1)), 1)[0]) == 50
