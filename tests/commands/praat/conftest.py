import pytest


@pytest.fixture
def run(shell):
    """Runs the lines as a script; `run.refuses` gives the error of lines that must fail."""

    def script(lines):
        return shell.write("script.praat", "\n".join(lines) + "\n")

    def succeed(*lines, options=""):
        return shell(f"run {options}", script(lines))

    succeed.refuses = lambda *lines: " ".join(shell.refuses("run", script(lines)).split())
    return succeed
