"""Why a pattern got its label."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.commands.context import DEFAULT_CONTEXT, Context
from knnpraat.commands.declaration import Group, command
from knnpraat.commands.results import Grid, Report
from knnpraat.commands.setting_types import Neighbours, Voting
from knnpraat.commands.settings import About
from knnpraat.commands.shared import remarks
from knnpraat.commands.shared.instances import Instances
from knnpraat.engine.classification import Voter, classify, voters
from knnpraat.engine.vote import Vote
from knnpraat.errors import KnnPraatError
from knnpraat.objects import KNN, NO_LABEL, FeatureWeights, PatternList
from knnpraat.wording import counted

_ROWS_BY_DEFAULT = 5
_SCREEN_WIDTH = 80
_HALF_BLOCKS = np.array(list(" ▀▄█"))


@dataclass
class Explanation(Report):
    rows: list[dict[str, Any]]


@command(
    "Explain",
    group=Group.CLASSIFICATION,
    extension=True,
    example="vowels test --rows 3,10..12 -k 5",
)
def explain(
    knn: KNN,
    patterns: PatternList,
    weights: FeatureWeights | None = None,
    *,
    rows: Annotated[str, About("Which rows, such as 3,10..12. Default: the first five.")] = "",
    k: Neighbours = 1,
    vote: Voting = Vote.INVERSE_SQUARED_DISTANCE,
    context: Context = DEFAULT_CONTEXT,
) -> Explanation:
    """Show the neighbours behind an answer.

    Each comes with its row in the table that the classifier learned from, its label, its distance,
    its share of a place and its part of the vote. Bitmaps are drawn beside their neighbours.
    """
    chosen = _row_numbers(rows, len(patterns))
    # The notes would number the rows among the chosen ones; the result itself shows any gap.
    instances = Instances(knn, weights, context._replace(note=lambda _: None))
    trial, answered = instances.ask(patterns.take(chosen), instances.labels, k)
    answers = zip(classify(trial, k, vote).tolist(), voters(trial, k, vote), strict=True)
    found = dict(zip(chosen[answered].tolist(), answers, strict=True))
    kept = np.flatnonzero(knn.kept)
    accounts, paragraphs = [], []
    for row in chosen.tolist():
        winner, its_voters = found.get(row, (None, []))
        its_voters = [voter._replace(row=int(kept[voter.row])) for voter in its_voters]
        its_voters.sort(key=lambda voter: (voter.distance, knn.source_rows[voter.row]))
        label = NO_LABEL if winner is None else instances.classes[winner]
        neighbours = [_neighbour(instances, voter) for voter in its_voters]
        accounts.append({"row": row + 1, "label": label, "neighbours": neighbours})
        name = f" ({patterns.row_names[row]})" if patterns.row_names else ""
        paragraphs.append(f"Row {row + 1}{name}: {label}\n{_table(neighbours)}")
        if width := patterns.width == instances.patterns.width and patterns.bitmap_width:
            panels = [(f"Row {row + 1}", patterns.values[row])] + [
                (
                    f"{it['label']}, from row {it['source_row']}",
                    instances.patterns.values[voter.row],
                )
                for it, voter in zip(neighbours, its_voters, strict=True)
            ]
            paragraphs.append(_bitmaps(panels, width))
    remarks.settings_used(context, k, vote)
    return Explanation(None, "\n\n".join(paragraphs), accounts)


def _row_numbers(text: str, count: int) -> Ints:
    """The rows that a text names, counted from 0."""
    rows: list[int] = []
    for word in text.replace(",", " ").split():
        span = re.fullmatch(r"(\d{1,18})(?:(?:\.\.|[-:])(\d{1,18}))?", word)
        first, last = (int(span[1]), int(span[2] or span[1])) if span else (0, 0)
        if not 1 <= first <= last <= count:
            raise KnnPraatError(
                f'"{word}" is not a row or a range of rows such as 2..5: '
                f"the PatternList has {counted(count, 'row')}."
            )
        rows += range(first - 1, last)
    return np.array(list(dict.fromkeys(rows or range(min(count, _ROWS_BY_DEFAULT)))), np.int64)


def _neighbour(instances: Instances, voter: Voter) -> dict[str, Any]:
    patterns = instances.patterns
    known = {"name": patterns.row_names, "group": patterns.groups, "label": instances.knn.labels}
    return {
        "source_row": int(instances.knn.source_rows[voter.row]) + 1,
        **{key: texts[voter.row] for key, texts in known.items() if texts},
        "distance": voter.distance,
        "share": voter.share,
        "ballot": voter.ballot,
    }


def _table(neighbours: list[dict[str, Any]]) -> str:
    if not neighbours:
        return "It has a missing value, and so no neighbours."
    headings = [key.replace("_", " ").capitalize() for key in neighbours[0]]
    rows = [
        [f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in neighbour.values()]
        for neighbour in neighbours
    ]
    return Grid(headings, rows).text()


def _bitmaps(panels: list[tuple[str, Floats]], width: int) -> str:
    """Captioned bitmaps side by side, two pixels to a character."""
    drawn = []
    for caption, pixels in panels:
        ink = (pixels.reshape(-1, width) > 0.5).astype(np.int64)
        ink = np.pad(ink, ((0, len(ink) % 2), (0, 0)))
        lines = [caption, *map("".join, _HALF_BLOCKS[ink[::2] + 2 * ink[1::2]])]
        drawn.append([line.ljust(max(width, len(caption)) + 2) for line in lines])
    across = max(_SCREEN_WIDTH // max(len(panel[0]) for panel in drawn), 2)
    return "\n".join(
        "".join(parts).rstrip()
        for start in range(0, len(drawn), across)
        for parts in zip(*drawn[start : start + across], strict=True)
    )
