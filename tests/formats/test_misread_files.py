"""Files that are easily misread give the result of a clean one, or a message with the cause."""

import csv
import datetime
import io
import shutil
import zipfile

import numpy as np
import openpyxl
import pytest

import knnpraat as kp
from knnpraat.formats.tables import write_table
from knnpraat.objects.numbers import numbers_in
from tests.samples import ROOT

ARFF = "@relation r\n@attribute x numeric\n@attribute c {}\n@data\n"


@pytest.fixture(autouse=True)
def files(shell):
    shutil.copytree(ROOT / "tests/files/tables", shell.folder, dirs_exist_ok=True)


def imported(shell, words):
    shell(f"import {words} --name t")
    return shell.object("PatternList:t"), shell.object("Categories:t").labels


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


def cells_of(file):
    sheet = openpyxl.load_workbook(file).active
    return [[(it.value, it.data_type, it.number_format) for it in row] for row in sheet]


def rewrite(file, *replacements):
    """Change the XML inside a workbook."""
    with zipfile.ZipFile(file) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    with zipfile.ZipFile(file, "w") as archive:
        for name, xml in parts.items():
            for old, new in replacements:
                xml = xml.replace(old, new)
            archive.writestr(name, xml)


def test_one_rule_says_which_cells_are_numbers():
    cells = ["1.5", "−2", " 3 ", "1e3", "1_0", "nan", "inf", "1e200", "٣", "", "0,5"]
    np.testing.assert_array_equal(numbers_in(cells), [1.5, -2, 3, 1000] + [np.nan] * 7)
    assert numbers_in(["0,5", "1.25"], marks=".,").tolist() == [0.5, 1.25]


def test_a_target_with_decimal_commas_is_a_regression_as_with_points(shell):
    text = (shell.folder / "decimal-comma-target.csv").read_text()
    shell.write("points.csv", text.replace(",", ".").replace(";", ","))
    shell.write("quoted.csv", '"' + text.replace(";", '","').replace("\n", '"\n"')[:-1])
    names = ["points", "decimal-comma-target", "quoted"]
    first, *others = [kp.import_table(files=f"{it}.csv", label="dur")[1].object for it in names]
    assert others == [first, first]
    assert "RMSE" in shell("train decimal-comma-target.csv --label dur").stdout


def test_a_target_that_could_have_thousands_is_refused(shell):
    table = shell.write("t.csv", "x;y\n1;870\n2;1,250\n3;2,100\n")
    assert "decimals or thousands" in shell.refuses(f"import {table} --label y")


@pytest.mark.parametrize("spelling", [str.upper, str.lower, str.title])
def test_true_and_false_are_one_and_zero_where_they_are_asked_for(shell, spelling):
    shell.write("t.csv", spelling((shell.folder / "logical-feature.csv").read_text()))
    patterns, _ = imported(shell, "t.csv --label T --features dur..voiced")
    assert patterns.values[:4, 1].tolist() == [1, 0, 1, 0]
    assert patterns.row_ids.tolist() == kp.import_table(files="t.csv")[0].object.row_ids.tolist()


def test_true_is_one_label_in_any_case(shell):
    shell("import logical-label.csv --label high --name t")
    shell("to-knn-classifier t --name knn --scale zscore")
    result = shell.json("classify knn logical-label-from-r.csv -k 1")
    truth = [row[-1] for row in rows_of((shell.folder / "logical-label-from-r.csv").read_text())]
    right = [one.upper() == other for one, other in zip(result["answers"], truth[1:], strict=True)]
    assert result["value"] == pytest.approx(100 * np.mean(right))
    assert result["value"] > 80
    both = kp.import_table(files=["logical-label.csv", "logical-label-from-r.csv"], label="high")
    assert set(both[1].object.labels) == {"True", "False"}


@pytest.mark.parametrize("error", ["#DIV/0!", "#VALUE!", "#REF!", "#WERT!"])
def test_a_spreadsheets_error_is_missing_in_its_csv_too(shell, error):
    shell.write("t.csv", f"x,v\n1,a\n{error},b\n3,{error}\n")
    patterns, labels = imported(shell, "t.csv --label v")
    np.testing.assert_array_equal(patterns.values[:, 0], [1, np.nan, 3])
    assert labels == ["a", "b", ""]


@pytest.mark.parametrize("header", ["v,F1,F2", "v,20,50"])
@pytest.mark.parametrize(("rows", "mark"), [(3, ""), (700, ""), (700, "\ufeff")])
def test_a_repeated_header_is_passed_over(shell, header, rows, mark):
    part = f"{mark}{header}\n" + "a,300.5,2200\n" * rows
    told = shell("import --label v --name t", shell.write("t.csv", part * 2)).stdout
    assert f"repeated on line {rows + 2}" in told
    assert shell.object("PatternList:t").values.tolist() == [[300.5, 2200]] * 2 * rows


