"""What command lines print with `--json`, as the variables of a workflow."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from knnpraat.script.values import Value


def json_variables(lines: Sequence[Sequence[str]], printed: Sequence[str]) -> dict[str, Value]:
    """`value` is from the last line that has one, and `3.value` from the third line."""
    variables: dict[str, Value] = {}
    for number, (words, text) in enumerate(zip(lines, printed, strict=True), 1):
        with suppress(json.JSONDecodeError):  # as after --help
            for key, item in json.loads(text).items() if "--json" in words else ():
                for name, value in _leaves(key, item):
                    variables[name] = variables[f"{number}.{name}"] = value
    return variables


def _leaves(name: str, item: Any) -> Iterator[tuple[str, Value]]:
    """Named as in a script: a list counts from 1, and a text's name ends in `$`."""
    if isinstance(item, dict):
        for key, inner in item.items():
            yield from _leaves(f"{name}.{key}", inner)
    elif isinstance(item, list):
        for place, inner in enumerate(item, 1):
            yield from _leaves(f"{name}[{place}]", inner)
    elif isinstance(item, str):
        yield f"{name}$", item
    else:
        yield name, math.nan if item is None else float(item)
