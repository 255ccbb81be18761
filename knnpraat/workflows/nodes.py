"""YAML as its author typed it: every scalar is text, so `01`, `no` and `1e-9` lose nothing."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import yaml

from knnpraat.errors import KnnPraatError, suggestion
from knnpraat.formats.disk import decode, read_bytes
from knnpraat.wording import listed

_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?")
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_MERGE = "<<"


@dataclass(frozen=True)
class Node:
    """A value that knows its line, and what to call itself in an error."""

    file: Path
    raw: yaml.Node
    what: str

    @classmethod
    def of_file(cls, file: Path) -> Node:
        try:
            raw = yaml.compose(decode(read_bytes(file), file), yaml.BaseLoader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise KnnPraatError(
                f"{file}, line {line}: This is not YAML ({error.problem}). Indent with spaces, "
                "and put quotes around text that holds a colon or a bracket."
            ) from error
        except (yaml.YAMLError, RecursionError) as error:
            raise KnnPraatError(f"{file} is not a YAML file of workflows.") from error
        if raw is None:
            raise KnnPraatError(f'{file} is empty. List the workflows under "workflows:".')
        return cls(file, raw, "The file")

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.raw, yaml.MappingNode)

    @property
    def is_list(self) -> bool:
        return isinstance(self.raw, yaml.SequenceNode)

    def error(self, problem: str) -> KnnPraatError:
        return KnnPraatError(f"{self.file}, line {self.raw.start_mark.line + 1}: {problem}")

    def text(self) -> str:
        if not isinstance(self.raw, yaml.ScalarNode):
            raise self.error(
                f"{self.what} must be one value. Put it in quotes if it holds a colon or a bracket."
            )
        return str(self.raw.value)

    def filled_text(self) -> str:
        if not self.text().strip() or "\0" in self.text():
            raise self.error(f"{self.what} needs a value.")
        return self.text()

    def path(self) -> Path:
        """A path that was typed on Windows works on the lab's CI too."""
        return Path(self.filled_text().replace("\\", "/"))

    def number(self) -> Decimal:
        if not _NUMBER.fullmatch(self.text()):
            raise self.error(f'{self.what} must be a number such as 0.5, not "{self.text()}".')
        return Decimal(self.text())

    def truth(self) -> bool:
        if self.text().lower() not in _TRUTHS:
            raise self.error(f'{self.what} must be true or false, not "{self.text()}".')
        return _TRUTHS[self.text().lower()]

    def items(self) -> list[Node]:
        if not self.is_list:
            raise self.error(f"{self.what} must be a list: [a, b], or lines that start with a -.")
        return [Node(self.file, raw, f"Each item of {self.what}") for raw in self.raw.value]

    def pairs(self) -> list[tuple[Node, Node]]:
        """Keys with their values; those that `<<: *name` brings in yield to its own."""
        own = self._own_pairs()
        if _MERGE in own:
            _, source = own.pop(_MERGE)
            for shared in source.items() if source.is_list else [source]:
                if shared.raw.end_mark.index >= self.raw.end_mark.index:
                    raise self.error("A mapping cannot take in itself.")
                own = {key.text(): (key, value) for key, value in shared.pairs()} | own
        return list(own.values())

    def fields(self, known: Collection[str]) -> dict[str, Node]:
        for key, _ in self.pairs():
            if key.text() not in known:
                hint = suggestion(key.text(), known) or f" The keys here are {listed(known)}."
                raise key.error(f'Unknown key "{key.text()}".{hint}')
        return {key.text(): value for key, value in self.pairs()}

    def _own_pairs(self) -> dict[str, tuple[Node, Node]]:
        if not self.is_mapping:
            raise self.error(f'{self.what} must consist of pairs, written "key: value".')
        found: dict[str, tuple[Node, Node]] = {}
        for raw_key, raw_value in self.raw.value:
            key = Node(self.file, raw_key, "A key")
            if key.text() in found:
                raise key.error(f'"{key.text()}" is given twice. Keep one of them.')
            found[key.text()] = key, Node(self.file, raw_value, f'"{key.text()}"')
        return found
