"""Keeping what a trained KNN has chosen in step with the rows that it holds."""

from __future__ import annotations

from dataclasses import replace

from knnpraat.commands.context import Context
from knnpraat.commands.setting_types import Task
from knnpraat.commands.shared.classifier import Classifier
from knnpraat.commands.shared.summary import choice_text
from knnpraat.commands.shared.targets import task_of
from knnpraat.commands.shared.validation import Validation
from knnpraat.objects import KNN


def tuned(knn: KNN, context: Context, quiet: bool = False) -> KNN:
    """With the space, k and vote that validate best on all its rows, where those are open."""
    classifier = Classifier(knn, None, context, regression=task_of(knn) is Task.REGRESSION)
    distance, rule = classifier.distance, classifier.rule
    if knn.tuned:
        validation = Validation(classifier, quiet=quiet)
        model = validation.recipe.fit(validation.data, context.progress)
        distance, rule = model.distance, model.rule
    defaults = knn.defaults | {"k": rule.k, "vote": rule.vote.value}
    return replace(knn, scale=distance.scale, metric=distance.metric, defaults=defaults)


def retuned(knn: KNN, context: Context) -> KNN:
    """Its estimates choose anew in each fold, and would not hold for a stale choice."""
    knn = tuned(knn, context)
    context.detail(choice_text(knn))
    return knn
