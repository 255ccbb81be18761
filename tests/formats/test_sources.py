"""Files other than plain tables: arrays, packed tables, and those that hold no table."""

import gzip
import wave

import numpy as np
import pytest

from knnpraat.formats import disk

VALUES = np.arange(12).reshape(4, 3) / 8
ROWS = "speaker,v\nA,a\nA,i\nB,a\nB,i\n"


@pytest.mark.parametrize(
    ("saved", "kept"), [("f4", "f4"), (">f4", "f4"), ("f2", "f4"), ("f8", "f8")]
)
def test_an_array_with_the_table_of_its_rows(shell, saved, kept):
    np.save("x.npy", np.asfortranarray(VALUES, saved))
    shell("import x.npy --label v --where v=i --rows", shell.write("rows.csv", ROWS))
    patterns = shell.object("PatternList:x")
    assert (patterns.values.dtype, patterns.values.tolist()) == (kept, VALUES[1::2].tolist())
    assert (patterns.groups, shell.object("Categories:x").labels) == (["A", "B"], ["i", "i"])


def test_an_npz_file_brings_its_own_columns(shell):
    np.savez("x.npz", layer1=VALUES, layer2=-VALUES, y=[*"aiai"], speaker=[1, 1, 2, 2])
    assert '"layer1" (4, 3)' in shell.refuses("import x.npz")
    shell("import x.npz --sheet layer2 --label y")
    patterns = shell.object("PatternList:x")
    assert (patterns.values.tolist(), patterns.groups) == ((-VALUES).tolist(), [*"1122"])
    assert shell.object("Categories:x").labels == [*"aiai"]


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (VALUES[:3], "x.npy has 3 rows, but rows.csv has 4"),
        (VALUES.astype(object), "pickled objects, which are never loaded"),
        (VALUES.reshape(4, 3, 1), "the shape (4, 3, 1)"),
    ],
)
def test_an_array_that_does_not_fit(shell, array, cause):
    np.save("x.npy", array)
    assert cause in shell.refuses("import x.npy --label v --rows", shell.write("rows.csv", ROWS))


def test_a_packed_table_is_measured_unpacked(shell, monkeypatch):
    packed = gzip.compress(b"v,x\n" + b"a,1.5\n" * 500)
    (shell.folder / "t.csv.gz").write_bytes(packed)
    (shell.folder / "cut.csv.gz").write_bytes(packed[:-10])
    shell("import t.csv.gz --label v")
    assert shell.object("PatternList:t").values.tolist() == [[1.5]] * 500
    assert "cut short" in shell.refuses("import cut.csv.gz")
    monkeypatch.setattr(disk, "SIZE_LIMIT", 1000)
    assert "limit" in shell.refuses("import t.csv.gz")


def test_a_sound_and_an_r_object_are_told_for_what_they_are(shell):
    with wave.open("a.dat", "w") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(b"\0\1" * 100)
    (shell.folder / "a.rds").write_bytes(gzip.compress(b"X\n\0\0\0\3\0\4\2\0"))
    assert "is a sound" in shell.refuses("import a.dat")
    assert "write.csv" in shell.refuses("import a.rds")


def test_wildcards_are_expanded_where_no_shell_has(shell):
    for name in "ba":
        shell.write(f"{name}[1].csv", f"v,x\n{name},1\n")
    shell("import *[1].csv --label v --name t")
    assert shell.object("Categories:t").labels == ["a", "b"]


def test_a_very_wide_table(shell):
    values = np.random.RandomState(0).randint(1000, size=(12, 10_000)) / 4
    header = ",".join(f"x{number}" for number in range(10_000))
    np.savetxt("t.csv", values, "%g", ",", header=header, comments="")
    shell("import t.csv")
    np.testing.assert_array_equal(shell.object("t").values, values)
