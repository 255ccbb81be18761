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


def test_a_split_keeps_speakers_whole_unless_told_otherwise(vowels):
    made = vowels.json("split train --test 0.25 --name s")["created"]
    assert [it["name"] for it in made] == ["s_train", "s_train", "s_test", "s_test"]
    train, test = (set(vowels.object(f"PatternList:s_{it}").groups) for it in ("train", "test"))
    assert (len(train), len(test), train & test) == (28, 10, set())
    assert "one side empty" in vowels.refuses("split train --test 0")
    assert "on both sides" in vowels("split train --no-by-group --name r").stderr
    assert Counter(vowels.object("Categories:r_test").labels).most_common(1)[0][1] == 23


def split_table(shell, rows, options="", group="--group spk"):
    """The speakers and words on the test side, those on the other, and the notes."""
    lines = [f"{row},{place * place}" for place, row in enumerate(rows)]
    shell.write("t.csv", "\n".join(["spk,word,vowel,F1", *lines]))
    shell(f"import t.csv --label vowel --features F1 {group}")
    notes = shell(f"split t {options}").stderr
    return shell.object("PatternList:t_test"), shell.object("PatternList:t_train"), notes


@pytest.mark.parametrize("seed", range(4))
def test_the_fraction_counts_rows_not_groups(shell, seed):
    sizes = {"A": 34, "B": 27, "C": 30, "D": 9}
    rows = [f"{spk},w,{'ai'[row % 2]}" for spk, size in sizes.items() for row in range(size)]
    assert split_table(shell, rows, f"--test 0.1 --seed {seed}")[0].groups == ["D"] * 9


def test_each_side_gets_a_group_and_the_true_fraction_is_told(shell):
    test, train, notes = split_table(shell, ["A,w,a", "A,w,i", "B,w,a", "B,w,i"], "--test 0.1")
    assert (len(test), len(train), "has 0.50 of the rows" in notes) == (2, 2, True)


@pytest.mark.parametrize(("other", "note"), [("B", "Held out 1 of 2"), ("A", "only one group")])
def test_rows_without_a_group_are_left_out(shell, other, note):
    rows = [f"{spk},w,{vowel}" for spk in ("A", other, "") for vowel in "ai"]
    test, train, notes = split_table(shell, rows, "--test 0.5")
    assert (len(test), len(train), "" in test.groups + train.groups) == (2, 2, False)
    assert "Left out 2 rows without a group" in notes
    assert note in notes


def test_any_column_can_be_held_out(shell):
    rows = [f"{spk},{vowel}{n},{vowel}" for spk in "AB" for vowel in "ai" for n in range(5)]
    test, train, _ = split_table(shell, rows, "--hold-out WORD")
    assert (len(test), set(test.cells("word")) & set(train.cells("word"))) == (6, set())
    assert 'no column "wort"' in shell.refuses("split t --hold-out wort")
    assert "--no-by-group" in shell.refuses("split t --hold-out vowel")


def test_a_class_that_is_only_in_the_test_set_is_named(shell):
    rows = ["A,w,a"] * 7 + ["B,w,a", "B,w,a", "B,w,u"]
    assert "No row to train on has u" in split_table(shell, rows)[2]


def test_each_normalization_by_hand():
    patterns = PatternList(
        [[100, 400], [400, 1600], [200, math.nan], [50, 10], [70, 30]], ["F1", "F2"], groups="aaabb"
    )
    lobanov = kp.normalize(patterns, method="lobanov").values
    assert lobanov[:, 1] == pytest.approx(
        [-(0.5**0.5), 0.5**0.5, math.nan, -(0.5**0.5), 0.5**0.5], nan_ok=True
    )
    assert kp.normalize(patterns, method="nearey").values[0] == pytest.approx(
        np.log([0.25, 1]), abs=1e-12
    )
    assert kp.normalize(patterns, method="log").values[0] == pytest.approx(np.log([100, 400]))
    assert kp.normalize(PatternList([[1000]], ["F1"]), method="bark").values[0, 0] == pytest.approx(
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
        ([1, 0], None, "log", "missing=0"),
        ([-1, 0], None, "bark", "row 1 has -1"),
    ],
)
def test_what_cannot_be_normalized_is_named(values, groups, method, error):
    with pytest.raises(KnnPraatError, match=error):
        kp.normalize(PatternList.from_columns({"F1": values}, groups=groups), method=method)


@pytest.mark.parametrize("method", ["nearey", "bark"])
def test_a_duration_is_not_taken_for_a_formant(method):
    formants = {"F1 (Hz)": [300, 700], "f2_mid": [2200, 1100], "meanF0": [100, 120]}
    alone, mixed = (
        kp.normalize(PatternList.from_columns(formants | more, groups="ss"), method=method)
        for more in ({}, {"dur": [0.1, 0.2], "B1": [80, 90]})
    )
    assert mixed.values.T.tolist() == [*alone.values.T.tolist(), [0.1, 0.2], [80, 90]]


@pytest.mark.parametrize("names", [None, ["a", "b"], ["F1", "F1_bandwidth"], ["F1", "logF2"]])
def test_where_names_do_not_tell_the_frequencies_must_be_named(names):
    patterns = PatternList([[650, 2]], names)
    with pytest.raises(KnnPraatError, match="names do not tell"):
        kp.normalize(patterns, method="bark")
    assert kp.normalize(patterns, method="bark", columns="1").values.tolist() == [
        [7 * np.arcsinh(1), 2]
    ]


def test_normalized_columns_are_saved_beside_the_users_own(shell):
    shell.write("t.csv", "spk,F0,F1,F2,v\ns,90,1,40,a\ns,95,2,20,i\ns,99,3,30,u\n")
    shell("import t.csv --label v --group spk")
    shell("normalize t --columns f1..F2 --name z")
    for objects in ("z", "t z"):
        shell(f"save {objects} out.csv --force")
        assert (shell.folder / "out.csv").read_text(encoding="utf-8-sig").split() == [
            "spk,F0,F1,F2,v,F1_lobanov,F2_lobanov",
            *("s,90,1,40,a,-1,1", "s,95,2,20,i,0,-1", "s,99,3,30,u,1,0"),
        ]
    last = shell.object("z").take(np.array([2]))
    assert (last.cells("F1"), last.cells("F1_lobanov")) == (["3"], ["1"])
    assert 'features to normalize has no column "F3"' in shell.refuses("normalize t --columns F3")
