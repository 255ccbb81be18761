"""From a line's text to the closure that carries it out."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from knnpraat.errors import KnnPraatError, suggestion
from knnpraat.script import calls
from knnpraat.script.arguments import first_word
from knnpraat.script.assignment import assignment
from knnpraat.script.evaluation import CACHED_TEXTS, compiled, expression, numeric
from knnpraat.script.flow import FLOW, procedure_call
from knnpraat.script.functions import builtin, builtin_names
from knnpraat.script.selection import find
from knnpraat.script.source import keyword_of
from knnpraat.script.state import State, Statement
from knnpraat.script.substitution import Words, as_written, operand_names, substitution
from knnpraat.script.syntax import VARIABLE, Call, Constant, parse
from knnpraat.script.writing import write_file

_FUNCTION_CALL = re.compile(rf"{VARIABLE}\s*[(:]|stopwatch\s*$")

_OLD_CALL = re.compile(r"(?:[a-z.][\w.]*\$?\s*=\s*)?[A-Z][^'.:;=_]*\.\.\. ")
# Praat lets these keywords be variables too.
_KEYWORD_AS_VARIABLE = re.compile(r"(select|plus|minus|pause|system|execute)\s*[-+*/]?=")


def line_statement(text: str) -> Statement:
    """For a line as the script has it, with any `'names'` still to be filled in."""
    if "'" not in text:
        return statement(text)
    if _OLD_CALL.match(text) and keyword_of(text)[0] not in _BY_KEYWORD:
        # Only its arguments vary, so a loop need not read it anew.
        return assignment(text, substitution) or _command(text, substitution)
    substituted, operands = substitution(text), operand_names(text)
    unquoted = text.replace("'", "")  # the same text each round, and so compiled once

    def run(state: State) -> None:
        values = (state.variables.get(state.full_name(name), math.nan) for name in operands)
        same = operands and all(map(math.isfinite, values))
        statement(unquoted if same else substituted(state).lstrip())(state)

    return run


@lru_cache(CACHED_TEXTS)
def statement(text: str) -> Statement:
    keyword, rest = keyword_of(text)
    if keyword in _BY_KEYWORD and not _KEYWORD_AS_VARIABLE.match(text):
        return _BY_KEYWORD[keyword](rest)
    if not text or text[0] in "#;!":
        return lambda state: None
    if text[0] == "@":
        return procedure_call(text[1:])
    if text[0].isupper() or text[0].isdigit():
        return _command(text)
    if assign := assignment(text):
        return assign
    if _FUNCTION_CALL.match(text):
        return expression(text)
    word = text.split()[0][:40]
    hint = suggestion(word, [*_BY_KEYWORD, *builtin_names()])
    raise KnnPraatError(f'Unknown statement "{word}".{hint}')


def _command(text: str, words: Words = as_written) -> Statement:
    if re.match(r"\w+[$#]*\s*=", text):
        raise KnnPraatError("A variable's name must start with a lower-case letter.")
    call = calls.command_call(text, words)
    return lambda state: calls.show(call(state), state)


def _with_text(function: str) -> Callable[[str], Statement]:
    """An old statement that is a newer function with the rest of the line as its argument."""
    return lambda text: compiled(Call(function, [Constant(text)]))


def _selecting(function: str) -> Callable[[str], Statement]:
    def compile_with(text: str) -> Statement:
        text = text.strip()
        if (function, text) == ("selectObject", "all"):
            return lambda state: state.workspace.select(state.workspace.entries.values())
        by_name = re.match(r"[A-Z][^\W_]*\s", text)
        wanted = compiled(Constant(text) if by_name else parse(text))
        change = builtin(function).bound(function, 1)
        # Unlike `selectObject`, a `select` that fails leaves the selection as it was.
        return lambda state: change(state, [float(find(state.workspace, wanted(state)).id)])

    return compile_with


def _fileappend(text: str) -> Statement:
    file, content = first_word(text)
    return lambda state: write_file(state, file, content, append=True)


def _fappendinfo(text: str) -> Statement:
    return lambda state: write_file(state, text.strip(), state.session.info.getvalue(), append=True)


def _execute(text: str) -> Statement:
    file, arguments = first_word(text)
    return lambda state: state.session.run_file(state.session, state.path(file), arguments)


def _assert(text: str) -> Statement:
    value = numeric(parse(text), "An assertion")

    def check(state: State) -> None:
        if (outcome := value(state)) == 0 or not math.isfinite(outcome):
            raise KnnPraatError(f"Assertion fails ({'false' if outcome == 0 else 'undefined'}).")

    return check


def _asserterror(text: str) -> Statement:
    def expect(state: State) -> None:
        if state.next == len(state.program.lines):
            raise KnnPraatError("It expects an error, but no line follows.")
        state.expected_error = text.strip()

    return expect


def _nocheck(text: str) -> Statement:
    def attempt(state: State) -> None:
        with suppress(KnnPraatError, OSError):
            statement(text.lstrip())(state)

    return attempt


_BY_KEYWORD: dict[str, Callable[[str], Statement]] = {
    **FLOW,
    "echo": lambda text: _with_text("writeInfoLine")(text.removesuffix("\n")),
    "printline": _with_text("appendInfoLine"),
    "print": _with_text("appendInfo"),
    "printtab": lambda text: _with_text("appendInfo")("\t"),
    "clearinfo": lambda text: _with_text("writeInfo")(""),
    "fileappend": _fileappend,
    "fappendinfo": _fappendinfo,
    "filedelete": lambda text: _with_text("deleteFile")(text.strip()),
    "select": _selecting("selectObject"),
    "plus": _selecting("plusObject"),
    "minus": _selecting("minusObject"),
    "execute": _execute,
    "exit": lambda text: _with_text("exitScript")(text.strip()),
    "pause": _with_text("pauseScript"),
    "system": _with_text("runSystem"),
    "system_nocheck": _with_text("runSystem_nocheck"),
    "assert": _assert,
    "asserterror": _asserterror,
    "nocheck": _nocheck,
    "noprogress": lambda text: statement(text.lstrip()),
    "asynchronous": lambda text: statement(text.lstrip()),
    "endeditor": lambda text: statement(""),  # scripts for both an editor and the list end so
    "nowarn": lambda text: calls.without_notes(statement(text.lstrip())),
}
