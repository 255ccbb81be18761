"""An object's place in the list."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from knnpraat.objects import TYPES, PraatObject


@dataclass(eq=False)
class Entry:
    id: int
    name: str
    kind: type[PraatObject]
    type_name: str
    load: Callable[[], PraatObject]
    unsaved: bool = False

    @cached_property
    def object(self) -> PraatObject:
        """Read on first use, so that a command pays only for the objects that it needs."""
        return self.load()

    @property
    def storable(self) -> bool:
        return self.kind in TYPES.values()

    def as_json(self) -> dict[str, int | str]:
        return {"id": self.id, "type": self.type_name, "name": self.name}

    def __str__(self) -> str:
        return f"{self.type_name} {self.name}"
