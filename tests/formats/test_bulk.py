"""Long tables are read a block of rows at a time."""

import csv

import knnpraat as kp


def test_blocks_of_every_kind_join_up(tmp_path, monkeypatch):
    monkeypatch.setattr("knnpraat.formats.tables.lines._BLOCK_SIZE", 300)
    labels = ["a,b" if row % 97 == 0 else f"ɛ{row % 41}" for row in range(2000)]
    values = [row / (7 if row // 100 % 2 else 4) for row in range(2000)]
    with (tmp_path / "t.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("x", "v"), *zip(values, labels, strict=True)])
    (_, patterns), (_, categories) = kp.import_table(files=tmp_path / "t.csv", label="v")
    assert (patterns.values[:, 0].tolist(), categories.labels) == (values, labels)
