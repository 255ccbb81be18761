"""The importance of cues, as a table."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from knnpraat.reporting.score_tables import signed
from knnpraat.reporting.summary import novelty
from knnpraat.results import Grid, Report
from knnpraat.study.held_out import HeldOut
from knnpraat.study.importance import Cue, Importance


@dataclass
class Cues(Report):
    """The result of `importance`. Its `value` is the score with all features."""

    cues: list[dict[str, Any]]  # the greatest loss first
    copies: list[dict[str, Any]]  # sets of near copies, which were also left out together


def cues_summary(found: HeldOut, weighed: Importance) -> Cues:
    card, subject = found.card, novelty(found.validation, found.within)
    text = (
        f"{weighed.score.title} for {subject}: {card.figure(weighed.with_all)} with all features."
    )
    cues, copies = ([cue_as_json(it) for it in kind] for kind in (weighed.cues, weighed.copies))
    return Cues(weighed.with_all, text, cues, copies, grids=[cue_table(found, weighed)])


def cue_as_json(cue: Cue) -> dict[str, Any]:
    return cue._asdict() | {"interval": list(cue.interval)}


def cue_table(found: HeldOut, weighed: Importance) -> Grid:
    score = weighed.score
    rows = [
        [
            it.name
            + f" ({len(it.features)} features)" * (it in weighed.cues and it.features != [it.name]),
            signed(it.loss, score).removeprefix("+"),
            " to ".join(signed(end, score).removeprefix("+") for end in it.interval),
            found.card.figure(it.alone),
        ]
        for it in [*weighed.cues, *weighed.copies]
    ]
    loss = "Points lost" if score.unit else "Rise in RMSE"
    headings = ["Cue", loss, "95 % interval", "Alone"]
    return Grid(headings, rows, "What is lost without each cue, and its score alone:")
