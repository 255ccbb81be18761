import pytest


@pytest.fixture
def script(shell):
    """Runs lines as a script in a folder below the current one, and gives what they print."""
    pytest.importorskip("parselmouth")
    return Script(shell)


class Script:
    def __init__(self, shell):
        self.shell = shell
        self.folder = shell.folder / "study"
        self.folder.mkdir()

    def __call__(self, *lines, options=""):
        return self.result(*lines, options=options).stdout

    def result(self, *lines, options=""):
        return self.shell(f"run {self._written(lines)} {options}")

    def refuses(self, *lines, options=""):
        return self.shell.refuses(f"run {self._written(lines)} {options}")

    def _written(self, lines):
        return self.shell.write("study/test.praat", "\n".join(lines))
