import io
import sys
import threading

import pytest

from knnpraat.cli import progress, terminal
from knnpraat.cli.main import cli
from knnpraat.results import Grid


class Screen(io.StringIO):
    def __init__(self):
        super().__init__()
        self.has_bar = threading.Event()

    def isatty(self):
        return True

    def write(self, text):
        if "[b]Work" in text:
            self.has_bar.set()
        return super().write(text)


@pytest.fixture
def screen(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "SECONDS_BEFORE_A_BAR", -1)
    return Screen()


def test_long_work_gets_a_bar_before_it_reports_any_progress(screen, monkeypatch):
    monkeypatch.setattr(sys, "stderr", screen)
    with terminal.context("[b]Work", prints_meanwhile=False) as context:
        assert screen.has_bar.wait(30)
        context.progress(0.5)
        context.detail(Grid(["Heading"], [["cell"]]))
    assert "50%" in screen.getvalue()
    (line,) = (it for it in screen.getvalue().split("\n") if "Heading" in it)
    assert "Work" not in line
    assert sys.stderr is screen


def test_short_work_and_a_script_that_only_prints_get_none(screen, monkeypatch):
    monkeypatch.setattr(sys, "stderr", screen)
    with terminal.context("[b]Work"):
        pass
    monkeypatch.setattr(progress, "SECONDS_BEFORE_A_BAR", 1000)
    with terminal.context("[b]Work", prints_meanwhile=False) as context:
        context.progress(0.5)
    assert screen.getvalue() == ""


def test_the_bar_is_gone_when_a_script_prints(screen, shell, monkeypatch):
    shell("create-iris-example")
    shell.write("[b]Work", 'To Categories: 3, 1e-7, 10\nappendInfoLine: "answer"')
    shell("select 1")
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(sys, "stdout", screen)
    cli(["run", "--keep", "[b]Work"], standalone_mode=False)
    assert screen.has_bar.is_set()
    (line,) = (it for it in screen.getvalue().split("\n") if "answer" in it)
    assert "Work" not in line
