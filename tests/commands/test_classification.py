"""Ties, zero distances, incomplete rows and columns: where other kNN tools have gone wrong."""

import math

import numpy as np
import pytest

import knnpraat as kp
from knnpraat import FeatureWeights, KnnPraatError, PatternList
from tests.samples import VOTES, awkward_points, classifier, labelled


def column(*values):
    return PatternList([[value] for value in values])


@pytest.mark.parametrize("seed", range(3))
def test_tied_instances_share_the_places_in_any_order(seed):
    knn = kp.shuffle(classifier(column(*[0] * 25), ["a"] * 5 + ["b"] * 20), seed=seed)
    assert kp.to_categories(knn, column(0), k=3, vote="flat").labels == ["b"]
    shares = kp.to_table_of_real(knn, column(0), k=3, vote="flat")
    assert shares.values[0] == pytest.approx([0.2, 0.8])
    assert shares.column_labels == ["a", "b"]


def test_a_tied_vote_goes_to_the_nearer_class():
    knn = classifier(column(0, 3), "ba")
    assert kp.to_categories(knn, column(1), k=2, vote="flat").labels == ["b"]
    winners = kp.to_table_of_real(knn, column(1), k=2, vote="flat", output="winners-only")
    assert winners.values.tolist() == [[0, 0.5]]


def test_leave_one_out_keeps_duplicates_and_a_full_tie_goes_to_the_first_label():
    answers, _ = kp.cross_validate(classifier(column(0, 0, 5), "aba"), k=1)
    assert answers.labels == ["b", "a", "a"]


def test_at_distance_zero_nobody_else_votes():
    knn = classifier(column(1, 2, 2.1, 2.2), "abbb")
    assert kp.to_table_of_real(knn, column(1), k=4, vote="inverse-distance").values.tolist() == [
        [1, 0]
    ]


@pytest.mark.parametrize("order", [[0, 1, 2], [2, 1, 0], [1, 2, 0]])
def test_the_order_of_a_sum_breaks_no_tie(order):
    knn = classifier(np.array([[0.1, 0.2, 0.3], [0.3, 0.2, 0.1]])[:, order], ["0", "9"])
    assert kp.predict(knn, PatternList([[0, 0, 0]])).values[0, 0] == pytest.approx(4.5)


def test_a_large_offset_costs_no_digit():
    apart = kp.to_dissimilarity(PatternList([[100000001, 1e8], [1e8, 100000001]]))
    assert apart.values.tolist() == [[0, math.sqrt(2)], [math.sqrt(2), 0]]


def test_thousands_of_equal_rows():
    knn = classifier(np.ones((2000, 2)), ["a"] * 800 + ["b"] * 1200)
    assert kp.get_accuracy_estimate(knn, k=946, vote="flat").correct == 1200


def test_k_may_not_exceed_the_instances_left():
    with pytest.raises(
        KnnPraatError, match=r"^Please select a value of k.*k is 3, and 2 instances"
    ):
        kp.get_accuracy_estimate(classifier(column(1, 2, 3), "aab"), k=3)


@pytest.mark.parametrize("seed", range(30))
def test_shuffling_rows_or_columns_changes_no_classification(seed):
    random = np.random.RandomState(seed)
    everything, labels = awkward_points(random, 90, 4), random.choice(list("abc"), 70)
    rows, columns = random.permutation(70), random.permutation(4)
    space = {
        "scale": ["none", "range", "zscore"][seed % 3],
        "metric": ["euclidean", "manhattan"][seed % 2],
    }
    one = classifier(everything[:70], labels, **space)
    other = classifier(everything[rows][:, columns], labels[rows], **space)
    for vote in VOTES:
        how = {"k": 1 + seed % 7, "vote": vote}
        answers = kp.to_categories(one, PatternList(everything[70:]), **how)
        assert kp.to_categories(other, PatternList(everything[70:, columns]), **how) == answers
        held_out = np.array(kp.cross_validate(one, **how)[0].labels)
        assert kp.cross_validate(other, **how)[0].labels == held_out[rows].tolist()


