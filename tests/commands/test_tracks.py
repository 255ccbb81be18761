from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.fft import dct

import knnpraat as kp
from knnpraat import KnnPraatError
from knnpraat.context import DEFAULT_CONTEXT
from knnpraat.preparation.compatibility import needed_columns, require_prepared_alike
from knnpraat.preparation.stacking import bare, stacked
from knnpraat.preparation.tokens import as_tokens
from knnpraat.roles.survey import Survey
from knnpraat.store.bundle import read_bundle, write_bundle
from tests.samples import prepared_like

HEADER = "spk,id,t,F1,F2,dur,v"


def table(seed=0):
    """The lines of two speakers' tracks, of 1 to 8 frames at uneven times, with a few gaps."""
    random, lines = np.random.RandomState(seed), []
    for speaker in "AB":
        for token in range(8):
            for time in token + np.sort(random.rand(token + 1)):
                f1, f2 = random.randint(300, 900, 2)
                f2 = "" if token > 3 and random.rand() < 0.2 else f2
                lines.append(
                    f"{speaker},{token},{time:.5f},{f1},{f2},{token + 1},{'ai'[token % 2]}"
                )
    return lines


@pytest.fixture
def frames(shell):
    def imported(lines=None, header=HEADER, **settings):
        shell.write("t.csv", "\n".join([header, *(lines or table())]))
        settings = {"label": "v", "group": "spk", "features": "F1,F2,dur"} | settings
        return [it.object for it in kp.import_table(files=[Path("t.csv")], **settings)]

    return imported


def tokens(imported, token=("id",), time="t", dct=None, points=()):
    settings = {"token": token, "time": time, "dct": dct, "points": points}
    return as_tokens(*imported, **settings, context=DEFAULT_CONTEXT)


def resampled(patterns, measure, grid):
    """Each token's track at those positions, by a plain loop."""
    keys = list(zip(patterns.groups, patterns.cells("id"), strict=True))
    times = np.array(patterns.cells("t"), dtype=float)
    for key in dict.fromkeys(keys):
        own = np.array([it == key for it in keys])
        x, y = times[own] - times[own].min(), patterns.values[own, measure]
        yield np.interp(grid, x[~np.isnan(y)] / (x.max() or 1), y[~np.isnan(y)])


def test_coefficients_are_the_dct_of_the_finely_resampled_track(frames):
    imported, steps = frames(), 20_000
    patterns, categories = tokens(imported)
    assert patterns.columns == [*(f"F{n}_dct{k}" for n in (1, 2) for k in range(3)), "dur"]
    for measure in (0, 1):
        fine = list(resampled(imported[0], measure, (np.arange(steps) + 0.5) / steps))
        expected = dct(fine, norm="ortho")[:, :3] / steps**0.5
        assert patterns.values[:, 3 * measure :][:, :3] == pytest.approx(expected, abs=0.01)
    assert (patterns.groups, categories.labels) == ([*"A" * 8, *"B" * 8], [*"ai" * 8])
    assert list(patterns.other_columns) == ["spk", "id", "v"]


def test_points_lie_on_the_track(frames):
    imported = frames()
    patterns, _ = tokens(imported, points=[0, 20, 100])
    assert patterns.columns[3:6] == ["F2_0", "F2_20", "F2_100"]
    expected = np.array(list(resampled(imported[0], 1, [0, 0.2, 1])))
    assert patterns.values[:, 3:6] == pytest.approx(expected)


def test_a_token_is_the_same_whatever_the_order_the_features_and_the_summary(frames):
    patterns, categories = tokens(frames())
    shuffled, _ = tokens(frames(list(np.random.RandomState(0).permutation(table()))))
    by_id = [it.take(np.argsort(it.row_ids)) for it in (patterns, shuffled)]
    assert by_id[0] == by_id[1]
    other, _ = tokens(frames(features="id,t,F2"), points=[50])
    assert other.columns == ["F2_50"]
    assert other.row_ids.tolist() == patterns.row_ids.tolist() == categories.row_ids.tolist()
    assert len(set(other.row_ids)) == 16


def test_columns_without_a_header_go_by_number(frames):
    imported = frames(header="", label="7", group="1", features="2..5")
    patterns, _ = tokens(imported, token=["1,2"], time="3")
    assert needed_columns(patterns) == ["4", "5"]
    assert np.array_equal(patterns.values, tokens(frames())[0].values[:, :6])


def test_a_label_on_one_frame_holds_for_its_token_and_an_empty_track_is_missing(frames):
    patterns, categories = tokens(
        frames(["A,1,0,1,,1,", "A,1,1,3,,1,a", "A,2,0,5,6,1,i", "A,2,1,5,8,1,i"]), dct=1
    )
    assert categories.labels == patterns.cells("v") == ["a", "i"]
    assert np.array_equal(patterns.values, [[2, np.nan, 1], [5, 7, 1]], equal_nan=True)


