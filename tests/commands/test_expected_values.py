"""The values of a separate, plain implementation, and those that Praat 6.1.09 printed."""

import pytest

import knnpraat as kp
from tests.samples import EXPECTED, case_id, classifier, labelled


def cases(name):
    return pytest.mark.parametrize("case", EXPECTED[name], ids=case_id)


def settings(case, *names):
    return {name.replace("-", "_"): case[name] for name in names if name in case}


@cases("accuracy")
def test_accuracy(case):
    knn, how = classifier(*labelled(case["data"])), settings(case, "method", "k", "vote")
    assert kp.get_accuracy_estimate(knn, **how).correct == case["correct"]
    assert kp.get_accuracy_estimate(knn, **how, emulate_praat=True).correct == case["praat"]


@cases("optimized-parameters")
def test_optimized_parameters(case):
    knn = classifier(*labelled(case["data"]))
    best = kp.get_optimized_parameters(knn, method="leave-one-out", k_max=case["k-max"])
    assert (best.k, best.vote, best.correct) == (case["k"], case["vote"], case["correct"])


@cases("relief")
def test_relief(case):
    weights = kp.to_feature_weights_relief(*labelled(case["data"]), k=case["k"])
    assert weights.weights == pytest.approx(case["scores"], abs=1e-8)


@cases("prune")
def test_prune(case):
    pruned = kp.prune(classifier(*labelled(case["data"])), k=case["k"])
    assert pruned.size == pytest.approx(case["kept"], rel=0.03, abs=2)


@cases("spaces")
def test_spaces(case):
    patterns, categories = labelled("pb52")
    if "normalize" in case:
        patterns = kp.normalize(patterns, method=case["normalize"])
    knn = classifier(patterns, categories, **settings(case, "scale", "metric"))
    assert kp.get_accuracy_estimate(knn, method=case["method"], k=5).correct == case["correct"]


@cases("regression")
def test_regression(case):
    formants = labelled("pb52")[0].values
    knn = classifier(formants[:, :3], formants[:, 3])
    rmse = kp.get_rmse_estimate(knn, **settings(case, "k", "vote"))
    assert rmse.value == pytest.approx(case["rmse"], abs=1e-6)
