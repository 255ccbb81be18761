"""How long `train`, `classify` and permutations take from the shell, and beside version 0.2.0."""

from __future__ import annotations

import os
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import numpy as np
from data_sets import PUBLIC, QUIET, ROOT, built_in, print_table
from shell import FOLDER, Process, in_earlier_version, shell

import knnpraat as kp

TURNS = 3
SPEAKERS, TOKENS = 500, 400


def seconds(work: Process, turns: int = TURNS) -> tuple[float, float]:
    """Return the time on the clock, and the processor time of all cores together."""

    def once() -> tuple[float, float]:
        start, used = time.perf_counter(), sum(os.times()[2:4])
        work()
        return time.perf_counter() - start, sum(os.times()[2:4]) - used

    clock, processor = zip(*(once() for _ in range(turns)), strict=True)
    return median(clock), median(processor)


def row(title: str, measured: str, target: str, met: bool) -> list[str]:
    return [title, measured, target + ", missed" * (not met)]


def train(file: object, options: str) -> Process:
    process = shell("training.knnpraat", f"train {options} --name trained", afresh=True)
    process.words.append(str(file))
    return process


def beside_earlier(title: str, file: Path, options: str, most: float, turns: int = 1) -> list[str]:
    """Compare processor times. `most` is the greatest part of the earlier time that is allowed."""
    earlier = in_earlier_version(train(file, options))
    own, theirs = (seconds(it, turns)[1] for it in (train(file, options), earlier))
    measured = f"{own:.1f} s of processor time; 0.2.0 takes {theirs:.1f} s"
    return row(f"`train` on {title}", measured, f"{most:g} times that", own <= most * theirs)


def many_speakers(seed: int, labelled: bool) -> Path:
    """Write a table in which each speaker has one of Peterson & Barney's vowels, with noise."""
    (patterns, categories), random = built_in("pb52", "F0..F3"), np.random.RandomState(seed)
    speakers = np.repeat(np.arange(SPEAKERS), TOKENS)
    rows = 20 * random.randint(76, size=SPEAKERS)[speakers] + random.randint(20, size=len(speakers))
    points = np.round(patterns.values[rows] * random.normal(1, 0.05, (len(rows), 4)))
    table = kp.PatternList(points, patterns.columns, other_columns={"speaker": speakers})
    labels = [kp.Categories(np.take(categories.labels, rows), "vowel")] if labelled else []
    kp.save(
        table, *labels, file=(file := FOLDER / f"speakers-{seed}.csv"), force=True, context=QUIET
    )
    return file


def training_rows() -> Iterator[list[str]]:
    vowels = ROOT / "knnpraat/data/pb52.tsv"
    yield beside_earlier("Peterson & Barney", vowels, "--label Vowel", 2, TURNS)

    large = train(many_speakers(0, labelled=True), "--label vowel")
    (took, used), memory = seconds(large, 1), large.peak_megabytes()
    measured = f"{took:.0f} s ({used:.0f} s of processor time), {memory:.0f} MB"
    title, met = "`train` on 200,000 vowels of 500 speakers", took <= 120 and memory <= 1000
    yield row(title, measured, "120 s, 1 GB", met)
    new = many_speakers(1, labelled=False).name
    took, used = seconds(shell("training.knnpraat", f"classify trained {new} -o o.csv --force"), 1)
    measured = f"{took:.0f} s ({used:.0f} s of processor time)"
    yield row("`classify` on as many", measured, "30 s", took <= 30)

    if (file := PUBLIC / "idahoans.csv").exists():
        merger = "--label vowel --where vowel=AA,AO --scale zscore -k 5 --vote flat"
        took, used = seconds(train(file, f"{merger} --within speaker --permutations 1000"), 1)
        title = "1,000 permutations of two vowels within each of ten speakers"
        yield row(title, f"{took:.0f} s ({used:.0f} s of processor time)", "20 s", took <= 20)


def wide_rows() -> Iterator[list[str]]:
    random = np.random.RandomState(0)
    for count, width, classes in ((3000, 768, 10), (300, 6000, 4)):
        labels = np.arange(count) % classes
        hidden = 0.7 * random.randn(classes, 20)[labels] + random.randn(count, 20)
        values = hidden @ random.randn(20, width) + 2 * random.randn(count, width)
        file = FOLDER / f"wide-{width}.npz"
        np.savez(file, X=values.astype(np.float32), y=np.char.add("c", labels.astype(str)))
        yield beside_earlier(f"{count:,} × {width:,}", file, "--label y --sheet X", 0.2)
    if (PUBLIC / "digits.zip").exists():
        zipfile.ZipFile(PUBLIC / "digits.zip").extractall(FOLDER)
        yield beside_earlier("the bitmap digits", FOLDER / "trainingDigits", "", 0.2)


def training() -> None:
    print_table(["Job", "Measured", "Target"], training_rows())


def wide_training() -> None:
    print_table(["Job", "Measured", "Target"], wide_rows())
