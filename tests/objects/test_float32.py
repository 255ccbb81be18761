"""Embeddings stay float32, and so take half the memory."""

import numpy as np
import pytest

import knnpraat as kp
from knnpraat.store.bundle import read_bundle, write_bundle

VALUES = np.array([[0.1, 2], [3e30, np.nan]], dtype=np.float32)


def test_float32_stays_and_all_else_becomes_float64(tmp_path):
    patterns = kp.PatternList(VALUES)
    write_bundle(tmp_path / "all.knnpraat", [("p", patterns.take(np.array([0, 1])))])
    ((_, stored),) = read_bundle(tmp_path / "all.knnpraat")
    assert (stored, stored.values.dtype) == (patterns, np.float32)
    assert not np.shares_memory(patterns.values, VALUES)
    assert patterns.row_ids.tolist() == kp.PatternList(VALUES.astype(float)).row_ids.tolist()
    for kind in (np.float16, np.int32, np.longdouble):
        assert kp.PatternList(np.ones((1, 1), kind)).values.dtype == np.float64


def test_float32_has_the_same_gaps_and_limits():
    masked = np.ma.array(np.ones((1, 2), np.float32), mask=[[False, True]])
    assert kp.PatternList(masked) == kp.PatternList([[1, None]])
    with pytest.raises(kp.KnnPraatError, match="Row 1 has -inf for feature 2"):
        kp.PatternList(np.array([[np.nan, -np.inf]], np.float32))
