"""Objects as Praat holds them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Self

from knnpraat.objects import PraatObject
from knnpraat.workspace.entry import Entry

_RESTLESS_AFTER = 3  # copies
_STAY = 200  # commands


@dataclass(eq=False)
class Foreign(PraatObject):
    """A Sound, a TextGrid or the like: knnpraat lacks the type, so the data stay with Praat."""

    data: Any

    @property
    def type_name(self) -> str:
        return str(self.data.class_name)

    def copy(self) -> Self:
        return type(self)(self.data.copy())


@dataclass
class Twin:
    """Praat's copy of an object whose type both sides have."""

    data: Any = None  # None once ours has changed
    copies: int = 0  # how often it was copied, either way
    idle: int = 0  # how many commands of ours it has met since the last of Praat's

    def forget(self, entry: Entry) -> None:
        """Ours has changed, so it is the only true copy."""
        item = entry.object
        entry.load, self.data = lambda: item, None

    def stays(self) -> bool:
        """Whether a command that both sides have is better done by Praat.

        It is for an object that keeps going back and forth, until Praat is done with it.
        """
        self.idle += 1
        return self.data is not None and self.copies >= _RESTLESS_AFTER and self.idle <= _STAY
