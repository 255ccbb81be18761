"""Of recordings only the kept tokens are measured, so their statistics would follow the labels."""

from tests.recordings.samples import record

TRAIN = "train corpus --label label --measures formants --points 50 --ceiling 5000 --name knn"


def test_speakers_are_not_normalized_by_the_classes_that_where_keeps(shell):
    for seed in range(4):
        record(shell.folder / f"corpus/s{seed}/list", "aiuaiu", (110, 1 + seed / 30), seed=seed)
    assert "Did not normalize the speakers: only" in shell(f"{TRAIN} --where label=i,u").stderr
    knn = shell.object("knn")
    assert "normalization" not in knn.tuned and knn.instances.normalization == "log"
    assert "may flatter" in shell(f"{TRAIN} --where label=i,u --normalize lobanov").stderr
    shell(f"{TRAIN} --where F1_50>0")
    assert "normalization" in shell.object("knn").tuned
