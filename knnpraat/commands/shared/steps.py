"""The steps that a stored KNN and its weights went through, for validation to do again."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from knnpraat.commands.shared.found_weights import guiding_rows, other_label
from knnpraat.engine.distances import Distance, Metric
from knnpraat.engine.distances.scales import Scale
from knnpraat.engine.model import Recipe, Step
from knnpraat.engine.scores import Scoring
from knnpraat.engine.vote import Priors, Vote, VoteRule
from knnpraat.objects import KNN, FeatureWeights, PatternList

if TYPE_CHECKING:
    from knnpraat.commands.shared.classifier import Classifier
    from knnpraat.engine.steps.wrapper import Wrapper

# The spaces that training chooses among. On a tie, the first wins.
_SPACES = (
    Distance(Scale.ZSCORE),
    Distance(metric=Metric.WITHIN_CLASS),
    Distance(metric=Metric.DISCRIMINANT),
    Distance(),
)


def filling(classifier: Classifier) -> Step | None:
    if not (classifier.knn.fills_gaps and np.isnan(classifier.data.features).any()):
        return None
    from knnpraat.engine.steps.fill import Fill

    return Fill()


def weighing(weights: FeatureWeights | None, knn: KNN, instances: PatternList) -> Step | None:
    """None for weights that were typed, read from a Praat file or found on other rows."""
    if not (weights and weights.found_by and guiding_rows(weights, instances).any()):
        return None
    if other_label(weights, knn):
        return None
    how = weights.found_by
    if how["method"] == "wrapper":
        return wrapper(how)
    from knnpraat.engine.steps.relief import Relief

    return Relief(how["k"], how["threshold"])


def wrapper(how: dict[str, Any]) -> Wrapper:
    """From the record that a FeatureWeights keeps."""
    from knnpraat.engine.steps.wrapper import Optimization, Wrapper

    distance = Distance(Scale(how["scale"]), Metric(how["metric"]), how["weighs_nominal"])
    guide = Recipe(distance, VoteRule(how["k"], Vote(how["vote"]), Priors(how["priors"])))
    search = how["learning_rate"], how["seeds"], how["stop_at"], Optimization(how["optimization"])
    return Wrapper(guide, Scoring(how["score"]), *search, how["seed"], how["threshold"])


def tuning(classifier: Classifier) -> Step | None:
    if not (tuned := classifier.tuned):
        return None
    from knnpraat.engine.steps.tune import Tune

    own = classifier.distance
    spaces = [own]
    if "metric" in tuned:
        spaces = [it._replace(weighs_nominal=own.weighs_nominal) for it in _SPACES]
    elif "scale" in tuned and own.metric.kind.takes_weights:
        spaces = [own._replace(scale=scale) for scale in (Scale.ZSCORE, Scale.NONE)]
    if classifier.weights is not None:
        spaces = [it for it in spaces if it.metric.kind.takes_weights]
    return Tune(spaces, "k" in tuned, "vote" in tuned, classifier.scoring)


def pruning(knn: KNN) -> Step | None:
    if not knn.prunings:
        return None
    from knnpraat.engine.steps.prune import Prune, PruningRound

    rounds = [
        PruningRound(it.noise, it.redundancy, it.k, it.seed, it.rows_offered) for it in knn.prunings
    ]
    return Prune(rounds, knn.rows_offered)
