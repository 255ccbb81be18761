import zipfile

import pytest

from knnpraat.formats import disk

FILES = {"7_1.txt": "111\r\n001\r\n", "1_0.txt": "010\n010", ".DS_Store": "\0"}


def make_folder(shell, files):
    (shell.folder / "digits").mkdir()
    for name, text in files.items():
        shell.write(f"digits/{name}", text)
    return "digits"


def make_zip(shell, files, folders=("digits/",)):
    with zipfile.ZipFile(shell.folder / "digits.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("__MACOSX/digits/._7_1.txt", "\0")
        for folder in folders:
            for name, text in files.items():
                archive.writestr(folder + name, text)
    return "digits.zip"


@pytest.mark.parametrize("make", [make_folder, make_zip])
def test_a_row_per_file_in_name_order(shell, make):
    shell("import", make(shell, FILES))
    patterns = shell.object("PatternList:digits")
    assert patterns.values.tolist() == [[0, 1, 0, 0, 1, 0], [1, 1, 1, 0, 0, 1]]
    assert (patterns.row_names, patterns.bitmap_width) == (["1_0.txt", "7_1.txt"], 3)
    assert shell.object("Categories:digits").labels == ["1", "7"]


def test_folders_in_a_zip_are_not_mixed(shell):
    make_zip(shell, FILES, ["train/", "test/"])
    assert "train" in shell.refuses("import digits.zip")
    assert shell.json("import digits.zip/test")["rows"] == 2


@pytest.mark.parametrize("make", [make_folder, make_zip])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("010\n010\n010", "line 3: expected 2 lines of 3"),
        ("010\n01\n", "line 2: expected 3 digits"),
        ("010\n020\n", 'line 2: expected a bitmap of 0 and 1, but found "2"'),
        ("", "empty"),
    ],
)
def test_a_bad_bitmap_is_named(shell, make, text, message):
    error = shell.refuses("import", make(shell, FILES | {"0_0.txt": text}))
    assert "0_0.txt" in error and message in error


def test_the_limit_is_on_the_unpacked_size(shell, monkeypatch):
    monkeypatch.setattr(disk, "SIZE_LIMIT", 5000)
    assert "limit" in shell.refuses("import", make_zip(shell, {"0.txt": "0" * 6000}))


def test_a_truncated_zip(shell):
    file = shell.folder / make_zip(shell, FILES)
    file.write_bytes(file.read_bytes()[:-30])
    assert "Cannot unpack" in shell.refuses("import digits.zip")


def test_options_for_tables_are_not_ignored(shell):
    assert "no columns" in shell.refuses("import --features 1..2", make_folder(shell, FILES))
