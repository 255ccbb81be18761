"""Objects from data frames, and as sequences, arrays, data frames and tables in a notebook."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import knnpraat as kp
from tests.test_contract import one_of_each

MARKUP = "<script>$x$</script>\x1b[31m"


def test_each_type_of_column():
    frame = pd.DataFrame(
        {
            "whole": pd.array([1, pd.NA, 3], "Int64"),
            "loose": np.array([1.5, None, pd.NA], object),
            "word": pd.array(["nan", pd.NA, "inf"], "string"),
            "code": pd.Categorical([30, 4, None]),
            "flag": pd.array([True, False, pd.NA], "boolean"),
        }
    )
    patterns = kp.PatternList(frame, groups=pd.DataFrame({"speaker": [1, 1, None]}))
    assert patterns.levels == {"word": ["inf", "nan"], "code": ["30", "4"]}
    assert patterns.groups == ["1", "1", ""]
    expected = {
        "whole": [1, np.nan, 3],
        "loose": [1.5, np.nan, np.nan],
        "word": ["nan", None, "inf"],
        "code": ["30", "4", None],
        "flag": [1, 0, np.nan],
    }
    assert_frame_equal(patterns.to_frame(), pd.DataFrame(expected))
    assert patterns[0].tolist() == [1, 1.5, "nan", "30", 1]


def test_rows_with_words_and_frames_without_names():
    assert list(kp.PatternList([[1, "a"], [2, "b"]], ["f", "w"])["w"]) == ["a", "b"]
    patterns = kp.PatternList(pd.DataFrame(np.ones((2, 3), np.float32)))
    assert (patterns.columns, patterns.values.dtype) == (None, np.float32)


def test_from_columns_takes_digits_for_words():
    mixed = kp.PatternList.from_columns({"F1": [270, 730], "tone": ["1", "2"]}, groups=["s", "t"])
    assert (mixed.words(1), list(mixed.nominal)) == (["1", "2"], [False, True])


def test_names_come_along(known):
    assert kp.Categories(known[["Vowel"]]) == kp.Categories(list(known["Vowel"]), "Vowel")
    assert kp.Categories(pd.Series([1, None, 2.5])).labels == ["1", "", "2.5"]
    assert kp.FeatureWeights(pd.Series({"F2": 1, "F1": 3})).columns == ["F2", "F1"]
    assert kp.FeatureWeights({"F2": 1, "F1": 3})["F1"] == 3
    frame = pd.DataFrame([[0.0, 2.0]], ["a"], ["x", "y"])
    assert_frame_equal(kp.TableOfReal(frame).to_frame(), frame)


@pytest.mark.parametrize(
    ("cells", "error"),
    [
        (["700", "710"], "numbers as text"),
        (["700", "7,5", "--undefined--"], 'numbers beside "--undefined--"'),
        ([700, "n/a"], 'numbers beside "n/a"'),
        (pd.to_datetime(["2020-01-01"]), "neither numbers nor words"),
        (pd.to_timedelta([1]), "neither numbers nor words"),
        ([[1, 2], [3]], "neither numbers nor words"),
        ([1j], "neither numbers nor words"),
    ],
)
def test_a_doubtful_column_is_refused(cells, error):
    with pytest.raises(kp.KnnPraatError, match=f'"x" holds {error}'):
        kp.PatternList(pd.DataFrame({"x": cells}))


@pytest.mark.parametrize("item", one_of_each(), ids=lambda it: it.type_name)
def test_every_type_is_a_sequence_an_array_and_a_frame(item):
    before, cells, frame = item.copy(), np.array(item), item.to_frame()
    assert len(item) == len(cells) == len(frame)
    for rows in (list(item), [item[at] for at in range(len(item))], frame.fillna(np.nan)):
        assert str(np.array(rows, cells.dtype).ravel()) == str(cells.ravel())
    with pytest.raises(IndexError):
        item[len(item)]
    with pytest.raises(KeyError):
        item["no such column"]
    cells[:] = frame.iloc[:] = np.nan
    assert item == before
    assert repr(item).startswith(f"<{item.type_name}: ")
    assert item._repr_html_().count("<tr>") == min(len(item), 10) + bool(len(item))


def test_some_rows_keep_their_names_and_groups(known):
    patterns, vowels = kp.import_table(known, label="Vowel")
    women = known["Type"] == "w"
    assert [patterns[women], vowels[women]] == kp.subset(patterns, vowels, where="Type=w")
    assert list(patterns["Sex"]) == list(known["Sex"])
    assert list(patterns["F1"]) == list(patterns[:, 1]) == list(known["F1"])
    assert (vowels[-1], list(vowels[:2]), "iy" in vowels) == ("er", ["iy", "iy"], True)
    assert np.mean(vowels == known["Vowel"].to_numpy()) == 1


def test_reprs_are_short(knn, new):
    wide = kp.PatternList(np.ones((3, 500)), [f"feature {it}" for it in range(500)])
    reports = [kp.classify(knn, new), kp.explain(knn, new), kp.get_optimized_parameters(knn)]
    for item in (knn, knn.estimate, knn.patterns, wide, *reports):
        assert len(repr(item)) < 300
    assert repr(reports[0]) == f"<Labelled: 200 answers, accuracy {reports[0].value:.1f} %>"
    assert f"estimate {knn.estimate.value:.1f} %" in repr(knn)


def test_users_text_stays_text():
    table = {MARKUP: [1, 2, 3, 4], "v": [MARKUP, MARKUP, "b", "b"]}
    trained = []
    knn = kp.train(table, label="v", k=1, context=kp.Context(report=trained.append))
    labels = kp.Categories(table["v"])
    reports = kp.classify(knn, table), kp.explain(knn), trained[-1]
    for item in (knn, knn.patterns, labels, kp.to_confusion(labels, labels), *reports):
        html = item._repr_html_()
        assert html == item._repr_html_()
        assert "&lt;script&gt;" in html and "<script" not in html and "mathjax_ignore" in html
        assert "\x1b" not in html + repr(item)
