"""Plain text files as people save them, and those that Praat misreads without a word."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knnpraat import KnnPraatError
from knnpraat.commands.praat import plain_text, text_files
from knnpraat.objects import Table

READERS = [
    (text_files.read_tab_separated, "vowel\tF1\né\t500\nø\t400\n"),
    (text_files.read_comma_separated, 'vowel,F1\n"é,\nlong",500\nø,400\n'),
    (text_files.read_semicolon_separated, "vowel;F1\né;500,5\nø;400\n"),
    (text_files.read_whitespace_separated, "vowel F1\né  500\nø 400\n"),
    (text_files.read_spreadsheet, "vowel F1\né 500\nø 400\n"),
    (text_files.read_matrix, "1 2\n3 4\n"),
    (text_files.read_strings, "é\nø\n"),
]


@pytest.mark.parametrize(("read", "text"), READERS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_encodings_and_line_endings_change_nothing(tmp_path, read, text, encoding, ending):
    file = tmp_path / "vowels.txt"
    file.write_bytes(text.encode())
    clean = read(file=file)
    file.write_bytes(text.removesuffix("\n").replace("\n", ending).encode(encoding))
    assert read(file=file) == clean


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (text_files.read_tab_separated, "", "No rows"),
        (text_files.read_tab_separated, "a\tb\n1\t2\n3\n", "Row 2 has 1 cell, but"),
        (text_files.read_comma_separated, "a,b\n1,5,2\n", "Row 1 has 3 cells"),
        (text_files.read_comma_separated, 'a,b\n1,"2\n3,4\n', "never closed"),
        (text_files.read_whitespace_separated, "\n", "empty"),
        (text_files.read_whitespace_separated, "a b c\n1 2\n3 4\n5 6\n", "Line 2 has 2 items"),
        (text_files.read_spreadsheet, "F1 F2\na 1 2\ni 3 4\n", "Line 2 has 3 items"),
        (text_files.read_spreadsheet, "vowel F1\n", "no numbers"),
        (text_files.read_matrix, "1,2\n3,4\n", 'Row 1 has "1,2"'),
        (text_files.read_matrix, "1 2\n3\n", "Line 2 has 1 item"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, read, text, cause):
    file = tmp_path / "bad.txt"
    file.write_text(text, encoding="utf-8")
    with pytest.raises(KnnPraatError, match=rf"bad\.txt.*{cause}"):
        read(file=file)


@pytest.mark.parametrize("read", [read for read, _ in READERS])
def test_a_missing_file_is_refused(tmp_path, read):
    with pytest.raises(KnnPraatError, match=r"absent\.txt"):
        read(file=tmp_path / "absent.txt")


@given(
    st.lists(st.lists(st.text("aé ,;\n\t", min_size=1), min_size=2, max_size=2), min_size=1),
    st.sampled_from(",;"),
)
def test_saved_cells_come_back(rows, separator):
    table = Table(["one", "two"], rows)
    text = plain_text.separated_text(table, separator)
    assert plain_text.parse_separated(text, separator) == table


@pytest.mark.parametrize(
    ("save", "table"),
    [
        (text_files.save_tab_separated, Table(["a"], [["x\ty"]])),
        (text_files.save_tab_separated, Table(["a"], [["x\ny"]])),
        (text_files.save_comma_separated, Table(["a"], [['x,"y']])),
        (text_files.save_comma_separated, Table(["a,b"], [["x"]])),
    ],
)
def test_a_cell_that_would_shift_the_others_is_refused_and_the_old_file_kept(tmp_path, save, table):
    file = tmp_path / "table.txt"
    file.write_bytes(b"old")
    with pytest.raises(KnnPraatError, match="cannot quote"):
        save(table, file=file)
    assert file.read_bytes() == b"old"


def test_saving_never_replaces_the_workspace(shell, run):
    shell("create-iris-example")
    saving = 'Save as headerless spreadsheet file: "workspace.knnpraat"'
    assert "workspace" in run.refuses("Create iris data set", saving)


def test_listing_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(KnnPraatError, match="Cannot open directory"):
        text_files.create_file_list(path=tmp_path / "absent" / "*.wav")


def test_text_is_written_as_utf_8_whatever_the_settings(shell, run):
    run(
        'Text reading settings: "try UTF-8, then ISO Latin-1"',
        'Text writing settings: "UTF-16"',
        'Create Table with column names: "t", 0, "ɛ"',
        'Save as tab-separated file: "t.txt"',
    )
    assert (shell.folder / "t.txt").read_bytes() == "ɛ\n".encode()
