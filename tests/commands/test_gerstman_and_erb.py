"""A normalization is one file and its name, and then works in every command."""

import sys

import numpy as np
import pytest

import knnpraat as kp
from tests.commands.test_report import CHILDREN, VOWELS, report


def test_gerstman_spans_each_speakers_range():
    patterns = kp.PatternList([[300], [400], [700], [np.nan], [500], [900]], groups=list("aaaabb"))
    expected = [0, 249.75, 999, np.nan, 0, 999]
    values = kp.normalize(patterns, method="gerstman").values[:, 0]
    assert values == pytest.approx(expected, nan_ok=True)
    with pytest.raises(kp.KnnPraatError, match='range, but speaker "b" has only one token'):
        kp.normalize(patterns[:5], method="gerstman")


def test_erb_is_praats():
    patterns = kp.PatternList([[100, 1], [1000, 2], [5000, 3]], ["F1", "dur"])
    from_praat = [3.0113235396447138, 15.289091766447928, 28.371382864543783]
    values = kp.normalize(patterns, method="erb").values
    assert (values[:, 0].tolist(), values[:, 1].tolist()) == (pytest.approx(from_praat), [1, 2, 3])


@pytest.mark.parametrize(("method", "fact"), [("gerstman", "Gerstman, L."), ("erb", "11.17 ln")])
def test_it_works_in_train_classify_the_history_and_the_report(shell, monkeypatch, method, fact):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    new = VOWELS.with_name("vowels-test.csv")
    shell(f"train --label Vowel -k 5 --normalize {method} --name knn {CHILDREN}", VOWELS)
    answers = shell.json(f"classify knn {CHILDREN}", new)
    assert answers["value"] > 70
    assert fact in report(shell, "knn")[1].text
    shell.write("replay.praat", shell("history --script").stdout)
    shell.workspace.unlink()
    shell("run replay.praat --keep")
    assert shell.json(f"classify knn {CHILDREN}", new)["share"] == answers["share"]
