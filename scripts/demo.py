"""Run the walk-through of the README in a scratch folder."""

import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

COLUMNS = "--label Vowel --features F0,F1,F2,F3"
WALK_THROUGH = [
    f"import data/vowels-train.csv --name train {COLUMNS} --group Speaker",
    f"import data/vowels-test.csv --name test {COLUMNS}",
    "to-knn-classifier train --name vowels",
    "get-accuracy-estimate -k 5",
    "evaluate vowels test -k 5 --vote flat",
    "to-categories vowels test -k 5",
    "save vowels_test answers.csv",
]

with tempfile.TemporaryDirectory() as scratch:
    shutil.copytree(Path(__file__).parent.parent / "data", Path(scratch, "data"))
    for line in WALK_THROUGH:
        print(f"\n$ knnpraat {line}", flush=True)
        program = [sys.executable, "-m", "knnpraat", "-w", "demo.knnpraat"]
        subprocess.run([*program, *shlex.split(line)], cwd=scratch, check=True)
    heading, *answers = Path(scratch, "answers.csv").read_text(encoding="utf-8-sig").splitlines()
    print(f"\nanswers.csv holds {len(answers)} labels: {' '.join(answers[:12])} ...")
