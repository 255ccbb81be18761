"""What commands tell: plain data that each front end renders in its own way."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from knnpraat.objects import PraatObject


class Grid(NamedTuple):
    """A table for people to read."""

    headings: Sequence[str]
    rows: Iterable[Sequence[str]]
    title: str = ""


class Named(NamedTuple):
    """A new object that brings its own name, as those in a file do."""

    name: str
    object: PraatObject


@dataclass
class Report:
    """A query's answer. A script gets `value` or `text`; a subclass's fields go into `--json`."""

    value: Any
    text: str
    grids: Sequence[Grid] = field(default=(), kw_only=True, repr=False)

    def as_json(self) -> dict[str, Any]:
        items = {entry.name: getattr(self, entry.name) for entry in fields(self)}
        return {
            key: item
            for key, item in items.items()
            if key not in ("text", "grids") and item is not None
        }

    def __str__(self) -> str:
        return self.text
