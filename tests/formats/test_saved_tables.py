"""Tables as R, NumPy, spreadsheets and other countries' Windows save them."""

import shutil

import pytest

from tests.samples import ROOT

FROM_R = ["ɛ", "r\\", '"a', 'a"b', "@U", ""]
TWICE = [*"iiaauu"]


@pytest.fixture(autouse=True)
def files(shell):
    shutil.copytree(ROOT / "tests/files/tables", shell.folder, dirs_exist_ok=True)


@pytest.mark.parametrize(
    ("words", "labels", "told"),
    [
        ("header-one-short.tsv --label vowel", ["700", "300", "720"], "became row names"),
        ("units-row.csv --label vowel", [*"aiu"], "line 2 holds units"),
        ("hash-header.txt --label class", [*"123"], "3 rows, 2 features (F1 and F2)"),
        ("composed-and-not.csv --label vowel", [*"ããããii"], "2 classes"),
        ("composed-and-not.csv --label vowel --where vowel=ã", [*"ãããã"], "4 rows"),
        ("composed-and-not.csv --label vowel --where vowel=a\u0303", [*"ãããã"], "4 rows"),
        ("r-write-table.csv --label v", [*FROM_R, 'a "b" c', "T"], "NA for missing in v (1 row)"),
        ("r-no-header.tsv --label 1", [*FROM_R, "T"], "1 row without a label"),
        ("merged-speakers.xlsx --label vowel --where speaker=s0", [*"iau"] * 2, "6 rows"),
        ("error-cells.xlsx --label vowel", ["i", "", "a", "", "u", "u"], "2 rows without a label"),
        ("escaped-return.xlsx --label vowel", TWICE, "3 classes"),
        ("cp1250.csv --label vowel --encoding cp1250", [*"řő"] * 2, "2 classes"),
        ("gbk.csv --label vowel --encoding gbk", ["阴平", "阳平"] * 2, "2 classes"),
    ],
)
def test_the_labels_are_those_that_were_meant(shell, words, labels, told):
    assert told in shell(f"import {words} --name t").stdout
    assert shell.object("Categories:t").labels == labels


@pytest.mark.parametrize("file", ["units-row.csv", "hash-header.txt"])
def test_the_names_stay_with_their_numbers(shell, file):
    shell(f"import {file} --features F1,F2 --name t")
    assert shell.object("t").values.tolist() == [[700, 1200], [300, 2200], [320, 800]]


@pytest.mark.parametrize("file", ["cp1250.csv", "gbk.csv", "mixed.csv"])
def test_an_assumed_encoding_is_told_with_the_labels_that_it_gives(shell, file):
    told = shell(f"import {file} --label vowel --name t").stdout.partition("as Windows-1252")[2]
    assert all(word in told for word in ["--encoding", *shell.object("Categories:t").labels])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("row-names-and-empty-last.tsv --label tone", "row names and their last column is empty"),
        ("uncomputed.xlsx --label vowel --features logF1,logF2", "asks to be computed on loading"),
        ("mixed.csv --label vowel --encoding utf-8", "line 4: the byte 0xe9"),
        ("gbk.csv --encoding chinese-ish", "no known encoding"),
    ],
)
def test_what_cannot_be_read_for_sure_is_refused(shell, words, cause):
    assert cause in shell.refuses(f"import {words}")


def test_the_smallest_of_uneven_speakers_is_a_tenth_of_the_rows(shell):
    shell("import uneven-groups.csv --label vowel --group spk --name t")
    shell("split t --by-group --test 0.1")
    assert shell.object("PatternList:t_test").groups == ["D"] * 9
