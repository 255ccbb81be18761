"""Which of a KNN's classes the tokens of other classes go to, such as another language's vowels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from knnpraat.objects.labels import is_present, spelled_like

# For each label of a table, how many of its rows got each answer.
Assimilation = dict[str, Counter[str]]


def are_foreign(labels: Sequence[str], classes: Sequence[str]) -> bool:
    """Say whether most labelled rows are of classes that a KNN lacks, so that none is right."""
    counts = Counter(filter(is_present, labels))
    known, sizes = (
        set(classes),
        zip(spelled_like(list(counts), classes), counts.values(), strict=True),
    )
    lacking = sum(size for label, size in sizes if label not in known)
    return bool(classes) and 2 * lacking > counts.total()


def count_assimilation(labels: Sequence[str], answers: Sequence[str]) -> Assimilation:
    """Count the answers to each label. A withheld answer counts as `?`."""
    found: Assimilation = {}
    for (label, answer), size in sorted(Counter(zip(labels, answers, strict=True)).items()):
        if is_present(label):
            found.setdefault(label, Counter())[answer] = size
    return found


def in_percent(assimilation: Assimilation) -> dict[str, dict[str, float]]:
    return {
        label: {answer: 100 * size / counts.total() for answer, size in counts.most_common()}
        for label, counts in assimilation.items()
    }
