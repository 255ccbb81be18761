"""Files as people edit them, and files that are broken."""

import re
import struct
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knnpraat.errors import KnnPraatError
from knnpraat.formats.praat import UnsupportedTypeError, is_praat_file, read_praat
from knnpraat.objects import PatternList, Strings, TableOfReal

SAMPLES = Path(__file__).parents[2] / "files" / "praat-6.1.09"
SMALL = sorted(path for path in SAMPLES.glob("*-*.[A-Z]*") if path.name != "iris-binary.KNN")
HEADER = 'File type = "ooTextFile"\nObject class = '
KNN_TEXT = (SAMPLES / "vowels-utf8.KNN").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("reading") / "sample.txt"

    def read(data):
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return [item for _, item in read_praat(path)]

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r"])
def test_encodings_and_line_breaks(read, tmp_path, encoding, line_break):
    text = HEADER + '"Strings"\n2 ! not 3\n"é"\n"two\nlines"\n'
    data = text.replace("\n", line_break).encode(encoding)
    assert read(data) == [Strings(["é", "two\nlines"])]
    (tmp_path / "file").write_bytes(data)
    assert is_praat_file(tmp_path / "file")


@pytest.mark.parametrize(
    "header", ['"ooTextFile"\n', 'File type = "ooTextFile short"\n', HEADER, "\n" + HEADER]
)
def test_a_file_written_by_hand(read, header):
    body = """"TableOfReal" ! 7 "comments"
        3 columns "F1" "a ! b" "x = 1"
        2 rows. "i" .5 -1e3 --undefined-- ! "open
        "u" 50% 1/4 +2!done"""
    values = [[0.5, -1000, np.nan], [0.5, 0.25, 2]]
    assert read(header + body) == [TableOfReal(values, ["i", "u"], ["F1", "a ! b", "x = 1"])]


@pytest.mark.parametrize("name", ["Pattern", "Pattern 1", "Pattern 2", "PatternList 2"])
def test_old_class_names_and_versions(read, name):
    assert read(f'{HEADER}"{name}" 1 2 2 1 1 1 1 1 1 1 1.5 3') == [PatternList([[1.5, 3]])]
    axes = struct.pack(">ddidd ddidd", 1, 2, 2, 1, 1, 1, 1, 1, 1, 1)
    values = struct.pack(">2d" if name.endswith("2") else ">2f", 1.5, 3)
    data = b"ooBinaryFile" + bytes([len(name)]) + name.encode() + axes + values
    assert read(data) == [PatternList([[1.5, 3]])]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("= 550", "= 55O", "line 24: expected a number .* found 55O"),
        ("= 550", "= NA", "line 24: expected a number .* found NA"),
        ("= 583.1", "= 583,1", "line 27: expected a number .* found 583,1"),
        ("= 550", "= −550", "line 24: expected a number .* found −550"),
        ("nx = 2", "nx = 2.5", 'line 8: expected a whole number for "nx", but found 2.5'),
        ("nx = 2", "nx = 0", 'line 8: expected at least 1 for "nx"'),
        ("ny = 8", "ny = 4000000000000", "expected 8000000000000 numbers .* more than the rest"),
        ("ny = 8", "ny = 7", "line 39: expected <exists> or <absent> .* found 595"),
        ("size = 8", "size = 9", "line 58: expected a text .* the end of the file"),
        ("size = 8", "size = 2000000000", "line 42: expected 2000000000 texts"),
        ("nInstances = 8", "nInstances = 9", "announces 9 instances, but has 8 patterns"),
        ("= 550", "= --undefined--", "Instance 3 of the KNN has an undefined value"),
        ('"i"', "i", "line 44: expected a text in double quotes .* found i"),
        ('"KNN"', '"KNN 1"', "line 2: expected a KNN of version 0 or older"),
    ],
)
def test_a_fault_is_named_with_its_line(read, old, new, message):
    with pytest.raises(KnnPraatError, match=f"sample.txt, .*{message}"):
        read(KNN_TEXT.replace(old, new, 1))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('"Matrix 2"\n1 2 2 1 1 1 2 2 1 1\n1\nNA\n3\n4\n', "line 5: expected a number .* found NA"),
        ('"TableOfReal"\n1 "F1" 2\nrow [1]: "a" x\nrow [2]: "b" 2\n', "line 4: .* found x"),
        ('"TableOfReal"\n1 "F1" 900000000000\n', "line 3: expected 900000000000 rows"),
        ('"Table"\n2 "a" "b" 1\n1 "x"\n', "line 4: expected a row of 2 cells, but found one of 1"),
        ('"Strings"\n1\n"a"\n"b"\n', 'line 5: expected no more values .* the text "b"'),
        ('"FeatureWeights"\n<absent>\n', "needs one row of weights"),
    ],
)
def test_faults_in_other_types(read, body, message):
    with pytest.raises(KnnPraatError, match=message):
        read(HEADER + body)


