"""Letting Praat run one line of script, with the variables that the line names.

Praat keeps variables only within a script, so this writes a small one. No text of the user's
stands in it: the line and all strings come in through its form, and arrays as Sounds.
"""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from knnpraat.commands.praat.columns import leading_number
from knnpraat.script.literals import STRING
from knnpraat.script.parselmouth import praat
from knnpraat.script.values import Value, as_value

_FORM = "form Line\ntext knnpraat_line\ntext knnpraat_texts\nendform"
_INDEX = re.compile(rf"{STRING}|[^,]+")


class Script:
    """The objects have the ids 1, 2, ... over there, the selected ones first."""

    def __init__(self, selected: list[Any], others: list[Any]) -> None:
        self._selected, self._others = selected, list(others)
        self._lines = [_FORM]
        self._texts = ""

    def assign(self, variables: Mapping[str, Any]) -> None:
        # Arrays first: once there is a variable `row` or `col`, filling them is ambiguous.
        for name in sorted(variables, key=lambda name: not name.endswith("#")):
            value = variables[name]
            if isinstance(value, np.ndarray | list):
                self._assign_array(name, value)
                continue
            stem, _, indexes = name.partition("[")
            if indexes:
                name = f"{stem}[{','.join(map(self._index, _INDEX.findall(indexes[:-1])))}]"
            # Without spaces, a variable called `system` or `print` cannot pass for that statement.
            self._lines.append(f"{name}={self.spelled(value)}")

    def _index(self, index: str) -> str:
        """Left of `=`, Praat takes any comma for the end of an index."""
        if not index.startswith('"'):
            return self.spelled(leading_number(index))
        name, key = f"knnpraat_key{len(self._lines)}$", index[1:-1].replace('""', '"')
        self._lines.append(f"{name}={self.spelled(key)}")
        return name

    def _assign_array(self, name: str, value: Any) -> None:
        if isinstance(value, list):
            self._lines.append(f"{name}=empty$#({len(value)})")
            self._lines += (f"{name}[{n}]={self.spelled(it)}" for n, it in enumerate(value, 1))
            return
        self._lines.append(f"{name}=zero{'#' * value.ndim}({','.join(map(str, value.shape))})")
        if value.size:
            self._others.append(praat.Sound(np.atleast_2d(value)))
            id, row = len(self._selected) + len(self._others), "1" if value.ndim == 1 else "row"
            self._lines.append(f"{name} ~ object[{id},{row},col]")

    def spelled(self, value: Any) -> str:
        """An expression that has this value over there."""
        if isinstance(value, float):
            return repr(value) if math.isfinite(value) else "undefined"
        if isinstance(value, str):
            praat.require_characters(value)
            start, self._texts = len(self._texts) + 1, self._texts + value
            return f"mid$(knnpraat_texts$,{start},{len(value)})"
        ending = "$#" if isinstance(value, list) else "#" * value.ndim
        name = f"knnpraat_array{len(self._lines)}{ending}"
        self._assign_array(name, value)
        return name

    def run(self, line: str) -> tuple[list[Any], str]:
        """The objects that the line made, and the text that it wrote."""
        after, output = self._run(line, capture_output=True)
        return [it for it in after if not any(it is old for old in self._selected)], output

    def value(self, text: str, ending: str) -> Value:
        """What a formula or a query gives to a variable whose name has this ending."""
        name = f"knnpraat_result{ending}"
        return as_value(self._run(f"{name} = {text}", return_variables=True)[1][name])

    def _run(self, line: str, **options: bool) -> Any:
        script = "\n".join([*self._lines, "'knnpraat_line$'"])
        arguments = self._selected, script, line, self._texts
        return praat.run(*arguments, extra_objects=self._others, **options)
