"""Where a table starts among a file's first rows, and whether it has a header."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from knnpraat.errors import KnnPraatError
from knnpraat.formats.tables.sheet import Hints, Layout, LayoutError, Row
from knnpraat.names import folded
from knnpraat.objects.numbers import UNIT, is_number, is_word, magnitude, mostly_numbers
from knnpraat.options import option

# Among fewer rows than this, the first may well hold the least or the greatest of each column.
_ENOUGH_TO_COMPARE = 10
_ENOUGH_TO_RECUR = 4
_PLAIN_WORD = re.compile(r"[^\W\d_]+[.,:]?")
_UNIT = re.compile(rf"[(\[]?{UNIT}[)\]]?")


def typical_rows(rows: Sequence[list[str]]) -> list[list[str]]:
    """The rows of the commonest length. Those with numbers decide, as prose seldom has any."""
    deciding = [cells for cells in rows if any(map(is_number, cells))] or rows
    lengths = Counter(map(len, reversed(deciding)))
    length = max(lengths, key=lengths.__getitem__, default=0)
    return [cells for cells in rows if len(cells) == length]


def find_layout(
    rows: list[Row], source: str, hints: Hints, *, spaced: bool = False, quoted: bool = False
) -> Layout:
    """`spaced`: spaces part the cells, so prose has cells too. `quoted`: as R quotes its text."""
    if not rows:
        after = f" after line {hints.skip}" if hints.skip else ""
        raise KnnPraatError(f"{source} is empty{after}; expected a table.")
    remarks = []
    if hints.header is not False:
        rows = _header_uncommented(rows)
        if (units := _row_of_units(rows)) is not None:
            rows = [row for row in rows if row is not units]
            remarks.append(f"line {units.line} holds units, and was passed over")
    survey = _Survey(rows, source, hints, spaced)
    start = 0 if hints.skip is not None else survey.start()
    first, rest = rows[start], rows[start + 1 :]
    if not (survey.is_header(first, rest) if hints.header is None else hints.header):
        return Layout(None, survey.width_of(rows[start:]), rows[start:], start, remarks)
    unsettled = hints.header is None and hints.skip is None and spaced and not quoted
    if unsettled and survey.may_be_title(first, rest):
        raise LayoutError(
            f"{source}, line {first.line}: this could be a title or the header. "
            f"Say which with {option('skip', first.line)} or {option('header', True)}."
        )
    headings = first.cells[: _extent(first.cells)]
    width = survey.width_of(rest) if rest else 0
    if len(first.cells) == width - 1 and _starts_with_row_names(rest, quoted):
        headings = ["", *headings]
        remarks.append("the header is one name short, so the first column became row names")
    elif len(first.cells) < width:
        raise LayoutError(
            f"{source}, line {first.line}: the header has {len(first.cells)} names, but line "
            f"{next(row.line for row in rest if len(row.cells) >= width)} has {width} cells. "
            f"Mend the file, or say how it is laid out with {option('delimiter')} or "
            f"{option('skip')}."
        )
    elif hints.header is None and _may_hide_row_names(first.cells, rest, quoted):
        raise LayoutError(
            f"{source}, line {first.line}: the rows have one cell more than the header. Either "
            "they start with row names and their last column is empty: then put a separator "
            f'before "{headings[0]}". Or they end in a separator, and "{headings[0]}" is their '
            f"first cell: then say so with {option('header', True)}."
        )
    headings += [""] * (width - len(headings))
    return Layout(headings, len(headings), rest, start, remarks, first.line)


def _header_uncommented(rows: list[Row]) -> list[Row]:
    """NumPy and gnuplot write the header as the last comment above the numbers: `# F1 F2`."""
    data = next((at for at, row in enumerate(rows) if not row.cells[0].startswith("#")), 0)
    if not data:
        return rows
    (line, (first, *others)), below = rows[data - 1], rows[data].cells
    names = others if first == "#" else [first.removeprefix("# "), *others]
    if len(names) != len(below) or not all(map(is_word, names)) or not any(map(is_number, below)):
        return rows
    return [*rows[: data - 1], Row(line, names), *rows[data:]]


def _row_of_units(rows: list[Row]) -> Row | None:
    """Such as `,Hz,Hz` between the header and the first numbers."""
    for header, row, below in zip(rows, rows[1:], rows[2:], strict=False):
        units = [at for at, cell in enumerate(row.cells) if cell not in ("", "-")]
        if (
            all(_UNIT.fullmatch(row.cells[at]) for at in units)
            and any(is_number(cell) for at in units for cell in below.cells[at : at + 1])
            and len(header.cells) >= len(below.cells) - 1
        ):
            return row
        if len(row.cells) == len(below.cells) and any(map(is_number, row.cells)):
            break
    return None


def _may_hide_row_names(header: list[str], rows: list[Row], quoted: bool) -> bool:
    """R's rows are one cell longer than its header, but so are rows that end in a separator."""
    if len(rows) < 2 or not header[-1] or any(len(it.cells) != len(header) + 1 for it in rows):
        return False
    names = [row.cells[0] for row in rows]
    if not all(map(_is_whole, names)) or len(set(names)) < len(names):
        return False
    rising = names == sorted(names, key=int)
    return quoted or (rising and (int(names[0]) < 2 or len(names) >= _ENOUGH_TO_COMPARE))


