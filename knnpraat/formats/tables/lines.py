"""The lines of a text, cut as they are needed: a million strings at once cost time and memory."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

# Few enough characters to stay in the processor's cache, and for a gap to slow down little else.
_BLOCK_SIZE = 600_000


@dataclass(frozen=True)
class Lines:
    text: str
    start: int
    end: int

    @classmethod
    def of(cls, text: str) -> Lines:
        """Without the blank ones at the end, where old programs also put a Ctrl-Z."""
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        end = len(text)
        while end > 0 and not text[(cut := text.rfind("\n", 0, end)) + 1 : end].strip("\x1a \t"):
            end = cut
        return cls(text, 0, end)

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(block.split("\n") for block in self.blocks())

    def count(self) -> int:
        return self.text.count("\n", self.start, self.end) + (self.start < self.end)

    def after(self, count: int) -> Lines:
        start = self.start
        while count and start < self.end:
            start, count = self._end_of_line(start) + 1, count - 1
        return replace(self, start=start)

    def blocks(self) -> Iterator[str]:
        """Runs of whole lines, each without its last line break."""
        start = self.start
        while start < self.end:
            end = self._end_of_line(start + _BLOCK_SIZE)
            yield self.text[start:end]
            start = end + 1

    def _end_of_line(self, place: int) -> int:
        found = self.text.find("\n", place, self.end)
        return self.end if found < 0 else found
