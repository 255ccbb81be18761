"""What mypy and editors know of the public names."""

import re
import runpy
import subprocess
import sys

from tests.samples import ROOT

PROGRAM = """\
from typing import assert_type

import numpy as np

import knnpraat as kp

knn = assert_type(kp.train("x.csv", label="Vowel", features=["F1"], vote="flat"), kp.KNN)
patterns, labels = kp.import_table("x.csv", label="Vowel")
assert_type(labels, kp.Categories)
assert_type(kp.train(np.ones((2, 2)), [1, 2], k=1), kp.KNN)
assert_type(kp.to_categories(knn, kp.PatternList([[1, 2]], groups=[1])).labels, list[str])
assert_type(kp.evaluate(knn, patterns, labels).total, int)
assert_type(kp.classify(knn, "y.csv").share, list[float] | None)
kp.get_accuracy_estimate(knn, vote=kp.get_optimized_parameters(knn).vote)
kp.save(knn, "x.knnpraat", force=True)
kp.no_such_thing()  # refused
kp.to_categories(knn, patterns, vote="loud")  # refused
kp.to_categories(knn, patterns, neighbours=5)  # refused
kp.to_categories(patterns, patterns)  # refused
kp.train("x.csv", k="5")  # refused
"""


def test_the_stub_is_current():
    script = runpy.run_path(ROOT / "scripts/stub.py")
    current = script["Stub"]().text()
    assert script["STUB"].read_text(encoding="utf-8") == current, "Run `make reference`."


def test_mypy_refuses_mistakes_and_nothing_else(tmp_path):
    (file := tmp_path / "study.py").write_text(PROGRAM, encoding="utf-8")
    # From the root, it shares the cache of `make lint`.
    command = [sys.executable, "-m", "mypy", file]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    refused = set(map(int, re.findall(r"study\.py:(\d+): error", output)))
    lines = enumerate(PROGRAM.splitlines(), start=1)
    assert refused == {number for number, line in lines if line.endswith("# refused")}, output