@pytest.mark.parametrize(
    ("kind", "counts"), [("Strings", [2**31 - 1]), ("TableOfReal", [2**31 - 1] * 2)]
)
def test_a_huge_binary_count_is_refused(read, kind, counts):
    data = b"ooBinaryFile" + bytes([len(kind)]) + kind.encode()
    with pytest.raises(KnnPraatError, match=r"byte \d+: expected 2147483647 texts"):
        read(data + b"".join(count.to_bytes(4) for count in counts))


def test_all_the_types_that_we_lack_are_named(read):
    members = "".join(
        f'    item [1]:\n        class = "{kind}" \n        name = "x" \n        size = 0 \n'
        for kind in ("Categories", "Sound 2", "Strings", "TextGrid", "Sound 2")
    )
    with pytest.raises(UnsupportedTypeError, match="types Sound and TextGrid") as caught:
        read(f'{HEADER}"Collection"\nsize = 5\n{members}')
    assert caught.value.types == ("Sound", "TextGrid")


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b"ooBinaryFile\x07Pitch 1\0\0", "Pitch"),
        (b"RIFF\n\0\0\0WAVEfmt ", "Sound"),
        ('"Praat chronological TextGrid text file"\n0 1'.encode("utf-16"), "TextGrid"),
    ],
)
def test_a_file_of_a_type_that_we_lack(read, data, kind):
    with pytest.raises(UnsupportedTypeError) as caught:
        read(data)
    assert caught.value.types == (kind,)


@pytest.mark.parametrize("name", ["vowels-binary.Collection", "vowels-binary.Table"])
def test_binary_cut_at_any_byte(read, name):
    data = (SAMPLES / name).read_bytes()
    for size in range(len("ooBinaryFile"), len(data)):
        with pytest.raises(KnnPraatError, match=r"sample.txt, byte \d+: expected"):
            read(data[:size])


@pytest.mark.parametrize("name", ["text.Collection", "short.Collection", "text.Table"])
def test_text_cut_at_any_line(read, name):
    lines = (SAMPLES / f"vowels-{name}").read_text(encoding="utf-16").splitlines(keepends=True)
    for count in range(1, len(lines)):
        with pytest.raises(KnnPraatError, match=r"sample.txt, line \d+: expected") as caught:
            read("".join(lines[:count]))
        assert count - 1 <= int(re.search(r"line (\d+)", str(caught.value))[1]) <= count


JUNK = st.binary(max_size=4) | st.sampled_from(
    [
        b'"',
        b"!",
        b"-1",
        b"99999999999",
        b"\xff\xff",
        b"\x7f\xf0",
        b"\xd8\x3d",
        b"<absent>",
        b"1e999",
    ]
)


@settings(max_examples=500)
@given(
    st.sampled_from(SMALL),
    st.lists(st.tuples(st.integers(0, 9999), st.integers(0, 4), JUNK), min_size=1, max_size=3),
)
def test_a_mangled_file_gives_objects_or_an_error_that_names_it(read, sample, edits):
    data = sample.read_bytes()
    if data.startswith(b"\xfe\xff"):
        data = data.decode("utf-16").encode()
    for place, length, junk in edits:
        place %= len(data)
        data = data[:place] + junk + data[place + length :]
    try:
        objects = read(data)
    except KnnPraatError as error:
        assert "sample.txt" in str(error)
    else:
        assert all(item == item.copy() for item in objects)
