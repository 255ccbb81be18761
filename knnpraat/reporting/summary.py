"""What was chosen and how well it does, in a phonetician's words."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from knnpraat.engine.distances import Metric
from knnpraat.engine.distances.scales import Scale
from knnpraat.engine.vote import Vote, VoteRule
from knnpraat.objects import KNN
from knnpraat.preparation.units import Kind
from knnpraat.reporting.score_tables import score_tables
from knnpraat.study.classifier import tuned_in_words
from knnpraat.study.held_out import HeldOut
from knnpraat.study.scorecard import WithScore
from knnpraat.study.validation import Validation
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


@dataclass
class Trained(WithScore):
    chosen: dict[str, Any]  # the scale, metric, k and vote
    taken: dict[str, Any] | None = None  # from a table, as import tells it
    new_values: dict[str, Any] | None = None  # the score for new words or the like, and the column


def training_summary(knn: KNN, found: HeldOut | None) -> Trained:
    chosen = {name: getattr(knn.predictor, name) for name in ("scale", "metric", "k", "vote")}
    if found is None:
        return Trained(None, choice_text(knn), None, chosen)
    text = f"{choice_text(knn, found.within)}\n{estimate_text(found)}"
    trained = Trained(found.card.value, text, found.card, chosen, grids=score_tables(found.card))
    if second := found.new_items:
        trained.text += f"\n{estimate_text(second)}"
        trained.new_values = {"column": second.validation.plan.hold_out} | second.card.as_json()
    return trained


def settings_of(knn: KNN, rule: VoteRule) -> dict[str, str]:
    """Return its space, k and vote in words, under the names that `KNN.tuned` uses."""
    own = knn.predictor
    name = own.metric if own.metric == Metric.COSINE else own.metric.capitalize()
    space = _SPACES.get(Metric(own.metric), f"{name} distances on {_SCALES[Scale(own.scale)]}")
    vote = "a flat vote" if rule.vote is Vote.FLAT else f"a vote by {rule.vote.replace('-', ' ')}"
    space = "distances that count differing values" if knn.instances.nominal.all() else space
    return {"scale": space, "k": f"k = {rule.k}", "vote": vote}


def choice_text(knn: KNN, within: str | None = None) -> str:
    """Say what a trained KNN chose, and what it was given.

    An estimate `within` a column never used what was chosen on all rows, so that is left unsaid.
    """
    facts = settings_of(knn, VoteRule(knn.predictor.k or 1, Vote(str(knn.predictor.vote))))
    given = listed(fact for name, fact in facts.items() if name not in knn.tuned)
    if not knn.tuned:
        return f"Used {given}."
    chosen = listed(fact for name, fact in facts.items() if name in knn.tuned)
    chosen = f"{tuned_in_words(knn.tuned)} anew for each {within}" if within else chosen
    return f"Chose {chosen}{given and ', with ' + given}."


def novelty(validation: Validation, within: str | None = None) -> str:
    """Say what is new about the held-out rows, and so what the score holds for."""
    patterns = validation.classifier.patterns
    speakers, unit = set(patterns.groups or ()), validation.unit
    whose = "this speaker" if len(speakers) == 1 else "the same speakers"
    if validation.holds_out_speakers:
        subject = f"new values of {unit}" if patterns.groups_found_in else "new speakers"
    elif validation.kind is Kind.VALUES:
        subject = f"new values of {unit}"
        subject += " from the same speakers" * bool(speakers and not within)
    else:
        subject = "new tokens" if validation.kind is Kind.TOKENS or speakers else "new rows"
        subject += f" of {whose}" * bool(speakers and not within)
    return f"{subject} within each {within}" if within else subject


def estimate_text(found: HeldOut) -> str:
    card, subject = found.card, novelty(found.validation, found.within)
    figure, baseline = card.figure(card.value), card.figure(card.baseline)
    measure, answer = ("Accuracy", "commonest class") if card.rmse is None else ("RMSE", "mean")
    return (
        f"{measure} for {subject}: {figure}, against {baseline} for always answering the {answer}."
    )
