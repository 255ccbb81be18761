"""Recordings for the tests, from the demo's synthesizer. Without the extra, the tests skip."""

import csv
import io
import runpy
from pathlib import Path

import numpy as np
import pytest

from knnpraat.formats.praat.textgrid import Mark, TextGrid, Tier
from tests.samples import ROOT

soundfile = pytest.importorskip("soundfile")
pytest.importorskip("parselmouth")

_SYNTHESIZER = runpy.run_path(ROOT / "scripts/synthesize.py")
vowel, word_list, save = (_SYNTHESIZER[name] for name in ("vowel", "word_list", "save"))
VOWELS, HIGHER_FORMANTS = _SYNTHESIZER["VOWELS"], _SYNTHESIZER["HIGHER_FORMANTS"]
CASES = ROOT / "tests/files/recordings"
MAN, WOMAN, CHILD = (105, 1.0), (205, 1.16), (270, 1.36)


def record(stem, vowels="aiu", voice=MAN, rate=16000, seed=0):
    """Save a word list with its TextGrid, and return both."""
    samples, grid = word_list(voice, vowels, np.random.RandomState(seed), rate)
    save(Path(stem), samples, grid, rate)
    return samples, grid


def steady(name, voice=MAN, seconds=0.2, rate=16000):
    pitch, size = voice
    samples = vowel(size * np.array([*VOWELS[name], *HIGHER_FORMANTS]), pitch, seconds, rate)
    return samples + np.random.RandomState(0).normal(0, 1e-3, len(samples))


def sound(path, samples, rate=16000):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, samples, rate)


def grid_of(end, **tiers):
    """Each tier is a list of (start, end, text), or of (time, text) for points."""
    return TextGrid(
        0,
        end,
        [
            Tier(name, 0, end, [Mark(it[0], it[-2], it[-1]) for it in marks], len(marks[0]) == 2)
            for name, marks in tiers.items()
        ],
    )


def measured(shell, line):
    """Return the table that `measure` prints, by column."""
    headings, *rows = csv.reader(io.StringIO(shell(f"measure {line}").stdout))
    return dict(zip(headings, map(list, zip(*rows, strict=True)), strict=True))


def numbers(cells):
    return np.array([float(cell or "nan") for cell in cells])
