"""ARFF, the tables of Weka and openSMILE: a declaration for each column, and then the rows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from knnpraat.errors import KnnPraatError
from knnpraat.formats.tables.lines import Lines
from knnpraat.formats.tables.sheet import Layout, Row, Sheet, sample_size
from knnpraat.objects import NO_LABEL
from knnpraat.wording import counted

_OPENING = re.compile(r"(?:\s|%[^\r\n]*)*+@relation\s", re.IGNORECASE)
# A quoted value, a comment, a bare value, or a sign by itself. Commas and spaces only part them.
_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+"|%.*|[^\s,{}%'"][^\s,{}%]*|[{}'"]""")
_ESCAPE = re.compile(r"\\(.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
_NUMERIC, _TEXTUAL = ("numeric", "real", "integer"), ("string", "date")


class _Attribute(NamedTuple):
    name: str
    kind: str
    values: tuple[str, ...] = ()  # those that a nominal attribute may have

    @property
    def zero(self) -> str:
        """Its value in a sparse row that does not mention it."""
        return "0" if self.kind in _NUMERIC else self.values[0] if self.values else ""


def is_arff(text: str) -> bool:
    return _OPENING.match(text) is not None


def read_arff(text: str, source: str) -> Sheet:
    lines = _tokenized(text, source)
    attributes = _attributes(lines, source)
    rows = _rows(lines, attributes, source)
    sample = list(islice(rows, sample_size(len(attributes))))
    return Sheet(
        source,
        Layout([it.name for it in attributes], len(attributes), sample),
        chain(sample, rows),
        nominal={at for at, it in enumerate(attributes) if it.values},
        textual={at for at, it in enumerate(attributes) if it.kind in _TEXTUAL},
        gap_words=frozenset(),
    )


def _tokenized(text: str, source: str) -> Iterator[Row]:
    """The lines that hold more than a comment. Their values still have their quotes."""
    for line, content in enumerate(Lines.of(text), start=1):
        tokens = _TOKEN.findall(content)
        if tokens and tokens[-1].startswith("%"):
            tokens.pop()
        if "'" in tokens or '"' in tokens:
            raise KnnPraatError(f"{source}, line {line}: a quotation mark is never closed.")
        if tokens:
            yield Row(line, tokens)


def _value(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return _ESCAPE.sub(lambda it: _ESCAPED.get(it[1], it[1]), token[1:-1]).strip()


def _attributes(lines: Iterator[Row], source: str) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for line, (keyword, *rest) in islice(lines, 1, None):  # after @relation
        match keyword.lower(), rest:
            case "@data", [] if attributes:
                return attributes
            case "@attribute", [name, "{", *values, "}"] if values:
                attributes.append(_Attribute(_value(name), "nominal", tuple(map(_value, values))))
            case "@attribute", [name, kind, *_] if kind.lower() in _NUMERIC + _TEXTUAL:
                attributes.append(_Attribute(_value(name), kind.lower()))
            case _:
                raise KnnPraatError(
                    f"{source}, line {line}: expected @data, or @attribute with a name and one of "
                    "numeric, real, integer, string, date or {a list of values}. Put quotes "
                    "around a name that has spaces."
                )
    raise KnnPraatError(f"{source} starts as an ARFF file, but has no line @data.")


def _rows(lines: Iterator[Row], attributes: list[_Attribute], source: str) -> Iterator[Row]:
    allowed = {at: {NO_LABEL, *it.values} for at, it in enumerate(attributes) if it.values}
    for line, tokens in lines:
        place = f"{source}, line {line}"
        if "{" in tokens[1:]:
            raise KnnPraatError(f"{place}: knnpraat gives rows no weights. Remove the {{weight}}.")
        sparse = tokens[0] == "{"
        cells = _filled_out(tokens, attributes, place) if sparse else list(map(_value, tokens))
        if len(cells) != len(attributes):
            raise KnnPraatError(
                f"{place}: expected {counted(len(attributes), 'value')}, one for each @attribute, "
                f"but found {len(cells)}. Write ? for a missing one, and quotes around spaces."
            )
        for at, values in allowed.items():
            if cells[at] not in values:
                raise KnnPraatError(
                    f'{place}: "{cells[at]}" is not among the values of "{attributes[at].name}". '
                    "Mend it, or add it to that @attribute."
                )
        yield Row(line, cells)


def _filled_out(tokens: list[str], attributes: list[_Attribute], place: str) -> list[str]:
    """All cells of a sparse row, such as `{0 1.5, 3 yes}`."""
    cells = {str(at): it.zero for at, it in enumerate(attributes)}
    places, values = tokens[1:-1:2], tokens[2:-1:2]
    if tokens[-1] != "}" or len(places) != len(values) or not cells.keys() >= set(places):
        raise KnnPraatError(
            f"{place}: expected, between braces, pairs of a value and its place before it, "
            f"from 0 to {len(cells) - 1}."
        )
    cells.update(zip(places, map(_value, values), strict=True))
    return list(cells.values())
