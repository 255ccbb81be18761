"""The fast reader of short decimals gives what `float` gives, or passes."""

import csv
import math

from hypothesis import given
from hypothesis import strategies as st

import knnpraat as kp
from knnpraat.formats.tables.cells import Cells

DECIMALS = st.from_regex(r"-?[0-9]{0,9}\.?[0-9]{0,9}", fullmatch=True)


@given(st.lists(DECIMALS | st.text("0123456789.-+e ɛ/:", max_size=18), min_size=1, max_size=60))
def test_a_value_is_exactly_that_of_float(words):
    (values,) = Cells.of("\n".join(words), ",", 1, quotes=True).decimals().tolist()
    for word, value in zip(words, values, strict=True):
        if word.removeprefix("-").replace(".", "", 1).isdigit() and len(word) <= 15:
            assert repr(value) == repr(float(word))
        else:
            assert math.isnan(value)


@given(
    st.lists(
        st.lists(
            st.sampled_from(["", "ɛ", '"a"', '""', '"', '"a,b"', '"a""b"']), min_size=2, max_size=3
        ),
        min_size=1,
        max_size=3,
    )
)
def test_cells_are_those_of_the_csv_module(rows):
    lines = [",".join(row) for row in rows]
    cells = Cells.of("\n".join(lines), ",", 3, quotes=True)
    if all(len(row) == 3 and set(row) <= {"", "ɛ", '"a"', '""'} for row in rows):
        assert cells is not None
    if cells is not None:
        columns = [tuple(cells.only(at).texts()) for at in range(3)]
        assert columns == list(zip(*csv.reader(lines), strict=True))


def test_blocks_of_every_kind_join_up(tmp_path, monkeypatch):
    monkeypatch.setattr("knnpraat.formats.tables.lines._BLOCK_SIZE", 300)
    labels = ["a,b" if row % 97 == 0 else f"ɛ{row % 41}" for row in range(2000)]
    values = [row / (7 if row // 100 % 2 else 4) for row in range(2000)]
    with (tmp_path / "t.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("x", "v"), *zip(values, labels, strict=True)])
    (_, patterns), (_, categories) = kp.import_table(files=tmp_path / "t.csv", label="v")
    assert (patterns.values[:, 0].tolist(), categories.labels) == (values, labels)
