"""A script adds to a file in that file's encoding, and a write that fails loses nothing."""

import pytest

APPENDING = [
    'appendFileLine: "r.txt", "é"',
    'appendFile: "r.txt", "é", newline$',
    "fileappend r.txt é'newline$'",
    'text$ = "é" + newline$\ntext$ >> r.txt',
    "printline é\nfappendinfo r.txt",
]
LONG = 'long$ = "x"\nfor i to 17\nlong$ += long$\nendfor\n'
SOUND = 'Create Sound from formula: "s", 1, 0, 3, 44100, ~ 0.1\n'


@pytest.mark.parametrize("lines", APPENDING)
@pytest.mark.parametrize(
    ("start", "encoding"),
    [("\ufeffɛ", "utf-16-be"), ("\ufeffɛ", "utf-16-le"), ("ɛ", "utf-8"), ("ø", "cp1252")],
)
def test_a_file_keeps_its_encoding(shell, printed, lines, start, encoding):
    file = shell.folder / "r.txt"
    file.write_bytes(start.encode(encoding))
    printed(lines)
    assert file.read_bytes() == f"{start}é\n".encode(encoding)


def test_a_file_whose_encoding_lacks_a_sign_becomes_utf_8(shell, printed):
    (shell.folder / "r.txt").write_bytes("ø".encode("cp1252"))
    printed('appendFile: "r.txt", "ɛ"\nappendFile: "r.txt", "é"')
    assert (shell.folder / "r.txt").read_bytes() == "øɛé".encode()


@pytest.mark.parametrize(
    "text",
    [
        LONG + 'writeFile: "old.wav", long$',
        LONG + 'appendFile: "old.wav", long$',
        LONG + "long$ > old.wav",
        SOUND + 'Save as WAV file: "old.wav"',
        SOUND + "Write to text file... old.wav",
        SOUND + 'Save as binary file: "old.wav"',
        'Erase all\nfor i to 5000\nDraw circle: 0, 0, i\nendfor\nSave as EPS file: "old.wav"',
    ],
)
def test_a_write_that_fails_keeps_the_old_file(shell, printed, text):
    resource = pytest.importorskip("resource")
    pytest.importorskip("parselmouth")
    printed(SOUND.replace("0, 3", "0, 0.01") + 'Save as WAV file: "old.wav"')
    old = (shell.folder / "old.wav").read_bytes()
    script, limits = shell.write("s.praat", text), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))  # as on a full disk
    try:
        result = shell.attempt("run", script)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert result.exit_code == 1 and "old.wav" in result.stderr
    assert (shell.folder / "old.wav").read_bytes() == old
    assert sorted(it.name for it in shell.folder.iterdir()) == ["old.wav", "s.praat"]
