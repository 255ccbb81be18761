"""One set of held-out answers, and the full score that is made from it."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.engine.parallel import Progress, stage, unreported
from knnpraat.engine.permutation import Shuffler, permutation_p
from knnpraat.engine.predictor import Predictions
from knnpraat.engine.resampling import Method
from knnpraat.errors import KnnPraatError
from knnpraat.objects.labels import pick
from knnpraat.recipe.step import Training
from knnpraat.study.answers import Answers
from knnpraat.study.checks import checked_validation, familiar_items
from knnpraat.study.classifier import Classifier
from knnpraat.study.scorecard import Breakdown, Scorecard
from knnpraat.study.scoring import Scored, grouping, rows_by_value
from knnpraat.study.validation import Validation, plan_for


class Study(NamedTuple):
    """How to validate, and what to ask beyond the score."""

    method: Method | None = None
    hold_out: str | None = None
    by: str | None = None
    within: str | None = None
    permutations: int = 0
    seed: int = 0
    shares: bool = False


class HeldOut(NamedTuple):
    parts: list[Validation]  # one of all rows, or under `within` one for each value
    rows: Ints  # the instances that were answered
    scored: Scored
    card: Scorecard
    within: str | None
    new_items: HeldOut | None = None  # the same with words held out, where those vouch too

    @property
    def validation(self) -> Validation:
        return self.parts[0]

    @property
    def training(self) -> Training:
        """What the steps were trained on: the scored rows, in training parts of up to some size."""
        voters = max(it.data.size - int(np.bincount(it.folds).min()) for it in self.parts)
        classifier = self.validation.classifier
        return classifier.training(classifier.data.take(self.rows), voters)

    def answers(self) -> Answers:
        """Return them for the table that the KNN learned from, whose skipped rows have none."""
        knn = self.validation.classifier.knn
        table = knn.source_rows[self.rows], knn.rows_offered, knn.offered_ids
        return Answers(self.scored.predictions, *table, self.scored.classes)


def held_out(classifier: Classifier, study: Study) -> HeldOut:
    patterns, progress = classifier.patterns, classifier.context.progress
    by = patterns.cells(study.by) if study.by else None  # a mistyped name is refused at once
    plans = _plans(classifier, study)
    parts = {name: it for name, it in plans.items() if isinstance(it, Validation)}
    next(iter(parts.values())).tell_settings()
    shares = len(classifier.classes) if study.shares else classifier.cheap_shares
    answered, losses = [], []
    for number, validation in enumerate(parts.values()):
        its_progress = stage(progress, number, len(parts))
        predictions = validation.predict(shares, stage(its_progress, 0, 1 + study.permutations))
        answered.append(scored_in(validation, predictions))
        losses.append(_losses(validation, answered[-1], study, its_progress))
    rows, scored = np.concatenate([it.rows for it in parts.values()]), _joined(answered)
    card = _tested(scored.scorecard(), np.sum(losses, axis=0))
    if study.within:
        cards = zip(parts, (it.scorecard() for it in answered), losses, strict=True)
        found = {name: _tested(its_card, its_losses) for name, its_card, its_losses in cards}
        every = {name: it if isinstance(it, str) else found[name] for name, it in plans.items()}
        card.within = card.add(Breakdown(patterns.heading(study.within), every))
    if study.by and by:
        card.by = card.add(scored.by(patterns.heading(study.by), pick(by, rows)))
    within = study.within and patterns.heading(study.within)
    return HeldOut(list(parts.values()), rows, scored, card, within)


def with_new_items(found: HeldOut) -> HeldOut:
    """Add the estimate for new words, or the like, where the first is for the same ones."""
    if found.within or not (column := familiar_items(found.validation)):
        return found
    first = found.validation.classifier
    quiet = first.context._replace(note=_ignore, detail=_ignore, used=_ignore)
    with suppress(KnnPraatError):  # the note about that column stands in any case
        second = held_out(Classifier(first.knn, None, quiet), Study(hold_out=column))
        return found._replace(new_items=second)
    return found


def _ignore(_: object) -> None:
    pass


def scored_in(validation: Validation, predictions: Predictions) -> Scored:
    classifier, data = validation.classifier, validation.data
    groupings = grouping(classifier.patterns.groups, validation.rows)
    groupings.append(np.full(data.size, -1) if data.groups is None else data.groups)
    folds = int(validation.folds.max()) + 1
    return Scored(data.targets, predictions, classifier.classes, groupings, folds)


def _plans(classifier: Classifier, study: Study) -> dict[str, Validation | str]:
    """Return a validation of all rows, or of each value of `within`, or why that has none."""
    if not study.within:
        return {"": checked_validation(classifier, study.method, study.hold_out)}
    column, every = classifier.patterns.heading(study.within), classifier.validated
    plans = {
        name: f"no {column}" if name == "?" else _plan_within(classifier, study, every[rows])
        for name, rows in rows_by_value(pick(classifier.patterns.cells(column), every)).items()
    }
    if all(isinstance(it, str) for it in plans.values()):
        name, problem = next(iter(plans.items()))
        raise KnnPraatError(f'No value of {column} can be validated by itself. "{name}": {problem}')
    return plans


def _plan_within(classifier: Classifier, study: Study, rows: Ints) -> Validation | str:
    repeated = np.count_nonzero(np.unique(classifier.data.targets[rows], return_counts=True)[1] > 1)
    if len(rows) < 4 or (classifier.classes and repeated < 2):
        lack = f"too few tokens ({len(rows)})" if len(rows) < 4 else "only one class recurs"
        return f"{lack}: it takes two classes of two tokens"
    try:
        validation = Validation(
            classifier, plan_for(classifier, study.method, study.hold_out), rows
        )
    except KnnPraatError as error:
        return str(error).split(". ")[0]  # its remedy is for a whole study
    if validation.voters < validation.least_k:
        return f"too few tokens ({len(rows)}) for k = {validation.least_k}"
    return validation


def _joined(parts: list[Scored]) -> Scored:
    if len(parts) == 1:
        return parts[0]
    predictions = map(np.concatenate, zip(*(it.predictions for it in parts), strict=True))
    groupings = map(np.concatenate, zip(*(it.groupings for it in parts), strict=True))
    truth, folds = np.concatenate([it.truth for it in parts]), min(it.folds for it in parts)
    numbers = np.repeat(np.arange(len(parts)), [len(it.truth) for it in parts])
    classes = parts[0].classes
    return Scored(truth, Predictions(*predictions), classes, list(groupings), folds, numbers)


def _losses(validation: Validation, scored: Scored, study: Study, progress: Progress) -> Floats:
    """Return the loss with the true labels, and then with each shuffling, all steps redone."""
    data, every = validation.data, np.arange(validation.data.size)
    observed = validation.score.losses(scored.predictions.answers, every).sum()
    if not study.permutations:
        return np.array([observed])
    groupings = [it for it in scored.groupings if it.min() < it.max()]
    shuffler = Shuffler(data.targets, groupings, study.seed + int(validation.rows[0]))
    losses = [observed]
    for number in range(study.permutations):
        targets = shuffler.shuffled()
        answers = validation.predict(0, unreported, data._replace(targets=targets)).answers
        losses.append(validation.classifier.scoring.of(targets).losses(answers, every).sum())
        progress((number + 2) / (study.permutations + 1))
    return np.array(losses)


def _tested(card: Scorecard, losses: Floats) -> Scorecard:
    """Add the p value, if the loss of the true labels is followed by those of shuffled ones."""
    if len(losses) > 1:
        card.p_value = permutation_p(losses)
        card.permutations = len(losses) - 1
    return card
