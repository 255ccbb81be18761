"""A picture is written, or the run says that it was not."""

PDF = ["Draw inner box", 'Save as PDF file: "p.pdf"', "printline end"]


def test_a_picture_holds_what_was_drawn(script):
    script('Text top: "no", "Vowels"', 'Save as EPS file: "p.eps"')
    assert "(Vowels)" in (script.folder / "p.eps").read_text(encoding="ascii")


def test_a_picture_that_cannot_be_written_fails_the_run_at_its_end(script):
    result = script.shell.attempt("run", script.shell.write("s.praat", "\n".join(PDF)))
    assert (result.exit_code, result.stdout) == (1, "end\n")
    assert "p.pdf" in result.stderr and "--skip-pictures" in result.stderr


def test_pictures_can_be_done_without(script):
    assert "p.pdf" in script.result(*PDF, options="--skip-pictures").stderr


def test_a_width_that_is_not_known_is_an_error(script):
    assert "fonts of a screen" in script.refuses('w = Text width (mm): "a"')
