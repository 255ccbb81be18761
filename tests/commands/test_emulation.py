import math

import pytest

import knnpraat as kp
from knnpraat import KnnPraatError, PatternList
from tests.samples import classifier, labelled

LINE = [[0], [1], [10], [11]]


def test_praat_skips_the_instance_with_the_querys_number():
    knn, queries = classifier(LINE, "abcd"), PatternList([[0], [0], [0], [0], [11]])
    assert kp.to_categories(knn, queries).labels == list("aaaad")
    assert kp.to_categories(knn, queries, emulate_praat=True).labels == list("baaad")


def test_a_flat_table_holds_the_counts_in_the_slots():
    knn, query = classifier(LINE, "aabb"), PatternList([[0]])
    table = kp.to_table_of_real(knn, query, k=4, vote="flat", emulate_praat=True)
    assert table.values.tolist() == [[0.25, 0.5]]


def test_a_pruned_classifier_is_validated_on_what_it_has_left():
    pruned = kp.prune(classifier(*labelled("iris")))
    assert kp.get_accuracy_estimate(pruned, emulate_praat=True).total == pruned.size


@pytest.mark.parametrize(
    ("knn", "settings", "novelty"),
    [
        (classifier(LINE, "aabb", scale="range"), {}, "a scale"),
        (classifier(LINE, "aabb", metric="manhattan"), {}, "the manhattan metric"),
        (classifier(PatternList.from_columns({"w": list("xyxy")}), "aabb"), {}, "nominal"),
        (
            classifier(PatternList(LINE, groups="stst"), "aabb"),
            {"method": "leave-one-group-out"},
            "group",
        ),
    ],
)
@pytest.mark.parametrize(
    "command", [kp.get_accuracy_estimate, kp.get_optimized_parameters, kp.to_feature_weights]
)
def test_what_praat_never_had_is_refused(command, knn, settings, novelty):
    with pytest.raises(KnnPraatError, match=f"never had {novelty}"):
        command(knn, **settings, emulate_praat=True)


def test_missing_values_are_refused():
    with pytest.raises(KnnPraatError, match=r"missing values \(row 2"):
        kp.to_categories(
            classifier(LINE, "aabb"), PatternList([[1], [math.nan]]), emulate_praat=True
        )


@pytest.mark.parametrize(
    "line",
    [
        "to-knn-classifier train",
        "get-optimized-parameters vowels",
        "to-feature-weights vowels --learning-rate 0.5",
        "to-feature-weights-relief train",
        "to-categories-cluster train -k 2",
        "to-table-of-real vowels test -k 3",
        "prune vowels",
        "shuffle vowels",
    ],
)
def test_what_cannot_be_emulated_says_so(vowels, line):
    assert "cannot be had" in vowels(f"{line} --emulate-praat").stderr