@pytest.mark.parametrize(
    ("line", "settings", "error"),
    [
        ("A,7,1,3,4,1,i", {}, 'id "7" of "A" has two labels: "a" in row 1, and "i" in row 2'),
        ("A,7,soon,3,4,1,a", {}, 'id "7" of "A" has "soon" for "t" in row 2'),
        ("A,7,inf,3,4,1,a", {}, 'has "inf" for "t"'),
        ("A,7,,3,4,1,a", {}, 'has nothing for "t"'),
        ("A,7,0,3,4,1,a", {}, "two frames at t 0, in rows 1 and 2"),
        ("A,,1,3,4,1,a", {}, 'Row 2 has nothing in "id"'),
        ("A,7,1,3,4,1,a", {"time": None}, "need both"),
        ("A,7,1,3,4,1,a", {"dct": 2, "points": [50]}, "not both"),
        ("A,7,1,3,4,1,a", {"token": ["word"]}, 'no column "word"'),
    ],
)
def test_bad_tracks_are_named(frames, line, settings, error):
    with pytest.raises(KnnPraatError, match=error):
        tokens(frames(["A,7,0,1,2,1,a", line]), **settings)


@pytest.mark.parametrize("method", ["lobanov", "nearey", "bark"])
def test_frames_are_normalized_before_the_coefficients(frames, method, tmp_path):
    imported = frames()
    expected, _ = tokens([kp.normalize(imported[0], method=method), None])
    raw, _ = tokens(imported)
    write_bundle(tmp_path / "b.knnpraat", [("p", raw.take(np.arange(16)[::-1]))])
    normalized = kp.normalize(read_bundle(tmp_path / "b.knnpraat")[0][1], method=method)
    assert normalized.values[::-1] == pytest.approx(expected.values)
    assert normalized.cells("F1_dct1")[::-1] == raw.cells("F1_dct1")


def test_new_frames_are_prepared_as_the_knns_were(frames):
    model = bare(kp.normalize(tokens(frames(), points=[20, 80])[0], method="nearey"))
    model = replace(model, values=model.values[:, :2], columns=model.columns[:2])
    assert (model.frames, needed_columns(model)) == (None, ["F1", "F2"])
    new = frames(table(seed=1), header=HEADER.lower(), features="f1,f2")
    expected = kp.normalize(tokens(new, points=[20, 80])[0], method="nearey")
    assert prepared_like(replace(new[0], groups=None), model) == expected
    require_prepared_alike(expected, model)
    with pytest.raises(KnnPraatError, match='with token="id" and time="t"'):
        require_prepared_alike(new[0], model)
    with pytest.raises(KnnPraatError, match="keep no frames"):
        kp.normalize(model)


def test_stacking_joins_all_that_rows_have(frames):
    whole = kp.normalize(tokens(frames())[0])
    first, second = whole.take(np.arange(5)), whole.take(np.arange(5, 16))
    assert stacked(first, second) == whole
    assert stacked(first, second).row_ids.tolist() == whole.row_ids.tolist()
    other = replace(second, other_columns={"V": second.cells("v"), "note": ["x"] * 11})
    joined = stacked(bare(first), other)
    assert (joined.cells("v"), joined.cells("note")) == (whole.cells("v"), [""] * 5 + ["x"] * 11)


def test_frames_are_recognized_in_any_order_and_split_by_token(frames, shell):
    patterns, categories = frames()
    order = np.random.RandomState(0).permutation(len(patterns))
    assert Survey(patterns.take(order), categories.take(order).labels).frames.token == "id"
    shell("import t.csv --label v --group spk --where spk=A")
    assert "--token id" in shell("split t").stderr
    train, test = (set(shell.object(f"PatternList:t_{it}").cells("id")) for it in ("train", "test"))
    assert (len(train | test), train & test) == (8, set())


@pytest.mark.parametrize(
    "line",
    [
        lambda n: f"A,{n},{n},1,2,3,{n // 12}",  # an id per row
        lambda n: f"A,{n // 12},{n},1,2,3,{n // 12}",  # the label again
        lambda n: f"A,{n // 4},{n},1,2,3,{n % 2}",  # an utterance, with several vowels
        lambda n: f"A,{n % 6},{n},1,2,3,{n % 2}",  # words that come back in each round
        lambda n: f"{n // 4},{n // 4},{n},1,2,3,{n // 12}",  # the group
    ],
)
def test_other_ids_are_no_tracks(frames, line):
    patterns, categories = frames([line(n) for n in range(24)])
    assert Survey(patterns, categories.labels).frames is None


def test_real_tracks(public):
    imported = kp.import_table(files=[public / "coronals.csv"], label="vowel", features="F1,F2")
    frames, labels = (it.object for it in imported)
    assert Survey(frames, labels.labels).frames == ("vowel_id", "percent")
    patterns, _ = tokens([frames, labels], token=["vowel_id"], time="percent")
    assert patterns.values.shape == (1049, 6)
    assert list(patterns.other_columns) == [
        "vowel_id",
        "start",
        "end",
        "word",
        "pre",
        "vowel",
        "fol",
    ]


def test_import_makes_tokens_and_describes_them(shell):
    shell.write("t.csv", "\n".join([HEADER.replace(",t,", ",percent,"), *table()]))
    tokens = shell("import t.csv --label v --token id --time percent --points 20,80")
    assert tokens.stdout.startswith(
        "Took 16 tokens, 5 features (F1_20, F1_80, F2_20, F2_80 and dur), 2 classes, 2 groups;"
    )
    assert "Left out" not in tokens.stdout
    assert "frames of tracks" not in tokens.output
    assert "--token id with --time" in shell("import t.csv --label v").stdout
    assert "--time" in shell.refuses("import t.csv --label v --token id")


def test_frames_that_become_tokens_bring_no_warning(shell):
    shell.write("t.csv", "\n".join([HEADER, *table()]))
    shell("train t.csv --label v --token id --time t --features F1,F2 -k 1 --name knn")
    assert "frames of tracks" not in shell("classify knn t.csv").output
