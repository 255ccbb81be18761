"""The everyday commands from the shell, on a study of some size and on ten times as much."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pandas as pd
from shell import FOLDER, Process, shell

SIZES = 2000, 20_000
PHONES, TOKENS_PER_SPEAKER = 24, 150
LINES = (
    "train a.csv --label phone --name trained",
    "classify trained b.csv -o answers.csv --force",
    "report trained -o study.html --force",
    "cross-validate trained --by sex",
    "outliers trained --top 10",
    "import a.csv --label phone --name a",
    "normalize a --method lobanov",
    "to-knn-classifier a --name plain --scale zscore",
    "get-accuracy-estimate plain -k 5",
    "importance plain -k 5",
    "to-feature-weights-relief a -k 10",
    "shuffle plain",
    "prune plain -k 3",
)


def study(rows: int, seed: int) -> pd.DataFrame:
    """Make up phones of unequal frequency, with nine formant values, a duration and a few gaps."""
    means, random = 1.1 * np.random.RandomState(1).randn(PHONES, 9), np.random.RandomState(seed)
    speaker_count, frequencies = max(8, rows // TOKENS_PER_SPEAKER), 1 / np.arange(2, PHONES + 2)
    speakers = np.sort(random.randint(speaker_count, size=rows))
    phones = random.choice(PHONES, rows, p=frequencies / frequencies.sum())
    values = means[phones] + random.randn(rows, 9) + 0.6 * random.randn(speaker_count, 9)[speakers]
    names = [f"F{formant}_{point}" for formant in (1, 2, 3) for point in (20, 50, 80)]
    table = pd.DataFrame((100 * values + 1500).round(2), columns=names)
    table["dur"] = (np.exp(0.3 * random.randn(rows)) * (80 + 3 * phones)).round(1)
    table.loc[random.rand(rows) < 0.02, "F3_80"] = np.nan
    return table.assign(
        speaker=[f"p{seed}_{it}" for it in speakers],
        sex=np.where(speakers % 2, "f", "m"),
        phone=[f"ph{it}" for it in phones],
    )


def everyday_commands(rows: int) -> Iterator[Process]:
    """Yield the commands in an order in which each finds the objects that it needs."""
    study(rows, seed=2).to_csv(FOLDER / "a.csv", index=False)
    study(rows, seed=3).to_csv(FOLDER / "b.csv", index=False)
    return (shell(f"everyday-{rows}", f"{line} --jobs 1") for line in LINES)
