"""Long tables are written by columns and in blocks, with the same result as cell by cell."""

import csv
import io
from datetime import datetime

import numpy as np
import openpyxl
import pytest

import knnpraat as kp
from knnpraat.formats.tables import write_table
from knnpraat.formats.tables.export import Column
from knnpraat.formats.tables.sheet import TypedCell
from knnpraat.formats.tables.workbook_writer import write_workbook

NUMBERS = [0.1 + 0.2, 1 / 3, 240.0, 0.0, -1e-7, 1e15, 123456789012345680.0, 5e-324, np.nan]


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr("knnpraat.formats.tables.export._BLOCK_CELLS", 150)
    monkeypatch.setattr("knnpraat.formats.tables.lines._BLOCK_SIZE", 900)


def test_numbers_keep_every_digit(tmp_path):
    table = [("t", kp.PatternList(np.array([NUMBERS * 40]).T, ["x"]))]
    for name in ("t.csv", "t.xlsx"):
        write_table(tmp_path / name, table)
    texts = "0.30000000000000004 0.3333333333333333 240 0 -1e-07 1e+15 1.2345678901234568e+17"
    written = [*texts.split(), "4.94065645841247e-324", "?"]
    assert (tmp_path / "t.csv").read_text().split() == ["x", *written * 40]
    values = [row[0] for row in openpyxl.load_workbook(tmp_path / "t.xlsx").active.values]
    assert values == ["x", *[*NUMBERS[:-1], "?"] * 40]


@pytest.mark.parametrize(
    ("delimiter", "note", "written"),
    [
        (",", " padded ", " padded "),
        (",", '"a,b"', '"a,b"'),
        (",", "=1+1", "'=1+1"),
        (",", '"=1+1"', "'=1+1"),
        (",", " @U", "'@U"),
        (",", "'=1+1", "'=1+1"),
        (",", "a;=1+1", '"a;=1+1"'),
        ("\t", "a,b", '"a,b"'),
    ],
)
@pytest.mark.parametrize("where", ["", "--where F0>=400"])
def test_a_long_table_comes_back_as_it_was_and_without_formulas(
    vowels, delimiter, note, written, where
):
    numbers = [
        [f"{100 + row}.50", "0300", "2.28e3", "NA" if row % 7 else "2850.0"] for row in range(400)
    ]
    rows = [
        ["F0", "F1", "F2", "F3", "note"],
        *([*it, "x"] for it in numbers[:-1]),
        [*numbers[-1], note],
    ]
    vowels.write("t.txt", "".join(delimiter.join(row) + "\n" for row in rows))
    printed = vowels(f"classify vowels t.txt --allow-unfamiliar {where}").stdout
    kept = numbers[300:] if where else numbers
    assert [row[:4] for row in csv.reader(io.StringIO(printed))][1:] == kept
    assert printed.splitlines()[-1].startswith(",".join([*numbers[-1], written, ""]))


def test_files_with_their_columns_in_two_orders_come_back_in_one(vowels):
    vowels.write("a.csv", "F0,F1,F2,F3\n" + "160.0,240.50,2280,2850\n" * 300)
    vowels.write("b.csv", "F1,F0,F2,F3\n" + "240.50,160.0,2280,2850\n" * 300)
    rows = vowels("classify vowels a.csv b.csv").stdout.splitlines()[1:]
    assert [row[:23] for row in rows] == ["160.0,240.50,2280,2850,"] * 600


def test_a_workbook_has_each_kind_of_cell_in_its_place(tmp_path):
    """This fails if XlsxWriter changes the private parts that the writer builds on."""
    cells = [
        TypedCell(0.1 + 0.2, "0.00"),
        TypedCell(" <a> & b "),
        TypedCell(" <a> & b ", "@"),
        TypedCell(True),
        TypedCell(datetime(2020, 1, 2), "yyyy-mm-dd"),
        TypedCell("#DIV/0!", is_error=True),
    ] * 2
    texts = [str(it.value) for it in cells]
    write_workbook(tmp_path / "t.xlsx", [Column(name, texts, typed=cells) for name in "ab"])
    for column in openpyxl.load_workbook(tmp_path / "t.xlsx").active.iter_cols(min_row=2):
        assert [(it.value, it.number_format, it.data_type == "e") for it in column] == cells
