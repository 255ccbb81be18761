"""An object of a type that knnpraat lacks."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Self

from knnpraat.objects import PraatObject


@dataclass(eq=False)
class Foreign(PraatObject):
    """A Sound, a TextGrid or the like. Its data stay on Parselmouth's side."""

    data: Any

    @property
    def type_name(self) -> str:
        return str(self.data.class_name)

    def copy(self) -> Self:
        return type(self)(self.data.copy())
