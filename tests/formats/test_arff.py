import gzip

import numpy as np
import pytest

HEAD = """% Vowels
@RELATION 'my vowels'
@attribute file string
@attribute 'F1 (Hz)' NUMERIC  % steady state
@attribute stress {0, 1}
@attribute vowel {i,'a b',"it's"}

@data
"""
ROWS = "'a,1.wav',280.5,1,i\n% a comment\nb.wav, ?, 0, 'a b'\n{1 3e2, 3 'it\\'s'}\nd.wav,7,?,?\n"


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_names_words_quotes_comments_gaps_and_sparse_rows(shell, pack):
    (shell.folder / "t.dat").write_bytes(pack((HEAD + ROWS).encode()))
    shell("import t.dat --label vowel")
    patterns = shell.object("PatternList:t")
    assert (patterns.columns, patterns.words(1)) == (["F1 (Hz)", "stress"], ["1", "0", "0", ""])
    np.testing.assert_array_equal(patterns.values[:, 0], [280.5, np.nan, 300, 7])
    assert patterns.cells("file") == ["a,1.wav", "b.wav", "", "d.wav"]
    assert shell.object("Categories:t").labels == ["i", "a b", "it's", "?"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEAD + "a,1,i", "line 9: expected 4 values"),
        (HEAD + "a,1,0,o", 'line 9: "o" is not among the values of "vowel"'),
        (HEAD + "'a,1,0,i", "line 9: a quotation mark is never closed"),
        (HEAD + "a,1,0,i,{2}", "no weights"),
        (HEAD + "{4 1}", "from 0 to 3"),
        (HEAD.replace("string", "relational"), "line 3: expected @data"),
        (HEAD.replace("@data", ""), "no line @data"),
    ],
)
def test_a_fault_is_named(shell, text, cause):
    assert cause in shell.refuses("import", shell.write("t.arff", text))


@pytest.mark.parametrize(
    ("name", "rows", "features", "first"),
    [
        ("iris", 150, 4, "sepallength"),
        ("labor", 57, 16, "duration"),
        ("soybean", 683, 35, "date"),
        ("vote", 435, 16, "handicapped-infants"),
        ("vowel", 990, 12, "Train or Test"),
    ],
)
def test_wekas_own_files(shell, public, name, rows, features, first):
    shell("import --label class", public / f"{name}.arff")
    patterns = shell.object(f"PatternList:{name}")
    assert (len(patterns), patterns.width, patterns.columns[0]) == (rows, features, first)
