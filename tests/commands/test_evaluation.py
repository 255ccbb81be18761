"""Validation, model selection and the notes that keep their figures honest."""

import numpy as np
import pytest

import knnpraat as kp
from knnpraat import Categories, KnnPraatError, PatternList
from knnpraat.store.bundle import write_bundle
from tests.samples import classifier, labelled, notes_of


def test_the_sentence_is_praats_and_the_settings_go_to_standard_error(shell):
    shell("create-iris-example")
    shell("to-knn-classifier")
    result = shell("get-accuracy-estimate")
    assert result.stdout == "96 percent of the instances correctly classified.\n"
    assert result.stderr == "k = 1, vote inverse-squared-distance, method leave-one-out\n"
    document = shell.json("get-accuracy-estimate")
    assert (document["value"], document["correct"], document["total"]) == (96, 144, 150)
    assert shell("get-optimized-parameters").stdout == "14 (vote weighting: flat)\n"


def test_notes_say_when_a_figure_answers_another_question():
    iris = labelled("iris")
    in_order, shuffled = classifier(*iris), kp.to_knn_classifier(*iris)
    assert "training rows" in notes_of(kp.evaluate, shuffled, *iris)
    assert "optimistic" in notes_of(kp.get_optimized_parameters, shuffled)
    assert "15 of the 50" in notes_of(kp.get_accuracy_estimate, in_order, method="10-fold")
    assert notes_of(kp.get_accuracy_estimate, shuffled, method="10-fold") == ""
    vowels = classifier(*labelled("pb52"))
    assert "new speakers" in notes_of(kp.get_accuracy_estimate, vowels, method="leave-one-out")
    assert notes_of(kp.get_accuracy_estimate, vowels) == ""
    assert 'no class "x"' in notes_of(
        kp.evaluate, in_order, PatternList([[1, 2, 3, 4]] * 2), Categories(["x", iris[1].labels[0]])
    )


@pytest.mark.parametrize(
    ("groups", "method", "error"),
    [
        (None, "10-fold", "at least 10 instances, and this KNN has 4"),
        (None, "leave-one-group-out", "needs groups"),
        ("ssss", "leave-one-group-out", 'in the group "s"'),
        (["s", "t", "", "t"], "leave-one-group-out", "Each class occurs in only one group"),
        ("sttt", "leave-one-group-out", "k is 2, and 1 instance is left"),
    ],
)
def test_a_method_that_cannot_work_is_refused(groups, method, error):
    knn = classifier(PatternList([[1], [2], [3], [4]], groups=groups), "abab")
    with pytest.raises(KnnPraatError, match=error):
        kp.get_accuracy_estimate(knn, method=method, k=2)


@pytest.mark.parametrize("method", ["leave-one-out", "10-fold", "leave-one-group-out"])
def test_model_selection_reports_what_an_estimate_gives(method):
    knn, weights = (
        classifier(*labelled("pols73-887"), scale="range"),
        kp.FeatureWeights([1, 2, 0.5]),
    )
    for score in kp.get_optimized_parameters(knn, weights, method=method, k_max=8).scores[::7]:
        correct = score.pop("correct")
        assert kp.get_accuracy_estimate(knn, weights, method=method, **score).correct == correct


def test_k_max_is_lowered_and_ties_go_to_the_smallest_k_and_first_vote():
    best = kp.get_optimized_parameters(classifier([[0], [1], [2], [3]], "aaaa"))
    assert (best.k, best.vote, len(best.scores)) == (1, "inverse-squared-distance", 9)


def test_the_greedy_search_depends_on_its_own_settings_alone():
    knn = classifier(*labelled("iris"))
    assert kp.get_optimized_parameters(knn, search="greedy").correct == 147
    hasty = {"search": "greedy", "seeds": 1, "learning_rate": 25}
    vowels = classifier(*labelled("pols73-887"))
    assert len({kp.get_optimized_parameters(vowels, **hasty, seed=it).k for it in range(12)}) > 1
    assert kp.get_optimized_parameters(knn, learning_rate=0).k == 14
    with pytest.raises(KnnPraatError, match="more than 10000 rounds"):
        kp.get_optimized_parameters(knn, search="greedy", learning_rate=0)


def test_held_out_answers_go_back_beside_the_users_table(shell):
    table = "token,v,F1,remark\nt1,a,1,ok\nt2,a,2,\nt3,b,3,odd\nt4,b,20,ok\nt5,b,21,ok\n"
    shell("import --label v", shell.write("t.csv", table))
    shell("to-knn-classifier --name k")
    report = shell.json("cross-validate -k 2 --vote flat")
    assert (report["value"], report["balanced_accuracy"]) == (80, pytest.approx(100 * 5 / 6))
    assert "Left out the Confusion" in shell("save t k_heldout out.csv").stderr
    saved = (shell.folder / "out.csv").read_text(encoding="utf-8-sig").splitlines()
    answers = ["k_heldout", *"aaabb"]
    assert saved == [f"{line},{it}" for line, it in zip(table.splitlines(), answers, strict=True)]


