"""The plot subcommand: naming its objects, and the files that it writes."""

import os
import subprocess
import sys
from base64 import b64decode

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


@pytest.mark.parametrize("folds", ["--method 10-fold", "--method 10-fold --hold-out Speaker"])
def test_the_caption_names_ten_folds_of_any_kind(vowels, saved, folds):
    vowels(f"plot vowels --kind accuracy --k-max 2 {folds} -o x.svg")
    assert saved[0].caption.startswith("10-fold validation of 760 instances")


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
    assert 'pip install "matplotlib' in shell.refuses("plot -o x.png")


def test_jupyters_backend_plays_no_part(shell):
    backend = "module://matplotlib_inline.backend_inline"
    shell("create-iris-example")
    command = [sys.executable, "-m", "knnpraat", "plot", "-o", "x.svg"]
    subprocess.run(command, env=os.environ | {"MPLBACKEND": backend}, check=True)
    assert (shell.folder / "x.svg").read_bytes().startswith(b"<?xml")


def test_the_callers_own_figures_keep_their_backend():
    program = (
        "import os, knnpraat.plots; knnpraat.plots.require_matplotlib(); import matplotlib;"
        "print(matplotlib.get_backend(), os.environ['MPLBACKEND'])"
    )
    environment = os.environ | {"MPLBACKEND": "ps"}
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert printed.split() == ["ps", "ps"]


def test_python_gets_the_picture_where_it_names_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    patterns = PatternList([[1, 2], [3, 5]])
    picture = plot(patterns, size="85x70mm", dpi=50)
    assert list(tmp_path.iterdir()) == []
    assert repr(picture) == "<Picture: PNG, 85 x 70 mm>"
    assert plot(patterns, size="85x70mm", dpi=50, output="x.png") is None
    assert picture._repr_png_() == (tmp_path / "x.png").read_bytes()
    images, metadata = picture._repr_mimebundle_(include=None, exclude=None)
    assert b64decode(images["image/png"]) == picture.content
    assert metadata == {"image/png": {"width": 368}}


def test_the_shell_and_scripts_need_a_file(shell):
    shell("create-iris-example")
    assert "--output figure.pdf" in shell.refuses("plot")
    script = shell.write("x.praat", 'Create iris example: 0, 0\nPlot: ""\n')
    assert "Name the file" in shell.refuses("run", script)


def test_the_figure_options_reach_the_picture(vowels, saved):
    vowels("plot train -o x.svg --facet sex --ellipses --means --no-reverse --order uw,iy")
    (drawn,) = saved
    assert list(drawn.panels) == ["Sex: f", "Sex: m"]
    assert not any(it.xaxis_inverted() or it.yaxis_inverted() for it in drawn.panels.values())
    assert drawn.legend[:3] == ["uw", "iy", "aa"]
    assert drawn.caption == "68% normal ellipses about the means. Bold symbols are means."


def test_a_crowd_of_points_makes_a_small_vector_file(tmp_path):
    values = np.random.RandomState(0).randn(200_000, 2)
    plot(PatternList(values), Categories(["a", "b"] * 100_000), output=tmp_path / "x.svg")
    assert (tmp_path / "x.svg").stat().st_size < 3_000_000
