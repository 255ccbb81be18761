import numpy as np
import pytest

import knnpraat as kp
from knnpraat.context import DEFAULT_CONTEXT
from knnpraat.plots.canvas import Page, render
from knnpraat.preparation.tokens import as_tokens
from knnpraat.reporting.track_pictures import trajectories

FRAMES = kp.PatternList.from_columns(
    {
        "id": [1, 1, 2, 2, 2, 3, 4],
        "t": [0, 1, 5, 6, 9, 0, 0],
        "F1": [700, 300, 900, 800, 500, 300, 1],
        "F2": [1000, 2000, 1200, 1450, 2200, 800, 1],
    }
)


@pytest.fixture
def drawn(saved):
    settings = {"token": ["id"], "time": "t", "dct": 1, "points": (), "context": DEFAULT_CONTEXT}
    tokens = as_tokens(FRAMES, kp.Categories([*["ai"] * 5, "u", ""]), **settings)

    def drawn(**axes):
        render(trajectories(*tokens, **axes), Page("png", 72))
        return saved[-1]

    return drawn


def test_each_class_has_its_mean_path_through_the_vowel_space(drawn):
    picture = drawn()
    assert (picture.titles, picture.reversed) == (("F2", "F1"), (True, True))
    assert (picture.legend, picture.points) == (["ai", "u"], [[800, 300], [1100, 800]])
    path = np.linspace([1100, 800], [2100, 400], 21)
    assert picture.axes.lines[0].get_xydata() == pytest.approx(path)


def test_one_measure_can_be_shown_over_time(drawn):
    picture = drawn(x="time", y="f2")
    assert (picture.titles, picture.reversed) == (("Time (% of the token)", "F2"), (False, False))
    assert picture.axes.lines[0].get_xydata()[10] == pytest.approx([50, 1600])


def test_rows_that_are_no_tokens_have_no_trajectories():
    with pytest.raises(kp.KnnPraatError, match="need the frames of tracks"):
        trajectories(FRAMES)
