"""What was chosen and how well it does, in a phonetician's words."""

from __future__ import annotations

import re

from knnpraat.commands.context import DEFAULT_CONTEXT
from knnpraat.commands.shared.classifier import Classifier
from knnpraat.commands.shared.held_out import HeldOut
from knnpraat.commands.shared.validation import Validation, group_column
from knnpraat.engine.distances import Distance, Metric
from knnpraat.engine.distances.scales import Scale
from knnpraat.objects import KNN, PatternList
from knnpraat.wording import listed

_SCALES = {
    Scale.NONE: "raw units",
    Scale.RANGE: "features scaled from 0 to 1",
    Scale.SYMMETRIC: "features scaled from -1 to 1",
    Scale.ZSCORE: "z-scores",
}
_SPACES = {
    Metric.MAHALANOBIS: "Mahalanobis distances",
    Metric.WITHIN_CLASS: "distances in the within-class space",
    Metric.DISCRIMINANT: "distances in the discriminant space",
}


def space_text(distance: Distance, patterns: PatternList) -> str:
    """Such as `Euclidean distances on z-scores`."""
    if patterns.nominal.all():
        return "distances that count differing values"
    scale, metric, _ = distance
    name = metric if metric is Metric.COSINE else metric.capitalize()
    return _SPACES.get(metric, f"{name} distances on {_SCALES[scale]}")


def vote_text(vote: object) -> str:
    return "a flat vote" if vote == "flat" else f"a vote by {str(vote).replace('-', ' ')}"


def settings_of(classifier: Classifier) -> dict[str, str]:
    """Return its space, k and vote in words, under the names that `Classifier.tuned` uses."""
    return {
        "scale": space_text(classifier.distance, classifier.patterns),
        "k": f"k = {classifier.rule.k}",
        "vote": vote_text(classifier.rule.vote),
    }


def choice_text(knn: KNN, within: str | None = None) -> str:
    """Say what a trained KNN chose, and what it was given.

    An estimate `within` a column never used what was chosen on all rows, so that is left unsaid.
    """
    facts = settings_of(Classifier(knn, None, DEFAULT_CONTEXT))
    given = listed(fact for name, fact in facts.items() if name not in knn.tuned)
    if not knn.tuned:
        return f"Used {given}."
    chosen = listed(fact for name, fact in facts.items() if name in knn.tuned)
    if within:
        names = {"scale": "the space", "k": "k", "vote": "the vote"}
        chosen = f"{listed(names[it] for it in facts if it in knn.tuned)} anew for each {within}"
    return f"Chose {chosen}{given and ', with ' + given}."


def held_out_speakers(validation: Validation) -> bool:
    return validation.unit in ("group", group_column(validation.classifier.patterns) or "group")


def novelty(validation: Validation) -> str:
    """What is new about the held-out rows, and so what the score holds for."""
    patterns, unit = validation.classifier.patterns, validation.unit
    if held_out_speakers(validation):
        return "new speakers"
    if unit and unit != validation.classifier.track_column:
        return f"new values of {unit}" + " from the same speakers" * bool(patterns.groups)
    if not patterns.groups:
        return "new tokens" if unit else "new rows"
    several = len(set(patterns.groups)) > 1
    return f"new tokens of {'the same speakers' if several else 'this speaker'}"


def estimate_text(found: HeldOut) -> str:
    card, subject = found.card, novelty(found.validation)
    figure, baseline = card.figure(card.value), card.figure(card.baseline)
    if found.within:
        subject = (
            f"{re.sub(' (of|from) the same speakers', '', subject)} within each {found.within}"
        )
    measure, answer = ("Accuracy", "commonest class") if card.rmse is None else ("RMSE", "mean")
    return (
        f"{measure} for {subject}: {figure}, against {baseline} for always answering the {answer}."
    )
