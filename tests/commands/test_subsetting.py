import numpy as np
import pytest

from tests.samples import ROOT

TABLE = ROOT / "data/vowels-train.csv"


def test_normalizing_and_then_subsetting_gives_each_speakers_z_scores(vowels):
    vowels("normalize train --name z")
    vowels("subset z train --where Vowel=iy,ih --where F1>=400 --features F1,F2 --name part")
    table = np.genfromtxt(TABLE, delimiter=",", names=True, dtype=None, encoding="utf-8")
    values = np.column_stack([table["F1"], table["F2"]]).astype(float)
    for own in (table["Speaker"] == it for it in set(table["Speaker"])):
        values[own] = (values[own] - values[own].mean(0)) / values[own].std(0, ddof=1)
    kept = np.isin(table["Vowel"], ["iy", "ih"]) & (table["F1"] >= 400)
    part, labels = vowels.object("PatternList:part"), vowels.object("Categories:part")
    assert part.values == pytest.approx(values[kept])
    assert (part.columns, part.normalization) == (["F1", "F2"], "lobanov")
    assert part.groups == [str(it) for it in table["Speaker"][kept]]
    assert labels.labels == list(table["Vowel"][kept])
    assert list(labels.row_ids) == list(vowels.object("PatternList:train").row_ids[kept])


def test_a_dropped_feature_still_chooses_rows_and_is_saved(shell):
    shell("import --label v", shell.write("t.csv", "v,x,y\na,1,5\nb,2,6\na,3,7\n"))
    shell("subset t --features x --name narrow")
    shell("subset narrow --where y>5 --name short")
    assert shell("save short -").stdout == "v,x,y\nb,2,6\na,3,7\n"


def test_columns_without_names_go_by_their_numbers_in_the_table(shell):
    shell("import --label 1", shell.write("t.csv", "a,1,5\nb,2,6\na,3,7\n"))
    shell("subset t --where 1=a --features 3 --name part")
    assert shell.object("PatternList:part").values.tolist() == [[5], [7]]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("train", "Say what to keep"),
        ("train --where F1>=5000", "None of the 760 rows meets F1>=5000"),
        ("train --where Vowel=ii", 'No row has "ii"'),
        ("train --where Vowel>3", "cannot be compared with a number"),
        ("train --features Sex", 'and not "Sex"'),
        ("train test --features F1", "one PatternList"),
    ],
)
def test_what_cannot_be_kept_is_refused(vowels, words, cause):
    assert cause in vowels.refuses(f"subset {words}")
