"""The plot subcommand: naming its objects, and the files that it writes."""

import sys

import numpy as np
import pytest

from knnpraat import Categories, PatternList, plot


def test_a_bare_name_gives_the_labelled_scatter(vowels, saved):
    before = vowels.workspace.read_bytes()
    vowels("plot train -o x.png --dpi 50")
    assert saved[0].titles == ("F2", "F1")
    assert (len(saved[0].legend), len(saved[0].points)) == (10, 760)
    assert vowels.workspace.read_bytes() == before


def test_namesakes_are_left_out_with_a_note(shell, saved):
    shell("import --label v --name t", shell.write("t.csv", "a,b,v\n0,0,p\n1,0,p\n0,3,q\n2,4,q\n"))
    shell("to-dissimilarity t")
    assert "Left out Dissimilarity t" in shell("plot t -o scatter.svg").stderr
    shell("plot t --kind map -o asked.svg")
    shell("plot Dissimilarity:t t -o named.svg")
    assert [drawn.titles[0] for drawn in saved] == ["a", "dimension 1", "dimension 1"]
    assert [drawn.legend for drawn in saved] == [["p", "q"]] * 3


def test_other_labels_take_the_place_of_those_with_the_patterns_name(vowels, saved):
    vowels("to-categories-cluster train -k 2 --name clusters")
    vowels("plot train clusters -o x.png --dpi 50")
    assert saved[0].legend == ["1", "2"]


def test_objects_of_two_pictures_are_refused(vowels):
    assert "got KNN vowels, PatternList test and" in vowels.refuses("plot vowels test -o x.png")


def test_the_selection_is_drawn_and_an_idle_setting_is_noted(vowels, saved):
    told = vowels("plot --kind accuracy --method leave-one-group-out --k-max 2 -k 3 -o x.svg")
    assert saved[0].caption.startswith("Leave-one-group-out validation of 760 instances")
    assert 'no use for "k"' in told.stderr


@pytest.mark.parametrize(
    ("name", "start"), [("x.PNG", b"\x89PNG"), ("x.svg", b"<?xml"), ("x.pdf", b"%PDF")]
)
def test_the_same_input_gives_the_same_bytes(shell, monkeypatch, name, start):
    shell("create-iris-example")
    contents = []
    for clock in ("0", "1000000000"):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", clock)
        shell("plot --dpi 50 --force -o", name)
        contents.append((shell.folder / name).read_bytes())
    assert contents[0].startswith(start)
    assert contents[0] == contents[1]


def test_a_file_is_replaced_only_by_force_and_by_a_whole_picture(shell):
    shell("create-iris-example")
    file = shell.folder / shell.write("x.png", "mine")
    assert "--force" in shell.refuses("plot -o x.png")
    assert 'no feature "9"' in shell.refuses("plot -o x.png --force --x 9")
    assert file.read_bytes() == b"mine"


@pytest.mark.parametrize(
    ("name", "cause"), [("x.jpg", ".png, .svg or .pdf"), ("-", ".png"), ("no/x.png", "x.png")]
)
def test_a_file_that_cannot_be_written_is_refused(shell, name, cause):
    shell("create-iris-example")
    assert cause in shell.refuses("plot --dpi 50 -o", name)
    assert list(shell.folder.iterdir()) == [shell.workspace]


def test_the_workspace_is_never_drawn_over(shell):
    shell("-w odd.png create-iris-example")
    assert "workspace in use" in shell.refuses("-w odd.png plot -o odd.png --force")


def test_without_matplotlib_the_error_says_how_to_get_it(shell, monkeypatch):
    shell("create-iris-example")
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "knnpraat[plot]" in shell.refuses("plot -o x.png")


def test_a_crowd_of_points_makes_a_small_vector_file(tmp_path):
    values = np.random.RandomState(0).randn(200_000, 2)
    plot(PatternList(values), Categories(["a", "b"] * 100_000), output=tmp_path / "x.svg")
    assert (tmp_path / "x.svg").stat().st_size < 3_000_000
