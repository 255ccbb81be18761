"""The jobs of the benchmark in which a script loops over Praat's own objects."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Iterator
from importlib.util import find_spec

from jobs import Peer, Race
from shell import FOLDER, Process, shell

TONE = 'Create Sound from formula: "s", 1, 0, {seconds}, 16000, ~ sin (2*pi*150*x)\n'
SPECTROGRAM = f"""{TONE.format(seconds=3)}
    To Spectrogram: 0.025, 8000, 0.002, 20, "Gaussian"
    To Matrix"""
ON_A_MATRIX = {
    "a formula on a spectrogram's Matrix": f"""{SPECTROGRAM}
        Formula: ~ if col > 1 then self [row, col - 1] * 0.5 + self else self fi
        v = Get value at xy: 1, 150
        writeInfoLine: fixed$ (v, 6)""",
    "300 queries of a spectrogram's Matrix": f"""{SPECTROGRAM}
        for i to 300
            v = Get value at xy: 0.009 * i, 150
        endfor
        writeInfoLine: fixed$ (v, 6)""",
}
SPECTRUM_QUERIES = f"""{TONE.format(seconds=1)}
    To Spectrum: "yes"
    for i to 50000
        v = Get real value in bin: 1 + i mod 8000
    endfor
    writeInfoLine: v"""
# Each call from Python into Praat costs more than Praat's whole round, so this is the floor.
BARE_SPECTRUM_QUERIES = """from parselmouth.praat import call
sound = call("Create Sound from formula", "s", 1, 0, 1, 16000, "sin (2*pi*150*x)")
spectrum = call(sound, "To Spectrum", "yes")
for i in range(1, 50001):
    v = call(spectrum, "Get real value in bin", 1 + i % 8000)
print(v)"""


def race(title: str, name: str, script: str, peer: Peer) -> Race:
    (FOLDER / name).write_text(script, encoding="utf-8")
    return Race(f"`knnpraat run`, {title}", shell("none", f"run {name}"), [peer])


def loops() -> Iterator[Race]:
    if not find_spec("parselmouth"):
        return
    bare = Process(sys.executable, "-c", BARE_SPECTRUM_QUERIES)
    peer = Peer("bare Parselmouth", bare, lambda *it: len({*map(float, it)}) == 1, slowdown=1.5)
    yield race("50,000 queries of a Spectrum", "spectrum.praat", SPECTRUM_QUERIES, peer)
    for title, script in ON_A_MATRIX.items() if shutil.which("praat_nogui") else []:
        praat = Process("praat_nogui", "--run", "matrix.praat")
        yield race(title, "matrix.praat", script, Peer("Praat", praat, str.__eq__, slowdown=8))


SCRIPT_JOBS = {"loops": loops}
