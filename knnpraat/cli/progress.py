"""A progress bar that stays away, and costs no import, unless the work takes a while."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

SECONDS_BEFORE_A_BAR = 1.0


class Bar:
    """It pulses until it is told how much is done."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._due: float | None = None
        self._timer = threading.Timer(SECONDS_BEFORE_A_BAR, self._draw)
        self._lock = threading.Lock()
        self._done: float | None = None
        self._shown: Progress | None = None

    def appear_when_due(self) -> None:
        self._timer.start()

    def report(self, fraction: float) -> None:
        """Finished work takes its bar away, as a script goes on to print."""
        if fraction >= 1:
            self._erase()
            return
        self._done = fraction
        self._due = self._due or time.monotonic() + SECONDS_BEFORE_A_BAR
        if self._shown or time.monotonic() > self._due:
            self._draw()

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Off the screen, while something else is written there."""
        with self._lock:
            if self._shown:
                self._shown.stop()
            yield
            if self._shown:
                self._shown.start()

    def close(self) -> None:
        self._timer.cancel()
        if self._timer.is_alive():
            self._timer.join()
        self._erase()

    def _erase(self) -> None:
        with self._lock:
            if self._shown:
                self._shown.stop()
            self._shown = self._due = self._done = None

    def _draw(self) -> None:
        with self._lock:
            shown = self._shown or self._start()
            if self._done:
                shown.update(shown.task_ids[0], total=1, completed=self._done)

    def _start(self) -> Progress:
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        # Kept before it starts, so that not even Ctrl-C leaves the cursor hidden.
        self._shown = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
        self._shown.add_task(escape(self._title), total=None)
        self._shown.start()
        return self._shown
