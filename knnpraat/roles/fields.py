"""The fields of file-like names, such as `jackson` in `7_jackson_3.wav` or `m01` in `m01ae`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from knnpraat.arrays import Ints
from knnpraat.objects.column_parts import part_of
from knnpraat.objects.labels import encode, is_present, present
from knnpraat.roles.codes import paired, text_codes

_GAP = r"[\W_]*+"
# What lies between separators; and within that, each run of digits or of letters.
_FIELDS = (r"[^\W_]++", r"(?:\d++|[^\W\d_]++)")
_MOST_FIELDS = 10
_NUMBER = re.compile(rf"{_GAP}(\D*+)(\d+)")  # the first in a name, and what stands before it


def is_found_field(expression: str) -> bool:
    """Tell whether `fields_of` wrote the expression, rather than the user."""
    return _GAP in expression


def fields_of(cells: Sequence[str]) -> Iterator[tuple[str, Ints]]:
    """Yield each field that all names have: a regular expression that picks it, and its codes.

    The first few fields together count as one too. An expression matches any text, and picks
    nothing from a name that lacks the field.
    """
    names, places = encode(cells)
    known, counts_so_far = present(names), None
    for field in _FIELDS:
        split = list(map(re.compile(field).findall, names))
        counts = [len(it) for it, is_known in zip(split, known, strict=True) if is_known]
        if counts == counts_so_far or max(counts, default=0) < 2:
            continue
        counts_so_far, lead = counts, None
        for at in range(min(*counts, _MOST_FIELDS)):
            before = f"(?:{_GAP}{field}){{{at}}}{_GAP}"
            codes = text_codes([it[at] if it[at:] else "" for it in split])
            yield f"^{before}({field})|^", codes[places]
            lead = codes if lead is None else paired(lead, codes)
            if at:
                yield f"^({before}{field})|^", (known * (lead + 1) - 1)[places]
            if field is _FIELDS[0] and min(counts) < max(counts):
                codes = text_codes([it[-1 - at] if it[at:] else "" for it in split])
                after = f"(?:{_GAP}{field}){{{at}}}{_GAP}"
                yield rf"(?<![^\W_])({field}){after}$|$", codes[places]
    for expression, codes in _leading_digits(names):
        yield expression, codes[places]


def _leading_digits(names: Sequence[str]) -> Iterator[tuple[str, Ints]]:
    """Yield the heads of numbers that are made of two, as 10107 is of speaker 101 and token 07.

    The same few tails then recur under many heads, whereas a plain count runs through all tails.
    """
    numbers = [it.groups() if (it := _NUMBER.match(name)) else ("", "") for name in names]
    distinct = {digits for _, digits in numbers if digits}
    for size in range(1, min([_MOST_FIELDS, *map(len, distinct)])):
        tails = {int(it[-size:]) for it in distinct}
        are_few = len(tails) <= min(0.9 * 10**size, len(distinct) / 2)
        if are_few and any(it + 1 in tails for it in tails):  # unlike those of round numbers
            heads = text_codes([before + digits[:-size] for before, digits in numbers])
            yield rf"^{_GAP}(\D*+\d+)\d{{{size}}}|^", heads


def plainest(expression: str, cells: Iterable[str]) -> str:
    """Return the shortest simple expression that picks from these cells what this one does."""
    pattern = re.compile(expression)
    matches = [pattern.search(it) for it in sorted(filter(is_present, set(cells)))]
    if not matches or not all(it and it[1] for it in matches):
        return expression
    found = list(filter(None, matches))
    for simple in map(re.compile, sorted(_simple_expressions(found[0]), key=len)):
        if all(part_of(simple, it.string) == it[1] for it in found):
            return simple.pattern
    return expression


def _simple_expressions(example: re.Match[str]) -> Iterator[str]:
    """Yield ways to pick a field by its place, by its kind of characters or by its separators."""
    before, after = example.string[: example.start(1)], example.string[example.end(1) :]
    left, right = re.escape(before[-1:]), re.escape(after[:1])
    counted = f"(?:.*?{left}){{{before.count(before[-1:])}}}"
    starts = ["", left, f".*{left}", counted, "^" + "." * len(before)]
    ends = ["", right, f"{right}[^{right}]*$" if right else "", "." * len(after) + "$"]
    bodies = [".*", ".*?", r"\d+", r"\D+", r"\D+\d+", "." * len(example[1])]
    bodies += [f"[^{it}]+" for it in (left, right) if it]
    for start, body, end in product(starts, bodies, ends):
        yield f"{start}({body}){end}" if start.strip("^") or end.strip("$") else start + body + end
