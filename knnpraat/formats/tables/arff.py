"""ARFF, the tables of Weka and openSMILE: a declaration for each column, and then the rows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from knnpraat.errors import KnnPraatError
from knnpraat.formats.disk import require_within_limit
from knnpraat.formats.expansion import require_within_cell_limit
from knnpraat.formats.tables.lines import Lines
from knnpraat.formats.tables.sheet import Layout, Row, Sheet, sample_size
from knnpraat.names import composed
from knnpraat.objects import NO_LABEL
from knnpraat.wording import counted

_OPENING = re.compile(r"(?:\s|%[^\r\n]*)*+@relation\s", re.IGNORECASE)
# A quoted value, a comment, a bare value, or a sign by itself. Commas and spaces only part them.
_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+"|%.*|[^\s,{}%'"][^\s,{}%]*|[{}'"]""")
_ESCAPE = re.compile(r"\\(u[0-9A-Fa-f]{4}|[0-3][0-7]{2}|[0-7]{1,2}|.)")
_ESCAPED = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
# openSMILE declares a class as `unknown` when it has not been told the classes.
_NUMERIC, _TEXTUAL = ("numeric", "real", "integer"), ("string", "date", "unknown")
_SPARSE_ROW = re.compile(r"[\r\n][ \t,]*\{")
# A question mark in quotes is a value, and only a bare one is a gap. They are kept apart so.
_QUOTED_QUESTION_MARK = "\0?"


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
    _require_room(text, attributes, source)
    unfit: dict[int, str] = {}
    rows = _noting_question_marks(_rows(lines, attributes, source), attributes, source, unfit)
    sample = list(islice(rows, sample_size(len(attributes))))
    return Sheet(
        source,
        Layout([it.name for it in attributes], len(attributes), sample),
        chain(sample, rows),
        nominal={at for at, it in enumerate(attributes) if it.values},
        textual={at for at, it in enumerate(attributes) if it.kind in _TEXTUAL},
        gap_words=frozenset(),
        unfit_for_words=unfit,
    )


def _require_room(text: str, attributes: list[_Attribute], source: str) -> None:
    """A sparse row of two characters stands for a cell in every column."""
    sparse_rows = sum(1 for _ in _SPARSE_ROW.finditer(text))
    require_within_cell_limit(sparse_rows, len(attributes), source)
    require_within_limit(sparse_rows * sum(len(it.zero) for it in attributes), source)


def _noting_question_marks(
    rows: Iterator[Row], attributes: list[_Attribute], source: str, unfit: dict[int, str]
) -> Iterator[Row]:
    """Note in `unfit` each column that has a quoted question mark, which no label can be."""
    for line, cells in rows:
        while _QUOTED_QUESTION_MARK in cells:
            column = cells.index(_QUOTED_QUESTION_MARK)
            cells[column] = NO_LABEL
            unfit.setdefault(
                column,
                f"{source}, line {line}: the quoted '?' is a value of "
                f'"{attributes[column].name}", but to knnpraat ? means that a value is missing. '
                "Give that value another name, such as ʔ for the glottal stop.",
            )
        yield Row(line, cells)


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
    value = token[1:-1]
    if "\\" in value:
        # Java writes a character beyond U+FFFF as two escapes, which UTF-16 joins.
        halves = _ESCAPE.sub(_unescaped, value).encode("utf-16-le", "surrogatepass")
        value = composed(halves.decode("utf-16-le", "replace").replace("\0", "\ufffd"))
    return _QUOTED_QUESTION_MARK if value == NO_LABEL else value


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    if code[0] in "01234567":
        return chr(int(code, 8))
    return chr(int(code[1:], 16)) if code[1:] else _ESCAPED.get(code, code)


def _name(token: str) -> str:
    return _value(token).replace(_QUOTED_QUESTION_MARK, NO_LABEL).strip()


def _attributes(lines: Iterator[Row], source: str) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for line, (keyword, *rest) in islice(lines, 1, None):  # after @relation
        match keyword.lower(), rest:
            case "@data", [] if attributes:
                return attributes
            case "@attribute", [name, "{", *values, "}"] if values:
                attributes.append(_Attribute(_name(name), "nominal", tuple(map(_value, values))))
            case "@attribute", [name, kind, *_] if kind.lower() in _NUMERIC + _TEXTUAL:
                attributes.append(_Attribute(_name(name), kind.lower()))
            case _:
                raise KnnPraatError(
                    f"{source}, line {line}: expected @data, or @attribute with a name and one of "
                    "numeric, real, integer, string, date or {a list of values}. Put quotes "
                    "around a name that has spaces."
                )
    raise KnnPraatError(f"{source} starts as an ARFF file, but has no line @data.")


def _rows(lines: Iterator[Row], attributes: list[_Attribute], source: str) -> Iterator[Row]:
    allowed = {at: {NO_LABEL, *it.values} for at, it in enumerate(attributes) if it.values}
    zeros = [it.zero for it in attributes]
    for line, tokens in lines:
        place = f"{source}, line {line}"
        if "{" in tokens[1:]:
            raise KnnPraatError(f"{place}: knnpraat gives rows no weights. Remove the {{weight}}.")
        sparse = tokens[0] == "{"
        cells = _filled_out(tokens, zeros, place) if sparse else list(map(_value, tokens))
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


def _filled_out(tokens: list[str], zeros: list[str], place: str) -> list[str]:
    """All cells of a sparse row, such as `{0 1.5, 3 yes}`."""
    columns, values = tokens[1:-1:2], tokens[2:-1:2]
    known = all(it.isdecimal() and len(it) < 10 and int(it) < len(zeros) for it in columns)
    if tokens[-1] != "}" or len(columns) != len(values) or not known:
        raise KnnPraatError(
            f"{place}: expected, between braces, pairs of a value and its place before it, "
            f"from 0 to {len(zeros) - 1}."
        )
    cells = zeros.copy()
    for column, value in zip(columns, values, strict=True):
        cells[int(column)] = _value(value)
    return cells
