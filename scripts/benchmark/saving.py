"""Classifying a large table and saving it, against the same job in pandas and scikit-learn."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from data_sets import QUIET, imported
from jobs import Peer, Race, peterson_barney, vowels
from shell import FOLDER, Process, shell

import knnpraat as kp

FEATURES = ["F0", "F1", "F2", "F3"]
WITH_PANDAS = f"""import sys
import pandas as pd
from sklearn.neighbors import KNeighborsClassifier
known, table = pd.read_csv("known.csv"), pd.read_csv("new.csv")
model = KNeighborsClassifier(5).fit(known[{FEATURES}], known["vowel"])
shares = model.predict_proba(table[{FEATURES}])
table["answer"], table["share"] = model.classes_[shares.argmax(axis=1)], shares.max(axis=1)
(table.to_csv if sys.argv[1].endswith(".csv") else table.to_excel)(sys.argv[1], index=False)"""


def write_tables(rows: int) -> None:
    """Peterson & Barney to learn from, and new vowels in tenths of a hertz with their speakers."""
    points, classes = peterson_barney()
    known = pd.DataFrame(points, columns=FEATURES).assign(vowel=[f"v{it}" for it in classes])
    known.to_csv(FOLDER / "known.csv", index=False)
    random = np.random.RandomState(1)
    new = pd.DataFrame(vowels(rows)[0] + random.uniform(size=(rows, 4)), columns=FEATURES).round(1)
    new.insert(0, "speaker", [f"s{it}" for it in random.randint(500, size=rows)])
    new.insert(1, "word", random.choice(["heed", "hid", "head", "had", "hod"], rows))
    new.to_csv(FOLDER / "new.csv", index=False)


def same_tables(suffix: str, *printed: str) -> bool:
    """The user's cells must be the same, and so must the answers wherever the vote is not tied."""
    read = pd.read_csv if suffix == "csv" else pd.read_excel
    ours, theirs = (read(FOLDER / f"{whose}.{suffix}") for whose in ("ours", "theirs"))
    own, decided = ["speaker", "word", *FEATURES], theirs["share"] > 0.5
    agreement = (ours["answer"] == theirs["answer"])[decided].mean()
    return ours[own].equals(theirs[own]) and agreement > 0.999


def classify_and_save(rows: int, suffix: str, speedup: float) -> Iterator[Race]:
    write_tables(rows)
    shell("saving", "import known.csv --label vowel", afresh=True)()
    shell("saving", "to-knn-classifier known --name knn")()
    line = f"classify knn new.csv -k 5 --vote flat -o ours.{suffix} --force --jobs 1"
    theirs = Process(sys.executable, "-c", WITH_PANDAS, f"theirs.{suffix}")
    peer = Peer("pandas with scikit-learn", theirs, partial(same_tables, suffix), speedup=speedup)
    title = f"`knnpraat classify`, {rows:,} rows to .{suffix}"
    yield Race(title, shell("saving", line), [peer], one_thread=True)


def classify_a_frame() -> Iterator[Race]:
    write_tables(1_000_000)
    knn = kp.to_knn_classifier(*imported(FOLDER / "known.csv", label="vowel"), context=QUIET)
    classify = partial(kp.classify, knn, k=5, vote="flat", context=QUIET)
    peer = Peer(
        "ours, from a file to a file",
        partial(classify, FOLDER / "new.csv", output=FOLDER / "ours.csv", force=True),
        lambda ours, theirs: ours.answers == theirs.answers,
        slowdown=1,
    )
    ours = partial(classify, pd.read_csv(FOLDER / "new.csv"))
    yield Race("`classify` on a data frame of 1,000,000 rows", ours, [peer], one_thread=True)


SAVING_JOBS = {
    "classify-to-csv": partial(classify_and_save, 1_000_000, "csv", speedup=1.5),
    "classify-to-xlsx": partial(classify_and_save, 100_000, "xlsx", speedup=2),
    "classify-a-frame": classify_a_frame,
}
