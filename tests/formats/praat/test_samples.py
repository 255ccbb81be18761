"""The files that Praat 6.1.09 wrote, and other people's."""

from pathlib import Path

import numpy as np
import pytest

from knnpraat.formats.praat import read_praat, write_binary, write_text
from knnpraat.objects import KNN, Categories, PatternList

SAMPLES = Path(__file__).parents[2] / "files" / "praat-6.1.09"
LABELS = ["i", "i", "ɛ", "ɛ", 'long "a"', 'long "a"', "\\ct", "\\ct"]
F1 = [280, 301.25, 550, 583.1, 730, 755, 570, 595]
F2 = [2250.5, 2310, 1770, 1840, 1090, 1153.3333333333333, 840, 905]


def samples(form):
    names = sorted(path.name for path in SAMPLES.glob(f"*-{form}.*"))
    assert names
    return names


def contents(path):
    return [item for _, item in read_praat(path)]


@pytest.mark.parametrize("name", samples("binary"))
def test_binary_is_written_again_byte_for_byte(name, tmp_path):
    write_binary(tmp_path / name, read_praat(SAMPLES / name))
    assert (tmp_path / name).read_bytes() == (SAMPLES / name).read_bytes()


@pytest.mark.parametrize("name", samples("text") + samples("short") + samples("utf8"))
def test_text_is_written_again_letter_for_letter(name, tmp_path):
    data = (SAMPLES / name).read_bytes()
    encoding = "utf-16" if data[0] == 0xFE else "latin-1" if "latin1" in name else "utf-8"
    write_text(tmp_path / name, read_praat(SAMPLES / name), long="short" not in name)
    assert (tmp_path / name).read_bytes().decode("utf-8") == data.decode(encoding)


@pytest.mark.parametrize("name", samples("short"))
def test_the_three_forms_hold_the_same(name):
    short = contents(SAMPLES / name)
    assert contents(SAMPLES / name.replace("short", "text")) == short
    assert contents(SAMPLES / name.replace("short", "binary")) == short


def test_a_collection_gives_its_objects_with_their_names():
    patterns = PatternList(np.transpose([F1, F2]))
    found = read_praat(SAMPLES / "vowels-binary.Collection")
    assert [name for name, _ in found] == ["vowels", "vowels", "vowels", "ones"]
    assert [item for _, item in found[:3]] == [patterns, Categories(LABELS), KNN(patterns, LABELS)]
    assert found[3][1].weights.tolist() == [1, 1]


def test_latin_1():
    assert contents(SAMPLES / "latin1-text.Categories") == [Categories(["é", "ø"])]


def test_a_binary_file_of_the_old_class_pattern(public):
    (patterns,) = contents(public / "old_type.Pattern")
    assert patterns.type_name == "PatternList"
    np.testing.assert_allclose(patterns.values, np.outer(range(1, 101), range(1, 11)) / 1000)


def test_a_table_with_stray_white_space(public):
    (table,) = contents(public / "BP.TableOfReal")
    assert table.values.shape == (72, 2)
    assert table.column_labels == ["mean", "sd"]
    assert (table.row_labels[3], table.values[3].tolist()) == ("a", [132, 45])
