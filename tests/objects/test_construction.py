"""What Python users build objects from."""

import numpy as np
import pytest

import knnpraat as kp


def test_gaps_stay_gaps():
    masked = np.ma.array([[1, 2]], mask=[[False, True]])
    assert kp.PatternList(masked) == kp.PatternList([[1, None]])
    assert kp.PatternList(np.ma.array([[1, 2]])) == kp.PatternList([[1, 2]])
    labels = [None, np.nan, np.ma.masked, np.int64(1), np.str_("nan")]
    assert kp.Categories(labels).labels == ["", "", "", "1", "nan"]


@pytest.mark.parametrize(
    ("build", "error"),
    [
        (lambda: kp.Categories(np.array([[1], [2]])), "one flat list"),
        (lambda: kp.Categories(5), "not as int"),
        (lambda: kp.PatternList([[1]], groups=[["s"]]), "one flat list"),
        (lambda: kp.KNN([[1]], ["a"]), "to_knn_classifier"),
    ],
)
def test_the_wrong_shape_is_refused(build, error):
    with pytest.raises(kp.KnnPraatError, match=error):
        build()
