"""The expression parser: text in, a tree out."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from knnpraat.errors import KnnPraatError


class Constant(NamedTuple):
    value: float | str


class Name(NamedTuple):
    name: str


class Element(NamedTuple):
    name: str
    indexes: list[Node]


class Call(NamedTuple):
    name: str
    arguments: list[Node]


class ObjectPart(NamedTuple):
    """A cell or an attribute of an object: `object [t, 1, 2]`, `Table_vowels.nrow`."""

    spelling: str
    target: Node
    attribute: str  # "" for a numeric cell, "$" for a cell's text, or BETWEEN_CELLS
    indexes: list[Node]


class Operation(NamedTuple):
    symbol: str  # also "if" with its three operands, and "{" with its elements
    operands: list[Node]


Node = Constant | Name | Element | Call | ObjectPart | Operation

VARIABLE = r"(?:[^\W\d_]|\.(?=[^\W\d]))[\w.]*(?:\$[#]?|[#]{1,2})?"
BETWEEN_CELLS = "()"  # as in `Sound_a (0.1)`
CONSTANTS = {"pi": math.pi, "e": math.e, "undefined": math.nan}

_TOKEN = re.compile(
    rf"""\s*(?:
      (?P<number> 0[xX][0-9a-fA-F]{{1,16}} | [0-9]+\.?[0-9]*(?:[eE][-+]?[0-9]+)?%? )
    | (?P<string> "(?:[^"]|"")*+" | “[^”]*” )
    | (?P<formula> ~.* )
    | (?P<name> {VARIABLE} )
    | (?P<end> ;.* | \Z )
    | (?P<symbol> <> | <= | >= | == | != | && | \|\| | \*\* | . )
    )""",
    re.VERBOSE | re.DOTALL,
)
_SYNONYMS = {
    "&&": "and",
    "&": "and",
    "||": "or",
    "|": "or",
    "!": "not",
    "==": "=",
    "!=": "<>",
    "**": "^",
    "endif": "fi",
    "Self": "self",
    "Self$": "self$",
}
_WORDS = {"and", "or", "not", "div", "mod", "if", "then", "else", "fi", "from", "to"}
# A form can make variables of these names, but only substitution can read them.
RESERVED = frozenset({*_WORDS, *_SYNONYMS, *CONSTANTS, "stopwatch"})
_NOT, _NEGATION, _POWER = 3, 7, 8
_STRENGTHS = {
    "or": 1,
    "and": 2,
    **dict.fromkeys(["=", "<>", "<", ">", "<=", ">="], 4),
    **dict.fromkeys(["+", "-"], 5),
    **dict.fromkeys(["*", "/", "div", "mod"], 6),
    "^": _POWER,
}
_OBJECT_NAME = re.compile(r"([A-Z][^\W_]*)_(\w+)(?:\.(\w+\$?)|(\$))?")
_DEEPEST = 100


class _Token(NamedTuple):
    kind: str
    text: str
    start: int


def _tokens(text: str) -> Iterator[_Token]:
    for found in _TOKEN.finditer(text):
        kind = str(found.lastgroup)
        spelling = _SYNONYMS.get(found[kind], found[kind])
        yield _Token("symbol" if spelling in _WORDS else kind, spelling, found.start(kind))


class Parser:
    """Precedence climbing over one line's tokens. Statements drive it through its public steps."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = _tokens(text)
        self._ahead = next(self._tokens)
        self._depth = 0

    @property
    def at_end(self) -> bool:
        return self._ahead.kind == "end"

    def accept(self, symbol: str) -> bool:
        found = self._ahead.text == symbol
        if found:
            self._take()
        return found

    def expect(self, symbol: str) -> None:
        if not self.accept(symbol):
            raise self._unexpected(f'"{symbol}"')

    def finish(self) -> None:
        if not self.at_end:
            raise self._unexpected("the end of the formula")

    def name(self) -> str:
        if self._ahead.kind != "name":
            raise self._unexpected("a variable's name")
        return self._take().text

    def expression(self, weakest: int = 1) -> Node:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise KnnPraatError(f"This formula nests more than {_DEEPEST} deep. Split it up.")
        node = self._operand()
        while (strength := _STRENGTHS.get(self._ahead.text, 0)) >= weakest:
            symbol = self._take().text
            right = self.expression(_NEGATION if strength == _POWER else strength + 1)
            node = Operation(symbol, [node, right])
        self._depth -= 1
        return node

    def expressions(self, closer: str = "") -> list[Node]:
        """Those between commas, up to a closing bracket or as far as they go."""
        if self.accept(closer) if closer else self.at_end:
            return []
        nodes = [self.expression()]
        while self.accept(","):
            nodes.append(self.expression())
        if closer:
            self.expect(closer)
        return nodes

    def arguments(self) -> list[Node]:
        """Those in parentheses or after a colon, if any."""
        if self.accept("("):
            return self.expressions(")")
        return self.expressions() if self.accept(":") else []

    def loop_range(self) -> tuple[str, Node, Node]:
        """`i from 2 to n`, or `i to n`."""
        variable = self.name()
        first = self.expression() if self.accept("from") else Constant(1.0)
        self.expect("to")
        return variable, first, self.expression()

    def _take(self) -> _Token:
        taken, self._ahead = self._ahead, next(self._tokens)
        return taken

    def _operand(self) -> Node:
        kind = self._ahead.kind
        if kind == "number":
            return Constant(_number(self._take().text))
        if kind == "string":
            return Constant(self._take().text[1:-1].replace('""', '"'))
        if kind == "formula":
            return Constant(self._take().text[1:].strip())
        return self._named(self._take().text) if kind == "name" else self._introduced()

    def _introduced(self) -> Node:
        if self.accept("("):
            return self._before(")")
        if self.accept("{"):
            return Operation("{", self.expressions("}"))
        if self.accept("-"):
            return Operation("*", [Constant(-1.0), self.expression(_NEGATION)])
        if self.accept("+"):
            return self.expression(_NEGATION)
        if self.accept("not"):
            return Operation("not", [self.expression(_NOT)])
        if self.accept("if"):
            return Operation("if", [self._before(word) for word in ("then", "else", "fi")])
        raise self._unexpected("a number, a string or a variable")

    def _before(self, symbol: str) -> Node:
        """Read an expression and the symbol that must follow it."""
        node = self.expression()
        self.expect(symbol)
        return node

    def _named(self, name: str) -> Node:
        if name in ("object", "object$") and self.accept("["):
            return self._object_in_brackets(name.removeprefix("object"))
        if name == "object" and self.accept("("):
            return self._object_in_parentheses()
        if found := _OBJECT_NAME.fullmatch(name):
            kind, own, attribute, textual = found.groups("")
            by_id = kind == "Object" and own.isdecimal()
            target = Constant(float(own) if by_id else f"{kind} {own}")
            if not attribute and self.accept("("):
                return ObjectPart(f"{kind}_{own}", target, BETWEEN_CELLS, self.expressions(")"))
            return ObjectPart(f"{kind}_{own}", target, attribute or textual, self._indexes())
        if name == "sumOver" and self.accept("("):
            variable, first, last = self.loop_range()
            self.expect(",")
            return Call(name, [Name(variable), first, last, self._before(")")])
        if self._ahead.text in ("(", ":"):
            return Call(name, self.arguments())
        if self._ahead.text == "[":
            return Element(name, self._indexes())
        return Constant(CONSTANTS[name]) if name in CONSTANTS else Name(name)

    def _indexes(self) -> list[Node]:
        return self.expressions("]") if self.accept("[") else []

    def _spelled_expression(self) -> tuple[str, Node]:
        start = self._ahead.start
        node = self.expression()
        return self._text[start : self._ahead.start].strip(), node

    def _object_in_parentheses(self) -> Node:
        spelling, target = self._spelled_expression()
        self.expect(",")
        return ObjectPart(spelling, target, BETWEEN_CELLS, self.expressions(")"))

    def _object_in_brackets(self, textual: str) -> Node:
        spelling, target = self._spelled_expression()
        if self.accept(","):
            return ObjectPart(spelling, target, textual, self.expressions("]"))
        self.expect("]")
        if self._ahead.text.startswith("."):
            return ObjectPart(spelling, target, self.name()[1:], self._indexes())
        return ObjectPart(spelling, target, textual, [])

    def _unexpected(self, wanted: str) -> KnnPraatError:
        if self._ahead.text in ('"', "“"):
            return KnnPraatError("A string has no closing quote.")
        if self._ahead.text == "'":
            inside = self._text[self._ahead.start + 1 :].partition("'")[0]
            return KnnPraatError(f"Unknown variable '{inside}'. Strings take double quotes.")
        found = "the end of the line" if self.at_end else f'"{self._ahead.text[:40]}"'
        return KnnPraatError(f"Expected {wanted}, but found {found}.")


def _number(text: str) -> float:
    if text[:2] in ("0x", "0X"):
        return float(int(text, 16))
    return float(text[:-1]) * 0.01 if text.endswith("%") else float(text)


def parse(text: str) -> Node:
    parser = Parser(text)
    node = parser.expression()
    parser.finish()
    return node


def parse_arguments(text: str) -> list[Node]:
    """`: a, b` or `(a, b)`, or nothing."""
    parser = Parser(text)
    nodes = parser.arguments()
    parser.finish()
    return nodes
