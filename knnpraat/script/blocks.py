"""Which lines belong together: the ends of each block, the procedures and the labels."""

from __future__ import annotations

import re
from collections import defaultdict

from knnpraat.errors import KnnPraatError
from knnpraat.script.source import Line, keyword_of

_CLOSERS = {
    "if": "endif",
    "for": "endfor",
    "while": "endwhile",
    "repeat": "until",
    "procedure": "endproc",
    "form": "endform",
}
_OPENERS = {closer: opener for opener, closer in _CLOSERS.items()} | {"fi": "if"}
_BRANCHES = ("elsif", "elif", "else")
_PROCEDURE_NAME = re.compile(r"\s*([^\s:(]*)\s*")


class Program:
    """A block that lacks an end is an error only once that end is needed, as in Praat."""

    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self.procedures: dict[str, int] = {}
        self.labels: dict[str, int] = {}
        self.form: int | None = None
        # An opening line or branch leads to the next branch or the end; the end leads back.
        self._partners: dict[int, int] = {}
        open_blocks: dict[str, list[int]] = defaultdict(list)
        for place, line in enumerate(lines):
            keyword, rest = keyword_of(line.text)
            self._note_name(keyword, rest, place)
            self._pair(keyword, place, open_blocks)

    def _note_name(self, keyword: str, rest: str, place: int) -> None:
        if keyword == "procedure":
            self.procedures.setdefault(split_procedure(rest)[0], place)
        elif keyword == "label":
            self.labels.setdefault(rest.strip(), place)
        elif keyword == "form" and self.form is None:
            self.form = place

    def _pair(self, keyword: str, place: int, open_blocks: dict[str, list[int]]) -> None:
        if keyword in _CLOSERS:
            open_blocks[keyword].append(place)
        elif keyword in _BRANCHES and open_blocks["if"]:
            self._partners[open_blocks["if"][-1]] = place
            open_blocks["if"][-1] = place
        elif keyword in _OPENERS and open_blocks[_OPENERS[keyword]]:
            start = open_blocks[_OPENERS[keyword]].pop()
            self._partners |= {start: place, place: start}

    def partner(self, place: int) -> int:
        if place not in self._partners:
            keyword, _ = keyword_of(self.lines[place].text)
            missing = (_CLOSERS | _OPENERS).get(keyword, "endif")
            raise KnnPraatError(f'This "{keyword}" has no matching "{missing}".')
        return self._partners[place]

    def end_of_branches(self, place: int) -> int:
        """The `endif` of an `elsif` or `else`."""
        while (following := self.partner(place)) > place:
            place = following
        return place


def split_procedure(text: str) -> tuple[str, str]:
    """A procedure's name, and the parameters or arguments after it."""
    found = _PROCEDURE_NAME.match(text)
    assert found
    return found[1], text[found.end() :]