def test_the_first_named_categories_are_the_truth(shell):
    shell("import --label v --name said", shell.write("a.csv", "v,x\na,1\na,1\na,1\nb,1\n"))
    shell("import --label v --name true", shell.write("b.csv", "v,x\na,1\nb,1\nb,1\nb,1\n"))
    scores = shell.json("to-confusion true said")
    assert scores["precision"] == {"a": pytest.approx(1 / 3), "b": 1}
    assert scores["recall"] == {"a": 1, "b": pytest.approx(1 / 3)}
    assert shell.json("show")["values"] == [[1, 0], [2, 1]]
    shell("to-confusion true said --truth second")
    assert shell.json("show")["values"] == [[1, 2], [0, 1]]


def test_pruning_iris_keeps_little_and_loses_little():
    iris = labelled("iris")
    pruned = [
        kp.prune(kp.to_knn_classifier(*iris, seed=seed), k=10, seed=seed) for seed in range(20)
    ]
    assert max(knn.size for knn in pruned) < 150 / 4
    assert np.mean([kp.evaluate(knn, *iris, k=10).value for knn in pruned]) >= 96


def test_with_random_labels_the_estimate_after_pruning_stays_at_chance():
    random = np.random.RandomState(0)
    pruned = kp.prune(classifier(random.randn(600, 2), random.choice(["a", "b"], 600)), k=3)
    estimate = kp.get_accuracy_estimate(pruned, k=3)
    assert estimate.total == 600
    assert 44 < estimate.value < 56
    survivors = classifier(kp.extract_input_pattern(pruned), kp.extract_output_categories(pruned))
    assert kp.get_accuracy_estimate(survivors, k=3).value > 60
    assert "each training part is pruned anew" in notes_of(kp.get_accuracy_estimate, pruned)


def test_each_training_part_goes_through_the_pruning_and_learning_of_the_whole():
    patterns, categories = labelled("iris")
    order = np.random.RandomState(1).permutation(150)

    def built(rows):
        early, late = order[rows[rows < 100]], order[rows[rows >= 100]]
        knn = classifier(patterns.take(early), categories.take(early), scale="zscore")
        knn = kp.prune(kp.prune(knn, k=3, redundancy=0.5), k=1, seed=4)
        return kp.learn(knn, patterns.take(late), categories.take(late), ordering="sequential")

    everything = np.arange(150)
    answers = kp.cross_validate(built(everything), k=3)[0].labels
    for fold in range(10):
        by_hand = kp.to_categories(
            built(everything[everything % 10 != fold]), patterns.take(order[fold::10]), k=3
        )
        assert answers[fold::10] == by_hand.labels


@pytest.mark.parametrize(
    ("values", "labels", "size"),
    [
        (np.arange(20.0)[:, None], "a" * 20, 2),
        (np.zeros((20, 2)), "a" * 19 + "b", 3),
        ([[0], [1]], "ab", 2),
    ],
    ids=["one class", "all rows equal, a class of one", "two rows"],
)
def test_pruning_keeps_every_class_and_enough_to_vote(values, labels, size):
    pruned = kp.prune(classifier(values, labels))
    assert 2 <= pruned.size <= size
    assert set(kp.extract_output_categories(pruned).labels) == set(labels)


def test_prune_prints_praats_lines_and_checks_its_degrees(vowels):
    assert "from 0 to 1, not 1.5" in vowels.refuses("prune --noise 1.5")
    assert vowels("prune --noise 0 --redundancy 0").stdout == (
        "0 instances discarded. \nSize of new instance base: 760\n"
    )
    report = vowels.json("prune -k 3")
    assert report["discarded"] + report["size"] == 760 > 3 * report["size"]
    assert "method 10 folds of whole groups" in vowels("get-accuracy-estimate").stderr


def test_a_confusion_needs_a_labelled_row():
    for true, answers in (("ab", "??"), ("a?", "?b"), ("", "")):
        with pytest.raises(KnnPraatError, match="No row has a label in both"):
            kp.to_confusion(Categories(true), Categories(answers))


@pytest.mark.parametrize(
    ("count", "labels", "scored"),
    [(5, "ab", True), (5, "", False), (5, "aa", False), (np.inf, "ab", False), (-1, "ab", False)],
)
def test_only_counts_of_distinct_classes_get_precision_and_recall(shell, count, labels, scored):
    write_bundle(shell.workspace, [("c", kp.Confusion([[count, 1], [1, 2]], labels, labels))])
    assert ("Recall" in shell("show").stdout) == scored