def test_a_repeated_header_in_another_order_is_refused(shell):
    table = shell.write("t.csv", "v,F1,F2\na,1,2\na,1,2\nv,F2,F1\na,2,1\n")
    assert "line 4: the header is repeated" in shell.refuses(f"import {table} --label v")


@pytest.mark.parametrize(
    "words",
    [
        "header-again.tsv --label vowel",
        "class-type-unknown.arff --label emotion",
        "column-labels.npz --label vowel --sheet X",
        "column-labels.npz --label vowel",
    ],
)
def test_the_vowels_are_found(shell, words):
    patterns, labels = imported(shell, words)
    assert set(labels) == {"a", "e", "i"}
    assert patterns.values[0, :2].tolist() == [316, 2407]


@pytest.mark.parametrize(
    ("labels", "cause"), [(np.array(["a", "b"], object), "pickled"), (["a"], "shape (1,)")]
)
def test_an_array_that_cannot_be_the_labels_is_named(shell, labels, cause):
    np.savez("t.npz", X=np.eye(2), v=labels, speaker=[1, 2])
    assert cause in shell.refuses("import t.npz --label v")


def test_a_quoted_question_mark_is_never_taken_for_a_gap(shell):
    assert "line 6: the quoted '?'" in shell.refuses("import glottal.arff --label c")
    sparse = shell.write("t.arff", ARFF.format("{'?',p}") + "{0 1}\n")
    assert "the quoted '?'" in shell.refuses(f"import {sparse} --label c")
    assert shell.json("import glottal.arff --ignore c")["rows"] == 4


def test_quoted_arff_values_keep_their_spaces_and_escapes(shell):
    values = ["a", "'a '", r"'\u001E'", r"'\u0259'", r"'\\u0259'", r"'\101\t'", r"'\uD835\uDC00'"]
    text = ARFF.format("{" + ",".join(values) + "}") + "".join(f"1,{it}\n" for it in values)
    _, labels = imported(shell, shell.write("t.arff", text) + " --label c")
    assert labels == ["a", "a ", "\x1e", "ə", r"\u0259", "A\t", "\U0001d400"]


def test_texts_that_look_like_escapes_pass_through_a_workbook(shell):
    labels = ["a_x000D_b", "a\rb", "a\x07b", "_x005F_", "x005F_", "_x0041_x0042_", "<r>a</r>"]
    table = [("x", kp.PatternList(np.ones((7, 1)), ["x"])), ("v", kp.Categories(labels))]
    write_table(shell.folder / "t.xlsx", table)
    assert imported(shell, "t.xlsx --label v")[1] == labels


def test_an_escaped_underscore_among_shared_strings_is_one(shell):
    rewrite("escaped-return.xlsx", ("_x000D_", "_x005F_x000D_"))
    assert "i_x000D_" in imported(shell, "escaped-return.xlsx --label vowel")[1]


def test_a_strict_workbook_is_read_as_the_usual_kind(shell):
    usual = kp.import_table(files="merged-speakers.xlsx", label="vowel")
    old, new = "schemas.openxmlformats.org", "purl.oclc.org/ooxml"
    rewrite(
        "merged-speakers.xlsx",
        (f"{old}/spreadsheetml/2006/", f"{new}/spreadsheetml/"),
        (f"{old}/officeDocument/2006/", f"{new}/officeDocument/"),
        ("<workbook ", '<workbook conformance="strict" '),
    )
    assert kp.import_table(files="merged-speakers.xlsx", label="vowel") == usual


def test_targets_too_small_to_score_are_refused(shell):
    assert "another unit" in shell.refuses("train tiny-targets.csv --label y")


def test_classify_gives_back_the_cells_of_a_csv_file(vowels):
    given = rows_of((vowels.folder / "cells.csv").read_text())
    vowels("classify vowels cells.csv -o out.tsv")
    with (vowels.folder / "out.tsv").open(newline="") as file:
        assert [row[:12] for row in csv.reader(file, delimiter="\t")] == given
    given[2][-1], given[4][-1] = "'=1+1", "'@U"  # which a spreadsheet would compute
    assert [row[:12] for row in rows_of(vowels("classify vowels cells.csv").stdout)] == given
    vowels("classify vowels cells.csv -o out.xlsx")
    _, first, second, *_ = cells_of("out.xlsx")
    assert (first[3], first[6]) == ((240.5, "n", "0.00"), ("007", "s", "General"))
    assert [it[:2] for it in (second[2], second[11])] == [("NA", "s"), ("=1+1", "s")]


def test_classify_gives_back_the_cells_of_a_workbook(vowels):
    vowels("classify vowels cells.xlsx -o out.xlsx")
    assert [row[:11] for row in cells_of("out.xlsx")] == cells_of("cells.xlsx")
    assert cells_of("out.xlsx")[1][5][0] == datetime.datetime(2020, 1, 2)
    shown = rows_of(vowels("classify vowels cells.xlsx --where F0=161").stdout)[1][:11]
    assert ",".join(shown) == "007,161,240,2280,2850,2020-01-02,007,0.5,TRUE,01:02:03,#DIV/0!"
