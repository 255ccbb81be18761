"""`outliers` finds what was spoilt, and says why."""

import numpy as np
import pytest

import knnpraat as kp
from knnpraat import Categories, KnnPraatError, PatternList
from tests.samples import ROOT, classifier, labelled, notes_of


def test_a_wrong_label_and_a_wrong_formant_come_first(shell):
    table = (ROOT / "data/vowels-train.csv").read_text(encoding="utf-8").splitlines()
    label, formant = table[1].split(","), table[31].split(",")
    label[3], formant[7] = "ao", str(3 * int(formant[7]))
    table[1], table[31] = ",".join(label), ",".join(formant)
    shell("import --label Vowel", shell.write("t.csv", "\n".join(table)))
    found = shell.json("outliers --top 2")["rows"]
    by_row = {it["row"]: it for it in found}
    assert (by_row[1]["label"], by_row[1]["suggested"]) == ("ao", "iy")
    assert (by_row[31]["feature"], by_row[31]["deviation"] > 5) == ("F2", True)
    assert list(by_row[31]["columns"].values()) == formant
    shell("outliers --top 2 -o suspects.tsv")
    saved = (shell.folder / "suspects.tsv").read_text(encoding="utf-8").splitlines()
    assert [int(it.split("\t")[0]) for it in saved[1:]] == list(by_row)
    shell("to-knn-classifier t --name k")
    assert [it["row"] for it in shell.json("outliers k --top 2")["rows"]] == list(by_row)


def test_distances_are_in_standard_deviations_and_outliers_do_not_hide_each_other():
    values = np.random.RandomState(0).randn(4000, 1) * 50
    values[:200] = 300
    rows = kp.outliers(PatternList(values), Categories(np.arange(4000) % 2), top=200).rows
    assert [it["row"] <= 200 for it in rows] == [True] * 200
    assert rows[0]["distance"] == pytest.approx(6, rel=0.12)


def test_a_speakers_voice_is_no_outlier():
    random, speaker = np.random.RandomState(0), np.repeat(np.arange(10), 20)
    values = random.randn(200, 2) + 30 * (speaker == 3)[:, None]
    values[0] += 8
    data = PatternList(values, groups=speaker), Categories(np.arange(200) % 2)
    first, second = kp.outliers(*data, top=2).rows
    assert (first["row"], second["distance"] < 5) == (1, True)


def test_within_judges_each_value_by_itself_and_leaves_out_a_thin_one():
    random, label = np.random.RandomState(0), np.arange(83) % 2
    dialect = ["north"] * 40 + ["south"] * 40 + ["west"] * 3
    values = (
        random.randn(83, 1)
        + np.where(np.equal(dialect, "north"), 20, -20)[:, None] * label[:, None]
    )
    values[1] = -20
    data = PatternList(values, other_columns={"dialect": dialect}), Categories(label)
    found = kp.outliers(*data, within="dialect")
    assert (found.rows[0]["row"], found.total) == (2, 80)
    assert kp.outliers(*data).rows[0]["row"] != 2
    assert "west" in notes_of(kp.outliers, *data, within="dialect")


@pytest.mark.parametrize("shape", ["gaps", "constant", "wide", "coarse"])
def test_awkward_data_give_finite_distances(shape):
    patterns, species = labelled("iris")
    random, values = np.random.RandomState(0), patterns.values
    values = {
        "gaps": np.where(random.rand(150, 4) < 0.2, np.nan, values),
        "constant": values * 0,
        "wide": np.hstack([values, random.randn(150, 200)]),
        "coarse": np.round(values / 4),
    }[shape]
    rows = kp.outliers(PatternList(values), species, top=500).rows
    assert len(rows) > 140
    assert np.isfinite([[it["distance"], it["deviation"]] for it in rows]).all()


def test_what_has_no_outliers_is_refused():
    for knn, error in (
        (classifier([[1], [2], [3]], "aab"), "too few tokens"),
        (classifier(PatternList.from_columns({"w": list("abab")}), "abab"), "are nominal"),
        (classifier(np.zeros((30, 1)), np.arange(30) / 7), "measurements"),
    ):
        with pytest.raises(KnnPraatError, match=error):
            kp.outliers(knn)