class _Survey:
    """What the rows of data are like, and so which rows are something else."""

    def __init__(self, rows: list[Row], source: str, hints: Hints, spaced: bool) -> None:
        self.rows, self.source, self.spaced = rows, source, spaced
        self.headerless = hints.header is False
        self.wanted = set(map(folded, hints.names))
        typical = typical_rows([row.cells for row in rows])
        self.length = len(typical[0])
        self.width = max(map(_extent, typical))
        self.columns = list(zip(*typical, strict=True))[: self.width]
        # Titles and headers are in the first half, where they could outvote a short table.
        later = len(typical) // 2
        self.numeric = [mostly_numbers(it) or mostly_numbers(it[later:]) for it in self.columns]

    def width_of(self, rows: list[Row]) -> int:
        """Without the columns that trailing separators make."""
        extents = (_extent(cells) for _, cells in rows if len(cells) == self.length)
        return max(extents, default=self.width)

    def start(self) -> int:
        """The place of the header, or else of the first row of data."""
        places = range(len(self.rows))
        data = next((at for at in places if self._is_data(self.rows[at].cells)), None)
        if data is None:
            return next((at for at in places if self._spans(self.rows[at].cells)), 0)
        # A label may be spelled as its column is, as with `adult` under `Adult`.
        above = (row.cells for row in self.rows[:data] if self._spans(row.cells, lacking=1))
        if self._names_wanted(self.rows[data].cells) and not any(map(self._names_wanted, above)):
            return data
        data = self._past_preamble(data)
        headers = [at for at in range(data) if self._is_heading(self.rows[at].cells)]
        if headers and not self.headerless:
            return self._only_header(headers)
        # A row that is ragged or has gaps must not pass for a title.
        while data and self._belongs(self.rows[data - 1].cells):
            data -= 1
        return data

    def is_header(self, first: Row, rest: list[Row]) -> bool:
        cells = first.cells
        if self._names_wanted(cells):
            return True
        if not any(self.numeric):
            return 2 * self._recurring(cells) < len(cells) or not rest
        numbers, words = self._tally(cells)
        if words > numbers:
            return not self._is_mistyped_data(cells)
        if not numbers and len(cells) != self.length:
            return True
        return bool(rest) and not words and self._is_header_of_numbers(first, rest)

    def may_be_title(self, first: Row, rest: list[Row]) -> bool:
        """Plain words that are set apart by an empty line, or are written as a sentence is."""
        words = first.cells
        if self._names_wanted(words) or not rest or not all(map(_PLAIN_WORD.fullmatch, words)):
            return False
        sentence = words[0].istitle() and any(it.islower() and len(it) > 1 for it in words)
        gaps = [below.line - above.line for above, below in pairwise([first, *rest[:2]])]
        return sentence or gaps[0] > gaps[-1]

    def _past_preamble(self, data: int) -> int:
        """A line such as `Year,2020,` can pass for data, but not above a wider header."""
        below = range(data, len(self.rows) - 1)
        full = next((at for at in below if _extent(self.rows[at].cells) >= self.width), data)
        cells = self.rows[full].cells
        is_header = self._is_heading(cells) and not self._tally(cells)[0] and not self.headerless
        return full + 1 if is_header else data

    def _only_header(self, headers: list[int]) -> int:
        named = [at for at in headers if self._names_wanted(self.rows[at].cells)]
        *earlier, last = named or headers
        if earlier and self.rows[earlier[-1]].line + 1 == self.rows[last].line:
            line = self.rows[last].line
            raise LayoutError(
                f"{self.source}: line {line - 1} and line {line} could both be the header. Say "
                f"which with {option('skip', line - 2)} or {option('skip', line - 1)}; all below "
                "it must be data."
            )
        return last

    def _is_mistyped_data(self, cells: list[str]) -> bool:
        """Such as `3O0,a` above other rows labelled `a`."""
        held = (cell for cell, numeric in zip(cells, self.numeric, strict=False) if numeric)
        return self._recurring(cells) > 0 and all(cell[:1].isdigit() for cell in held)

    def _is_header_of_numbers(self, first: Row, rest: list[Row]) -> bool:
        """Such as 1 2 3, or times: 20 50 80."""
        cells = first.cells[: self.width]
        whole = {at: int(cell) for at, cell in enumerate(cells) if _is_whole(cell)}
        steps = {after - before for before, after in pairwise(whole.values())}
        below = [row.cells for row in rest if len(row.cells) >= self.width]
        if not below:
            return False
        counts = steps == {1} and min(whole.values()) <= 1 and len(whole) >= len(cells) - 1
        above_words = any(all(is_word(row[at]) for row in below) for at in whole)
        above_row_names = not cells[0] and all(row[0] for row in below)
        if counts and (above_words or above_row_names):
            return True
        even = len(whole) == len(cells) > 2 and len(steps) == 1 and min(steps) > 0
        if self._is_unlike_data(cells, below, even or above_row_names):
            raise LayoutError(
                f"{self.source}, line {first.line}: this could be a header of numbers or a row "
                f"of data. Say which with {option('header', True)} or {option('header', False)}."
            )
        return False

    def _is_unlike_data(self, cells: list[str], below: list[list[str]], suspect: bool) -> bool:
        """By the only label that does not recur; or, given some suspicion, by all its numbers."""
        if self._recurring(cells):
            return False
        columns = list(zip(cells, zip(*below, strict=False), strict=False))
        labels = [(cell, column) for cell, column in columns if is_word(cell)]
        if any(len(it) >= _ENOUGH_TO_RECUR and 1 not in Counter(it).values() for _, it in labels):
            return True
        numbers = [(cell, column) for cell, column in columns if is_number(cell)]
        telling = len(below) >= _ENOUGH_TO_COMPARE and len(numbers) > 1
        suspect = suspect or any(telling or not _resembles(*label) for label in labels)
        apart = [_stands_apart(cell, column, 1 if telling else 2) for cell, column in numbers]
        return suspect and bool(apart) and all(apart)

    def _tally(self, cells: list[str]) -> tuple[int, int]:
        """How many numbers and how many words the row has in the numeric columns."""
        if len(cells) == self.width - 1:  # R leaves out the heading of its row names
            cells = ["", *cells]
        held = [cell for cell, numeric in zip(cells, self.numeric, strict=False) if numeric]
        return sum(map(is_number, held)), sum(map(is_word, held))

    def _recurring(self, cells: list[str]) -> int:
        """How many of the row's words are found again in their columns, as labels are."""
        pairs = zip(cells, self.columns, strict=False)
        return sum(is_word(cell) and column.count(cell) > 1 for cell, column in pairs)

    def _names_wanted(self, cells: list[str]) -> bool:
        return not self.headerless and any(folded(cell) in self.wanted for cell in cells)

    def _spans(self, cells: list[str], lacking: int = 0) -> bool:
        """Whether it is as wide as the table, and more than a title that separators pad out."""
        filled = sum(map(bool, cells)) + (not cells[0])
        fits = len(cells) >= self.width - lacking and _extent(cells) <= self.length
        return fits and 2 * filled > self.width

    def _is_data(self, cells: list[str]) -> bool:
        numbers, words = self._tally(cells)
        return self._spans(cells) and numbers >= max(words, 1)

    def _is_heading(self, cells: list[str]) -> bool:
        if self._names_wanted(cells) and not self.spaced and any(cells[1:]):
            return True
        numbers, words = self._tally(cells)
        return self._spans(cells, lacking=1) and words > numbers

    def _belongs(self, cells: list[str]) -> bool:
        filled = [cell for cell in cells if cell]
        if self._recurring(cells) or 2 * sum(map(is_word, filled)) < len(filled):
            return True
        if self.spaced:
            return self._spans(cells) or len(filled) == 2 * sum(map(is_number, filled))
        return len(filled) > 1 and (2 * len(filled) > self.width or any(map(is_number, filled)))


