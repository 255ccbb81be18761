"""Run the walk-through of the README in a scratch folder."""

import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
WALK_THROUGH = [
    "train data/vowels-train.csv --label Vowel --name vowels",
    "classify vowels data/vowels-test.csv -o labelled.csv",
    "import data/vowels-train.csv --name train --label Vowel",
    "import data/vowels-test.csv --name test --label Vowel",
    "to-knn-classifier train --name plain",
    "get-accuracy-estimate plain -k 5",
    "evaluate plain test -k 5",
    "run scripts/vowels.praat",
]

with tempfile.TemporaryDirectory() as scratch:
    for folder in ("data", "scripts"):
        shutil.copytree(ROOT / folder, Path(scratch, folder))
    for line in WALK_THROUGH:
        print(f"\n$ knnpraat {line}", flush=True)
        program = [sys.executable, "-m", "knnpraat", "-w", "demo.knnpraat"]
        subprocess.run([*program, *shlex.split(line)], cwd=scratch, check=True)
    labelled = Path(scratch, "labelled.csv").read_text(encoding="utf-8-sig").splitlines()
    print(f"\nlabelled.csv has {len(labelled) - 1} rows:", *labelled[:4], "...", sep="\n")
