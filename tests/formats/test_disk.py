import os

import pytest

from knnpraat.errors import KnnPraatError
from knnpraat.formats.disk import SIZE_LIMIT, decode, read_bytes, written_whole


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["ɛ̃", "ə,1\nɑ,2\n", "é", "1\t2\n" * 3000 + "ʊ\t3\n"], ids=len)
def test_unicode_comes_out_right(text, encoding):
    assert decode(text.encode(encoding), "x") == text


@pytest.mark.parametrize(
    "text", ["é", "ø,1\næ,2\n", "Größe;€\n", "1,2\n" * 3000 + "å,3\n"], ids=len
)
def test_windows_text_comes_out_right(text):
    assert decode(text.encode("cp1252"), "x") == text


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(SIZE_LIMIT + 1)
    with pytest.raises(KnnPraatError, match="2 GB"):
        read_bytes(tmp_path / "huge.csv")
    (tmp_path / "huge.csv").unlink()


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    target = tmp_path / "a.csv"
    target.write_bytes(b"old")
    with pytest.raises(KnnPraatError, match="No space"), written_whole(target) as draft:
        draft.write_bytes(b"half")
        raise OSError(28, "No space left on device")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_private_file_stays_private(tmp_path):
    target = tmp_path / "a.csv"
    target.touch(0o600)
    with written_whole(target) as draft:
        draft.write_bytes(b"new")
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == (b"new", 0o600)


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(KnnPraatError, match="no such folder"), written_whole(tmp_path / "a" / "b"):
        pass
