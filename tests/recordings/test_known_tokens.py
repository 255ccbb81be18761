"""A training token is known by its sound and its times, and not by its name or its values."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import knnpraat as kp
from knnpraat.formats.praat.textgrid import read_textgrid
from tests.recordings.samples import record, soundfile

FORMANTS = "--measures formants --points 50"
TRAIN = "--label label --no-estimate -k 1 --vote flat --scale none --metric euclidean"


@pytest.fixture
def corpus(shell):
    for seed in range(2):
        record(f"in/s{seed}/list", "aiu", (100 + 15 * seed, 1), seed=seed)
    shell(f"train in {TRAIN} {FORMANTS} --ceiling 5000 --where label=a,i --name direct")
    return shell


def test_a_training_token_is_known_under_another_ceiling_name_and_container(corpus):
    soundfile.write("copy.flac", *soundfile.read("in/s1/list.wav", dtype="int16"))
    shutil.copy("in/s1/list.TextGrid", "copy.TextGrid")
    corpus(f"measure in {FORMANTS} --ceiling 5000 --where label=a,i -o old.csv")
    corpus(f"train old.csv {TRAIN} --name by_table")
    copy = f"copy.flac {FORMANTS} --ceiling 5500"
    corpus(f"measure {copy} -o new.csv")
    for knn in ("direct", "by_table"):
        for source in (copy, "new.csv"):
            marks = corpus.json(f"classify {knn} {source}")["held_out"]
            assert marks == [False, True, False, True, False, False]
    corpus(f"import {copy} --label label --where label=a --name one")
    assert "all among the KNN's training rows" in corpus("evaluate direct one").stderr


def test_training_tokens_are_marked_in_the_grids(corpus):
    assert "A further tier marks 4 as held_out" in corpus("classify direct in -o out/").stdout
    tiers = {it.name: it.marks for it in read_textgrid(Path("out/s0/list.TextGrid")).tiers}
    learned = [it[:2] for it in tiers["phones"] if it.text in ("a", "i")]
    assert [it[:2] for it in tiers["answer_remark"] if "held_out" in it.text] == learned


def test_another_sound_of_the_same_name_and_times_is_new(corpus):
    corpus(f"train in {TRAIN} --measures duration --name lengths")
    for file in Path("in").rglob("*.wav"):
        samples, rate = soundfile.read(file)
        soundfile.write(file, samples[::-1], rate)
    assert "held_out" not in corpus.json("classify lengths in")


def test_classifiers_of_other_measures_are_compared_on_the_same_tokens(corpus):
    corpus(f"train in {TRAIN} --measures mfcc --where label=a,i --name cepstra")
    assert "share" not in corpus("compare direct cepstra").stderr


def test_several_rows_for_one_token_keep_their_ids_in_any_order():
    def ids(rows):
        tokens = ["a" * 16 if row else "b" * 16 for row in rows]
        return kp.PatternList(np.c_[rows], other_columns={"fingerprint": tokens}).row_ids.tolist()

    assert len(set(ids([0, 1, 2]))) == 3 and ids([2, 1, 0]) == ids([0, 1, 2])[::-1]
