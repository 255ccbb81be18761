"""Input past a stated limit is refused before it costs memory or time."""

import zipfile

import numpy as np
import pytest

import knnpraat as kp
from knnpraat.store.bundle import write_bundle

resource = pytest.importorskip("resource", reason="the caps are POSIX's")
HEADER = 'File type = "ooTextFile"\nObject class = "{}"\n\n'


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (700_000_000, resource.RLIM_INFINITY))
    resource.setrlimit(resource.RLIMIT_CPU, (20, resource.RLIM_INFINITY))


def sparse_file(shell):
    with (shell.folder / "big.csv").open("wb") as file:
        file.truncate(2_000_000_001)


def zip_that_swells(shell):
    with zipfile.ZipFile(shell.folder / "big.zip", "w") as archive:
        archive.writestr("a_1.txt", "01\n10\n")
        archive.filelist[0].file_size = 2_000_000_001


def stored(*objects):
    return lambda shell: write_bundle(shell.workspace, [("it", make()) for make in objects])


def written(text):
    return lambda shell: shell.write("it", text)


def many_labels():
    return kp.Categories(range(20_000))


CASES = {
    "a file": (sparse_file, "import big.csv", "limit of 2 GB"),
    "a file to read": (sparse_file, "read big.csv", "limit of 2 GB"),
    "a zip": (zip_that_swells, "import big.zip", "limit of 2 GB"),
    "a count": (
        written(HEADER.format("Categories") + '2000000000\n"a"\n'),
        "read it",
        "2000000000",
    ),
    "a Dissimilarity": (
        stored(lambda: kp.PatternList(np.zeros((20_001, 1)))),
        "to-dissimilarity",
        "3.2 GB",
    ),
    "a Confusion": (stored(many_labels, many_labels), "to-confusion", "5000 classes"),
    "rounds": (
        stored(lambda: kp.KNN(kp.PatternList([[0], [1]]), "ab")),
        "to-feature-weights --learning-rate 1e-300",
        "10000 rounds",
    ),
    "weights": (written(""), "create-feature-weights --number-of-weights 1000000000", "1000000"),
    "a vector": (written("x# = zero# (1e10)"), "run it", "elements"),
    "a new table": (written('Create TableOfReal: "t", 1e6, 1e6'), "run it", "cells"),
    "recursion": (written("@p\nprocedure p\n@p\nendproc"), "run it", "deep"),
    "scripts in scripts": (written('runScript: "it"'), "run it", "deep"),
    "nesting": (written("x = " + "(" * 100_000 + "1" + ")" * 100_000), "run it", "deep"),
}


@pytest.mark.parametrize(("prepare", "line", "error"), CASES.values(), ids=CASES)
def test_refused_under_a_cap(shell, prepare, line, error):
    prepare(shell)
    process = shell.start(line, preexec_fn=cap)
    said = process.communicate()[1]
    assert process.returncode == 1
    assert "Traceback" not in said
    assert error in said
