import contextlib
import io
import random
import zipfile

import numpy as np
import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from knnpraat import import_table
from knnpraat.errors import KnnPraatError
from knnpraat.formats import disk
from knnpraat.formats.tables import read_table, write_table
from knnpraat.objects import KNN, Categories, FeatureWeights, PatternList, Table, TableOfReal

LABELS = ["[i]", "[/b]", "$x$", "_a", "\\ct", "NA", "nan", "it's", '"q"', "@U", "=", "ɛ̃", "01", "1"]
LABELS += ["'=a", "'a", "-", "-1", "+a", '"a', "a,b", "a;b", "a b", "a\tb", "a\nb", "#N/A", "1,5"]
LABELS += ["@", "'@", "r\\", 'r\\"a', 'a\\"']
SUFFIXES = [".csv", ".tsv", ".xlsx"]
numbers = st.floats(-1e150, 1e150) | st.integers(0, 3000) | st.just(np.nan)


@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(numbers, numbers, st.sampled_from(LABELS)), min_size=1, max_size=8))
def test_what_is_saved_imports_as_it_was(tmp_path, suffix, rows):
    patterns = PatternList([row[:2] for row in rows], ["F1", "F2"])
    categories = Categories([row[2] for row in rows], "Vowel")
    file = tmp_path / f"t{suffix}"
    write_table(file, [("t", patterns), ("t", categories)])
    literal = suffix == ".xlsx"  # which has no quotes to tell the label NA by
    made = import_table(files=file, label="Vowel", features="F1,F2", literal_labels=literal)
    (_, read), (_, labels) = made
    np.testing.assert_array_equal(read.values, patterns.values)
    assert labels == categories


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize(
    ("item", "table"),
    [
        (Categories(LABELS), Table(["it"], [[label] for label in LABELS])),
        (Categories(["a", "", "b"]), Table(["it"], [["a"], ["?"], ["b"]])),
        (FeatureWeights([0.5], ["F1"]), Table(["feature", "weight"], [["F1", "0.5"]])),
        (TableOfReal([[1, 2]], ["a"], ["x", "y"]), Table(["", "x", "y"], [["a", "1", "2"]])),
        (
            KNN(PatternList([[1], [2]]), ["a", "b"], discarded_by=[1, 0]),
            Table(["feature 1", "label"], [["2", "b"]]),
        ),
    ],
)
def test_each_type_as_a_table(tmp_path, suffix, item, table):
    write_table(tmp_path / f"t{suffix}", [("it", item)])
    assert read_table(tmp_path / f"t{suffix}") == table


def test_users_get_their_table_back_with_the_answers(shell):
    shell.write("t.csv", ",Id,F1,V,Sex,F2\nr1,007,300,i,m,2200.5\nr2,008,700,a,f,\n")
    shell("import t.csv --label V --features F2,F1 --nominal Sex")
    shell("to-knn-classifier t --name knn --incomplete skip")
    shell("to-categories knn t --name answer")
    shell("save t answer out.csv")
    assert (shell.folder / "out.csv").read_text(encoding="utf-8") == (
        ",Id,F1,V,Sex,F2,answer\nr1,007,300,i,m,2200.5,i\nr2,008,700,a,f,,?\n"
    )


def test_labels_are_no_formulas(tmp_path):
    objects = [("a", Categories(["=1+1", "@U", "-1"])), ("b", PatternList([[-1]] * 3, ["-x"]))]
    for suffix in SUFFIXES:
        write_table(tmp_path / f"t{suffix}", objects)
    assert (tmp_path / "t.csv").read_bytes() == b"a,'-x\n'=1+1,-1\n'@U,-1\n-1,-1\n"
    assert (tmp_path / "t.tsv").read_bytes() == b"a\t-x\n=1+1\t-1\n@U\t-1\n-1\t-1\n"
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx").active
    assert [[cell.data_type for cell in row] for row in sheet][1:] == [["s", "n"]] * 3


@pytest.mark.parametrize(
    ("objects", "message"),
    [
        ([("a", Categories(["x"])), ("b", Categories(["x", "y"]))], "b has 2 rows"),
        ([("a", Categories(["x\x00"]))], "control character"),
        ([("a", KNN())], "empty"),
    ],
)
def test_what_makes_no_table_leaves_no_file(tmp_path, objects, message):
    with pytest.raises(KnnPraatError, match=message):
        write_table(tmp_path / "t.xlsx", objects)
    assert not list(tmp_path.iterdir())


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def test_the_sheets_of_a_workbook(shell):
    first = [["Vowels"], [], [None, "F1", "V"], [None, 1.234, 1], [None, None, 2]]
    (shell.folder / "t.xlsx").write_bytes(workbook(men=first, women=[["F1"], [2]]))
    assert '"men"' in shell("import t.xlsx --label V").stderr
    np.testing.assert_array_equal(shell.object("PatternList:t").values, [[1.234], [np.nan]])
    assert shell.object("Categories:t").labels == ["1", "2"]
    assert shell.json("import t.xlsx --sheet Women")["rows"] == 1
    assert 'Did you mean "women"' in shell.refuses("import t.xlsx --sheet woman")


def test_a_formula_without_a_value_is_no_gap(shell):
    (shell.folder / "t.xlsx").write_bytes(workbook(a=[["F1", "F2"], [1, 2], [1, "=A3*2"]]))
    assert "cell B3" in shell.refuses("import t.xlsx")


def test_a_workbook_is_measured_unpacked(shell, monkeypatch):
    (shell.folder / "t.xlsx").write_bytes(workbook(a=[["F1"], [1]]))
    with zipfile.ZipFile(shell.folder / "t.xlsx", "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("filler", "0" * 100_000)
    monkeypatch.setattr(disk, "SIZE_LIMIT", 100_000)
    assert "limit" in shell.refuses("import t.xlsx")


SAMPLES = [
    b'Title\n,F1,F2,V\n1,300,"2200,5",i\n2,NA,1100,"a"\n',
    b"1 2 3\nm01 1.5 2\nm02 3 4e2\n",
    b"1,5;2\t;a\r\n2,5;3;b\r\n",
    b"F1\tV\n" + b"1.5\ta\n" * 520,
    workbook(a=[["F1", "V"], [1, "a"]]),
]


@pytest.mark.parametrize("sample", SAMPLES, ids=range(len(SAMPLES)))
def test_a_mangled_file_gives_an_object_or_an_error(tmp_path, sample):
    draw, file, outcomes = random.Random(0), tmp_path / "t.csv", set()
    for _ in range(100):
        data = bytearray(sample)
        for _ in range(draw.randint(1, 5)):
            start = draw.randrange(len(data) + 1)
            noise = draw.choices(b'",;\t \n\r.-e019a\0\xff', k=draw.randint(0, 3))
            data[start : start + draw.choice([0, 1, 3, 20])] = noise
        file.write_bytes(data)
        with contextlib.suppress(KnnPraatError):
            read_table(file)
        try:
            import_table(files=file, header=draw.choice([None, None, True, False]))
            outcomes.add("object")
        except KnnPraatError:
            outcomes.add("error")
    assert "error" in outcomes
