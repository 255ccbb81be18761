"""The real data of the measurements, and how their results are printed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import knnpraat as kp

ROOT = Path(__file__).parents[2]
# Other people's files, which are not ours to ship.
PUBLIC = ROOT.parent / "shared" / "public"
QUIET = kp.Context(note=lambda _: None)


class Labelled(NamedTuple):
    patterns: kp.PatternList
    categories: kp.Categories

    def take(self, rows: np.ndarray) -> Labelled:
        return Labelled(self.patterns.take(rows), self.categories.take(rows))


def imported(file: Path, **options: Any) -> Labelled:
    return Labelled(*(it.object for it in kp.import_table(files=[file], **options, context=QUIET)))


def built_in(name: str, features: str, label: str = "Vowel") -> Labelled:
    file = ROOT / "knnpraat" / "data" / f"{name}.tsv"
    return imported(file, label=label, group="Speaker", features=features)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
