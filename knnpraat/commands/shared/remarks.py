"""Telling the user when a figure answers another question than they may think."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np

from knnpraat.arrays import Bools, Floats, Ints
from knnpraat.commands.context import Context
from knnpraat.engine.resampling import FOLDS, Method
from knnpraat.engine.ties import merge_equal
from knnpraat.engine.trial import Trial
from knnpraat.engine.vote import Vote
from knnpraat.errors import KnnPraatError
from knnpraat.wording import counted, listed


def settings_used(context: Context, k: int, vote: Vote, method: str = "") -> None:
    context.detail(f"k = {k}, vote {vote}" + (f", method {method}" if method else ""))


def _which(rows: Bools) -> str:
    numbers = np.flatnonzero(rows) + 1
    return f"{'row' if len(numbers) == 1 else 'rows'} {listed(numbers.tolist(), most=6)}"


def require_usable(usable: Bools, verb: str, context: Context) -> None:
    """Say which rows lack a feature or a label, and refuse if all do."""
    if not usable.any():
        raise KnnPraatError(
            f"No row has both a label and every feature ({counted(len(usable), 'row')} in all). "
            'An empty label and "?" count as no label.'
        )
    if not usable.all():
        context.note(
            f"{verb} {counted(int(np.sum(~usable)), 'incomplete row')}, with a feature missing or "
            f'a label that is empty or "?": {_which(~usable)}.'
        )


def on_unanswered(complete: Bools, context: Context) -> None:
    if not complete.all():
        context.note(
            f"{counted(int(np.sum(~complete)), 'row has', 'rows have')} a feature missing, and so "
            f"no answer (?): {_which(~complete)}."
        )


def on_unknown_classes(labels: Sequence[str], context: Context) -> None:
    if labels:
        quoted = listed((f'"{label}"' for label in labels), "or", most=6)
        context.note(f"The KNN has no class {quoted}, so those rows all count as wrong.")


def on_lookalike_labels(labels: Sequence[str], context: Context) -> None:
    """Labels are opaque, but nobody can see whether an ã is one character or two."""
    from unicodedata import normalize

    looks = Counter(normalize("NFC", label) for label in set(labels))
    if twins := [f'"{look}"' for look, count in sorted(looks.items()) if count > 1]:
        context.note(
            f"{listed(twins, most=6)}: typed in ways that look alike but differ in Unicode, which "
            "makes separate classes. If they are meant as one, retype them alike in your table."
        )


def on_familiar_queries(points: Floats, trial: Trial, context: Context) -> None:
    queries = trial.queries
    # Most new data give themselves away in their first number, at no cost.
    if queries is None or len(queries) < 2 or queries[0, 0] not in points[:, 0]:
        return
    if not np.all(points[points[:, 0] == queries[0, 0]] == queries[0], axis=1).any():
        return
    sites = merge_equal(np.vstack([points, queries])).of_row
    if np.isin(sites[len(points) :], sites[: len(points)]).all():
        context.note(
            "These queries are all among the KNN's training rows, so the result says little about "
            "new data. get-accuracy-estimate and cross-validate hold each row out."
        )


def on_best_of_search(context: Context) -> None:
    context.note(
        "This is the best of a search, so its score is optimistic. "
        "Report a figure from data that the search has not seen."
    )


def on_familiar_speakers(context: Context) -> None:
    context.note(
        "Held-out rows have neighbours from their own group, so this figure does not hold for "
        "new speakers. For those, use --method leave-one-group-out."
    )


def on_pruned_validation(method: Method, rows: int, context: Context) -> None:
    replaced = " Ten folds replace leave-one-out." if method is Method.LEAVE_ONE_OUT else ""
    context.note(
        f"The KNN was pruned, so all its {rows} original rows are scored, and each training part "
        f"is pruned anew.{replaced}"
    )


def on_lopsided_folds(
    folds: Sequence[Ints], labels: Ints, classes: Sequence[str], context: Context
) -> None:
    sizes = np.bincount(labels)
    most = np.max([np.bincount(labels[fold], minlength=len(sizes)) for fold in folds], axis=0)
    # Far more than a shuffled order would hold out.
    chance = sizes / FOLDS + 4.5 * np.sqrt(sizes * (FOLDS - 1)) / FOLDS
    lopsided = (most > chance) & (4 * most > sizes) & (most > 2)
    if lopsided.any():
        worst = int(np.argmax(lopsided * most / np.maximum(sizes, 1)))
        context.note(
            f"In this sequential order one fold holds out {most[worst]} of the {sizes[worst]} "
            f'instances of class "{classes[worst]}" at once, which lowers the figure. '
            "Shuffle the KNN first."
        )
