"""Telling the user when a figure answers another question than they may think."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from knnpraat.arrays import Bools, Ints
from knnpraat.commands.context import Context
from knnpraat.engine.dataset import Dataset
from knnpraat.engine.resampling import FOLDS
from knnpraat.errors import KnnPraatError
from knnpraat.objects import NO_LABEL
from knnpraat.options import option
from knnpraat.wording import counted, listed


def _quoted(labels: Sequence[str], conjunction: str = "and") -> str:
    return listed((f'"{label}"' for label in labels), conjunction, most=6)


def _which(rows: Bools) -> str:
    numbers = np.flatnonzero(rows) + 1
    return f"{'row' if len(numbers) == 1 else 'rows'} {listed(numbers.tolist(), most=6)}"


def require_usable(usable: Bools, verb: str, context: Context) -> None:
    """Say which rows lack a feature or a label, and refuse if all do."""
    if not usable.any():
        raise KnnPraatError(
            f"No row has both a label and its features ({counted(len(usable), 'row')} in all). "
            'An empty label and "?" count as no label.'
        )
    if not usable.all():
        context.note(
            f"{verb} {counted(int(np.sum(~usable)), 'incomplete row')}, for lack of a label or of "
            f"features: {_which(~usable)}."
        )


def on_unanswered(answered: Bools, fills_gaps: bool, context: Context) -> None:
    if not answered.all():
        lack = "no feature at all" if fills_gaps else "a feature missing"
        context.note(
            f"{counted(int(np.sum(~answered)), 'row has', 'rows have')} {lack}, and so "
            f"no answer (?): {_which(~answered)}."
        )


def on_gaps(gappy: Bools, context: Context) -> None:
    if gappy.any():
        context.note(
            f"{counted(int(gappy.sum()), 'row lacks', 'rows lack')} some features, which will be "
            f"filled in from similar rows: {_which(gappy)}. "
            f"To leave such rows out, use {option('incomplete', 'skip')}."
        )


def on_filled(filled: Bools, context: Context) -> None:
    if filled.any():
        context.note(
            f"{counted(int(filled.sum()), 'answer rests', 'answers rest')} on missing values that "
            f"were filled in from the training rows: {_which(filled)}."
        )


def require_known_class(
    labels: Sequence[str], unknown: Sequence[str], classes: Sequence[str], context: Context
) -> None:
    if len(unknown) == len(set(labels)):
        raise KnnPraatError(
            f"The KNN knows none of these labels: they are {_quoted(unknown)}, and its classes are "
            f"{_quoted(classes)}. Check the label column, and how the labels are written."
        )
    if unknown:
        context.note(
            f"The KNN has no class {_quoted(unknown, 'or')}, so those rows count as wrong."
        )


def require_shared_classes(
    data: Dataset, classes: Sequence[str], unit: str, context: Context
) -> None:
    """A class that only one group has is never there to be answered when that group is held out."""
    assert data.groups is not None
    some_group = np.zeros(len(classes), np.int64)
    some_group[data.targets] = data.groups
    shared = np.unique(data.targets[data.groups != some_group[data.targets]])
    lonely = [classes[it] for it in np.setdiff1d(data.targets, shared)]
    if not len(shared):
        raise KnnPraatError(
            f"Each class occurs in only one {unit}, so with that {unit} held out no answer can be "
            f"right. Hold out by another column, such as the word or the session, with "
            f"{option('hold_out')}; or single rows, with {option('method', 'leave-one-out')}."
        )
    if lonely:
        which = "class {} occurs" if len(lonely) == 1 else "classes {} each occur"
        context.note(
            f"The {which.format(_quoted(lonely))} in only one {unit}, and so can never be answered "
            "right here."
        )


def on_lookalike_labels(labels: Sequence[str], context: Context) -> None:
    """Labels are opaque, but nobody can see whether an ã is one character or two."""
    from unicodedata import normalize

    looks = Counter(normalize("NFC", label) for label in set(labels))
    if twins := [f'"{look}"' for look, count in sorted(looks.items()) if count > 1]:
        context.note(
            f"{listed(twins, most=6)}: typed in ways that look alike but differ in Unicode, which "
            "makes separate classes. If they are meant as one, retype them alike in your table."
        )


def on_foreign_values(features: Sequence[str], context: Context) -> None:
    if features:
        context.note(
            f"In {_quoted(features)}, nearly all these rows lie outside the range that the KNN has "
            "learned, so the answers may be worthless. Check that the units are the same."
        )


def on_training_rows(count: int, total: int, context: Context) -> None:
    which = "These queries are all" if count == total else f"{count} of these {total} queries are"
    context.note(
        f"{which} among the KNN's training rows, so the result says little about "
        "new data. get-accuracy-estimate and cross-validate hold each row out."
    )


def on_known_speakers(groups: Collection[str], known: Collection[str], context: Context) -> None:
    if shared := sorted(set(groups).intersection(known) - {"", NO_LABEL}):
        context.note(
            f"{counted(len(shared), 'group here has', 'groups here have')} the same name as in "
            f"the KNN's own table ({_quoted(shared)}). If they are the same people, this score "
            "does not hold for new speakers."
        )


def on_guiding_rows(guided: Bools, context: Context) -> None:
    if guided.any():
        which = "these rows" if guided.all() else f"{guided.sum()} of these {len(guided)} rows"
        context.note(
            f"The weights were found with the labels of {which}, so this is a training score, and "
            "no estimate for new data."
        )


def on_best_of_search(context: Context) -> None:
    context.note(
        "This is the best of a search, so its score is optimistic. "
        "Report a figure from data that the search has not seen."
    )


def on_familiar_speakers(groups: Sequence[str] | None, context: Context) -> None:
    if groups:
        context.note(
            "Held-out rows have neighbours from their own group, so this figure does not hold for "
            f"new speakers. For those, use {option('method', 'leave-one-group-out')}."
        )


def on_speakers_as_answers(unit: str, context: Context) -> None:
    context.note(
        f"Each speaker has only one label, and with a {unit} held out their other rows give it "
        f"away. This figure does not hold for new speakers: leave out {option('hold_out')}."
    )


def on_single_speaker(names: Sequence[str], context: Context) -> None:
    if names:
        context.note(
            f'The only group is "{names[0]}", so the figure is for this speaker, not for new ones.'
        )


def on_pruned_validation(rows: int, context: Context) -> None:
    context.note(
        f"The KNN was pruned, so all its {rows} original rows are scored, and each training part "
        "is pruned anew."
    )


def on_lopsided_folds(folds: Ints, labels: Ints, classes: Sequence[str], context: Context) -> None:
    counts = np.zeros((folds.max() + 1, len(classes)), np.int64)
    np.add.at(counts, (folds, labels), 1)
    sizes, most = counts.sum(axis=0), counts.max(axis=0)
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
