"""One running script: its variables, and where it is."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from knnpraat.errors import KnnPraatError, suggestion
from knnpraat.script.blocks import Program
from knnpraat.script.session import Session
from knnpraat.script.source import located
from knnpraat.workspace.entry import Entry

if TYPE_CHECKING:
    from numpy.random import RandomState


class Cell(NamedTuple):
    """What `self`, `row` and `col` stand for in a formula."""

    target: Any
    row: int
    column: int


class Exit(Exception):
    """The script chose to end, with nothing wrong."""


class Quit(Exception):
    """As `Exit`, but the scripts that called it end too."""


class State:
    def __init__(
        self, session: Session, program: Program, folder: Path, variables: dict[str, Any]
    ) -> None:
        self.session = session
        self.workspace = session.workspace
        self.program = program
        self.folder = folder
        # An element of an indexed variable is a variable named like `a[1]` or `a$["key"]`.
        self.variables = variables
        self.place = 0  # of the line being run
        self.next = 0
        # Set when `endfor` sends us back to its `for`, or a false condition on to the next branch.
        self.sent = False
        self.procedure = ""
        self.callers: list[tuple[int, str]] = []  # where to return, and into which procedure
        self.expected_error: str | None = None
        self.cell: Cell | None = None

    def full_name(self, name: str) -> str:
        """Inside procedure `p`, the local `.x` is the variable `p.x`."""
        return self.procedure + name if name[:1] == "." else name

    def read(self, name: str) -> Any:
        try:
            return self.variables[self.full_name(name)]
        except KeyError:
            raise self.unknown(name) from None

    def has(self, name: str) -> bool:
        return self.full_name(name) in self.variables

    def unknown(self, name: str) -> KnnPraatError:
        known = (it for it in self.variables if "[" not in it)
        hint = "" if "[" in name else suggestion(self.full_name(name), known)
        return KnnPraatError(f'Unknown variable "{name}".{hint}')

    def path(self, name: str) -> Path:
        return located(name, self.folder)

    def generator(self) -> RandomState:
        return self.session.chance.generator()

    def content(self, entry: Entry, spelling: str) -> Any:
        """The object that an expression names by this spelling."""
        return entry.object


Expression = Callable[[State], Any]
Statement = Callable[[State], object]