def test_centimetres_give_what_decimetres_give():
    in_centimetres, in_decimetres = (
        classifier(*labelled("iris")),
        classifier(*kp.create_iris_example()),
    )
    scores = kp.get_optimized_parameters(in_centimetres).scores
    assert kp.get_optimized_parameters(in_decimetres).scores == scores


def test_labels_are_opaque_text():
    labels = ["a", "A", "1", "01", "NA", "@", "[i]", "a "]
    assert (
        kp.to_categories(classifier(column(*range(8)), labels), column(*range(8))).labels == labels
    )


def test_an_incomplete_row_gets_no_answer_and_a_note():
    notes = []
    knn, queries = classifier(column(0, 9), "ab", incomplete="skip"), column(8, math.nan)
    assert kp.to_categories(knn, queries, context=kp.Context(notes.append)).labels == ["b", "?"]
    assert notes == ["1 row has a feature missing, and so no answer (?): row 2."]
    assert np.isnan(kp.to_table_of_real(knn, queries).values[1]).all()
    assert kp.to_categories(knn, column(math.nan)).labels == ["?"]
    assert kp.evaluate(knn, queries, kp.Categories("bb")).total == 1


def test_columns_match_by_name_where_both_sides_have_names():
    knn = classifier(PatternList([[0, 9], [9, 0]], ["F1", "F2"]), "ab")
    assert kp.to_categories(knn, PatternList([[9, math.nan, 0]], ["F2", "dur", "f1 "])).labels == [
        "a"
    ]
    assert kp.to_categories(knn, PatternList([[9, 0]])).labels == ["b"]
    with pytest.raises(KnnPraatError, match='no feature named "F2"'):
        kp.to_categories(knn, PatternList([[0, 9]], ["F1", "F3"]))
    with pytest.raises(KnnPraatError, match="has 3 features and the KNN has 2"):
        kp.to_categories(knn, PatternList([[0, 9, 1]]))


def test_weights_match_by_name_too():
    knn, query = (
        classifier(PatternList([[0, 9], [9, 0]], ["F1", "F2"]), "ab"),
        PatternList([[1, 1]]),
    )
    assert kp.to_categories(knn, query, FeatureWeights([1, 0])).labels == ["a"]
    assert kp.to_categories(knn, query, FeatureWeights([1, 0], ["F2", "F1"])).labels == ["b"]
    with pytest.raises(KnnPraatError, match="3 weights for 2 features"):
        kp.to_categories(knn, query, FeatureWeights([1, 1, 1]))


@pytest.mark.parametrize("value", [math.inf, -1e200])
def test_values_whose_squares_overflow_are_refused_where_they_enter(value):
    with pytest.raises(KnnPraatError, match="Row 2 has"):
        column(1, value)


def test_weights_cannot_make_a_distance_overflow():
    with pytest.raises(KnnPraatError, match="too far to measure"):
        kp.to_categories(classifier(column(0, 1e140), "ab"), column(1), FeatureWeights([1e140]))


def test_explain_names_source_rows_shares_and_ballots():
    knn = kp.shuffle(classifier(column(math.nan, 1, -2, 2, 7), "aabcc"))
    (row,) = kp.explain(knn, column(5, 0), rows="2", k=2, vote="inverse-distance").rows
    assert (row["row"], row["label"]) == (2, "a")
    assert [tuple(it.values()) for it in row["neighbours"]] == [
        (2, "a", 1, 1, pytest.approx(2 / 3)),
        (3, "b", 2, 0.5, pytest.approx(1 / 6)),
        (4, "c", 2, 0.5, pytest.approx(1 / 6)),
    ]
    with pytest.raises(KnnPraatError, match=r'"2\.\.3" is not a row.* has 2 rows'):
        kp.explain(knn, column(5, 0), rows="2..3")


def test_explain_draws_a_bitmap_beside_its_neighbour():
    knn = classifier(PatternList([[1, 0, 1, 1], [0, 1, 0, 0]], bitmap_width=2), "Lr")
    text = kp.explain(knn, PatternList([[1, 0, 1, 0]], bitmap_width=2)).text
    assert text.endswith("Row 1  L, from row 1\n█      █▄")
