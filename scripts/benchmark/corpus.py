"""The jobs of the benchmark at the scale of a corpus: many speakers, and speech embeddings."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np
from distributed import LocalCluster
from jobs import QUIET, Limit, Peer, Race, Work, peterson_barney, vowels
from shell import FOLDER, shell
from sklearn.model_selection import LeaveOneGroupOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import knnpraat as kp

SPEAKERS = 500
SPEAKERS_FOR_THE_PEER = 20
TOKENS_IN_PETERSON_BARNEY = 20  # per speaker
MOST_MEGABYTES = 2000


def spoken_vowels(count: int, speakers: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each speaker is one of Peterson & Barney's, 5 percent off, and so is each of their tokens."""
    points, labels = peterson_barney()
    random = np.random.RandomState(0)
    speaker = random.randint(0, speakers, count)
    models = random.randint(0, len(points) // TOKENS_IN_PETERSON_BARNEY, speakers)
    rows = models[speaker] * TOKENS_IN_PETERSON_BARNEY
    rows += random.randint(0, TOKENS_IN_PETERSON_BARNEY, count)
    factors = random.normal(1, 0.05, (speakers, 4))[speaker] * random.normal(1, 0.05, (count, 4))
    return np.round(points[rows] * factors), labels[rows], speaker


def by_speaker(points: np.ndarray, labels: np.ndarray, speaker: np.ndarray) -> kp.KNN:
    patterns = kp.PatternList(points, groups=speaker)
    return kp.to_knn_classifier(patterns, kp.Categories(labels), scale="zscore")


def leave_one_group_out() -> Iterator[Race]:
    points, labels, speaker = data = spoken_vowels(200_000, SPEAKERS)
    knn, how = by_speaker(*data), {"k": 10, "vote": "inverse-distance", "context": QUIET}
    model = make_pipeline(StandardScaler(), KNeighborsClassifier(10, weights="distance"))
    folds = list(islice(LeaveOneGroupOut().split(points, groups=speaker), SPEAKERS_FOR_THE_PEER))

    def agrees(_: object, theirs: np.ndarray) -> bool:
        right = np.array(kp.cross_validate(knn, **how)[0].labels, dtype=int) == labels
        return np.allclose([right[held_out].mean() for _, held_out in folds], theirs, atol=0.003)

    ours = partial(kp.get_accuracy_estimate, knn, **how)
    peers = [
        Peer(
            "our leave-one-out",
            partial(ours, method="leave-one-out"),
            lambda by_group, by_row: by_group.value < by_row.value,
            slowdown=3,
        ),
        Peer(
            f"scikit-learn, from {SPEAKERS_FOR_THE_PEER} of its folds",
            partial(cross_val_score, model, points, labels, cv=folds, n_jobs=-1),
            agrees,
            speedup=30,
            share=SPEAKERS_FOR_THE_PEER / SPEAKERS,
        ),
    ]
    yield Race("Leave-one-group-out, 200,000 vowels, 500 speakers, z-scores, k = 10", ours, peers)


def write_frames(name: str, count: int, seed: int) -> None:
    """Noise around the means of 40 phones. As in silence, one frame in a hundred is the same."""
    means = 0.15 * np.random.default_rng(0).standard_normal((40, 768), np.float32)
    random = np.random.default_rng(seed)
    phones = random.integers(0, len(means), count)
    frames = random.standard_normal((count, 768), np.float32)
    frames += means[phones]
    frames[::100] = frames[0]
    np.savez(FOLDER / name, frames=frames, phone=phones)


def embeddings() -> Iterator[Race | Limit]:
    write_frames("frames", 200_000, seed=1)
    write_frames("test", 10_000, seed=2)
    in_workspace = partial(shell, "embeddings")
    preparation = [
        "import frames.npz --label phone",
        "import test.npz --label phone",
        "to-knn-classifier frames --name phones",
    ]
    peak = max(in_workspace(line).peak_megabytes() for line in preparation)
    (FOLDER / "frames.npz").unlink()
    line = "evaluate phones test -k 5"
    threads = in_workspace(f"{line} --jobs 2")
    title = "`knnpraat evaluate`, 10,000 against 200,000 × 768, float32"
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    ) as cluster:
        workers = in_workspace(f"{line} --scheduler {cluster.scheduler_address}")
        peer = Peer("our two threads", threads, str.__eq__, slowdown=1.5)
        yield Race(f"{title}, on two Dask workers of one thread", workers, [peer])
    yield Limit(f"{title}, two threads", threads.peak_megabytes(), MOST_MEGABYTES)
    yield Limit("The same: importing and learning the frames", peak, MOST_MEGABYTES)
    (FOLDER / "embeddings").unlink()


def many_groups_and_classes() -> Iterator[tuple[str, Work, str, Work]]:
    few, many = (by_speaker(*spoken_vowels(20_000, speakers)) for speakers in (20, 2000))
    for title, job in {
        "Model selection": partial(kp.get_optimized_parameters, context=QUIET),
        "Wrapper weights, 26 tries": partial(kp.to_feature_weights, seeds=1, context=QUIET),
    }.items():
        case = f"{title}, 20,000 vowels of 2,000 speakers"
        yield case, partial(job, many), "20 speakers", partial(job, few)
    points, labels = vowels(20_000)
    words = np.random.RandomState(0).randint(0, 500, len(labels))
    relief = partial(kp.to_feature_weights_relief, kp.PatternList(points), k=10, context=QUIET)
    by_word, by_vowel = (partial(relief, kp.Categories(it)) for it in (words, labels))
    yield "RELIEF-F, 20,000 vowels in 500 random classes", by_word, "ten vowels", by_vowel


CORPUS_JOBS = {"leave-one-group-out": leave_one_group_out, "embeddings": embeddings}
