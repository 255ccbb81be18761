"""Completion in bash, which cuts words at `:` and `=`, and quotes nothing by itself."""

from __future__ import annotations

import os
import re
from itertools import pairwise
from typing import Any

from click.shell_completion import BashComplete, CompletionItem, add_completion_class

_SEPARATORS = re.compile(r"[:=]+")
_SPECIAL = re.compile(r"[^\w.,+:/\-\x80-\U0010ffff]")
_OPEN_QUOTE = re.compile(r"""^['"][^'"\n]*$""", re.MULTILINE)


def use_for_bash() -> None:
    """Replace click's own completion for bash."""
    add_completion_class(_WholeWords)


class _WholeWords(BashComplete):
    # The start of the value at the cursor, which bash keeps: it replaces only the last piece.
    _kept = ""

    def get_completion_args(self) -> tuple[list[str], str]:
        earlier, last_piece = super().get_completion_args()
        *words, begun = _rejoined([*earlier, last_piece])
        kept = begun if _SEPARATORS.fullmatch(last_piece) else begun.removesuffix(last_piece)
        self._kept = kept.partition("=")[2] if begun.startswith("-") else kept
        return words, begun

    def format_completion(self, item: Any) -> str:
        if item.type == "plain":
            item = CompletionItem(_escaped(item.value.removeprefix(self._kept)))
        return super().format_completion(item)


def _rejoined(pieces: list[str]) -> list[str]:
    """Return the words as they were typed. An empty piece is a new word, begun after a space."""
    words = pieces[:1]
    for previous, piece in pairwise(pieces):
        if piece and (_SEPARATORS.fullmatch(previous) or _SEPARATORS.fullmatch(piece)):
            words[-1] += piece
        else:
            words.append(piece)
    return words


def _escaped(name: str) -> str:
    """Bash puts it into the line as it is, where it must stay one word and not be obeyed."""
    in_quotes = _OPEN_QUOTE.search(os.environ["COMP_WORDS"])
    # Three backslashes, as the completion function takes one round of them off.
    return _SPECIAL.sub(lambda it: it[0] if in_quotes and it[0] == " " else "\\" * 3 + it[0], name)
