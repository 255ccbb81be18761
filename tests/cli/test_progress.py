import io
import sys
import threading

import pytest

from knnpraat.cli import progress, terminal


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
    assert "50%" in screen.getvalue()
    assert sys.stderr is screen


def test_short_work_and_a_script_that_only_prints_get_none(screen, monkeypatch):
    monkeypatch.setattr(sys, "stderr", screen)
    with terminal.context("[b]Work"):
        pass
    monkeypatch.setattr(progress, "SECONDS_BEFORE_A_BAR", 1000)
    with terminal.context("[b]Work", prints_meanwhile=False) as context:
        context.progress(0.5)
    assert screen.getvalue() == ""