def _extent(cells: list[str]) -> int:
    """The number of cells up to the last that holds anything."""
    return next((count for count in range(len(cells), 0, -1) if cells[count - 1]), 0)


def _is_whole(cell: str) -> bool:
    return cell.isascii() and cell.isdigit() and len(cell) < 16


def _resembles(word: str, labels: Sequence[str]) -> bool:
    return any(word.islower() == it.islower() and len(word) <= 2 * len(it) for it in labels)


def _stands_apart(cell: str, column: Sequence[str], factor: int) -> bool:
    """Whether it is whole among fractions, or beyond the others in size by that factor."""
    known = list(filter(is_number, column))
    if _is_whole(cell) and len(known) > 1 and not any(map(_is_whole, known)):
        return True
    sizes = list(map(magnitude, known))
    return not sizes or not min(sizes) / factor <= magnitude(cell) <= max(sizes) * factor


def _starts_with_row_names(rows: list[Row], quoted: bool) -> bool:
    """They all differ and, unlike measurements, are quoted, or words, or counting up."""
    names = [row.cells[0] for row in rows]
    counting = all(map(_is_whole, names)) and names == sorted(names, key=int) and int(names[0]) < 2
    return len(set(names)) == len(names) and (quoted or counting or not mostly_numbers(names))
