"""Training: choosing a KNN's open settings by validation, and estimating how well that does."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from knnpraat.context import Context
from knnpraat.engine.distances import Metric
from knnpraat.engine.distances.scales import Scale
from knnpraat.engine.parallel import stage
from knnpraat.engine.resampling import FOLDS
from knnpraat.engine.vote import Priors, Vote, require_k
from knnpraat.errors import KnnPraatError
from knnpraat.objects import KNN, PatternList
from knnpraat.objects.recipe import Filling, PredictorRecord, Reading, StepRecord, Tuning
from knnpraat.options import option
from knnpraat.study.checks import checked
from knnpraat.study.classifier import Classifier
from knnpraat.study.held_out import HeldOut, Study, held_out, with_new_items
from knnpraat.study.validation import Validation, plan_for


def untrained(
    patterns: PatternList,
    fills_gaps: bool,
    *,
    scale: Scale | None,
    metric: Metric | None,
    k: int | None,
    vote: Vote | None,
    priors: Priors | None,
) -> KNN:
    """Return an empty KNN that will choose, for such patterns, the settings that are None."""
    any_scale = not scale and not patterns.nominal.all()
    is_open = {
        "scale": any_scale and (not metric or metric.kind.takes_weights),
        "metric": any_scale and not metric,
        "k": not k,
        "vote": not vote,
    }
    steps: list[StepRecord] = [Reading(), Filling()] if fills_gaps else [Reading()]
    if any(is_open.values()):
        steps.append(Tuning([name for name, holds in is_open.items() if holds]))
    distance = scale or Scale.NONE, metric or Metric.EUCLIDEAN, bool(patterns.levels)
    return KNN(steps=steps, predictor=PredictorRecord(*distance, k, vote, priors))


def shuffled_by_content(knn: KNN, seed: int) -> KNN:
    """Shuffle the instances so that the order of their table has no say in the folds."""
    by_content = np.argsort(knn.instances.row_ids, kind="stable")
    return knn.take(np.random.RandomState(seed).permutation(by_content))


def tuned(knn: KNN, context: Context, with_notes: bool = True) -> KNN:
    """Return the KNN with the open settings that validate best on all its rows."""
    classifier = Classifier(knn, None, context)
    distance, rule = classifier.distance, classifier.rule
    if knn.tuned:
        validation = Validation(classifier, plan_for(classifier, None, None))
        data = (checked(validation) if with_notes else validation).data
        model = classifier.recipe.fit(data, context.progress)
        distance, rule = model.distance, model.rule
    predictor = PredictorRecord(*distance, rule.k, rule.vote, knn.predictor.priors)
    return replace(knn, predictor=predictor)


def trained(knn: KNN, study: Study | None, context: Context) -> tuple[KNN, HeldOut | None]:
    """Tune the KNN. A study asks for an estimate too, in whose folds it is tuned anew."""
    found, progress = None, context.progress
    if study:  # it comes first, as most mistakes in the settings show there
        found, progress = _estimate(knn, study, context), stage(progress, FOLDS, FOLDS + 1)
    knn = tuned(knn, context._replace(progress=progress), with_notes=not study)
    require_k(knn.predictor.k or 1, knn.size)
    if found:
        knn.estimate = found.card
        if found.within:
            context.note(
                "The stored KNN is one for all rows. For this analysis in a report, give "
                f"{option('within', found.within)} there too."
            )
    return knn, found


def _estimate(knn: KNN, study: Study, context: Context) -> HeldOut:
    if knn.size == 1:
        raise KnnPraatError(
            "There is only one labelled row, so none is left to estimate a score on. Give more "
            f"rows, or use {option('estimate', False)}."
        )
    if len(set(knn.labels)) == 1:
        raise KnnPraatError(
            f'Every row has the label "{knn.labels[0]}", so there is nothing to tell apart. '
            f"Check {option('label')} and {option('where')}."
        )

    # What validation works out are no settings of train: given to it, they would be fixed.
    def used(found: dict[str, Any]) -> None:
        context.used({name: found[name] for name in ("validation", "folds") if name in found})

    def progress(fraction: float) -> None:
        context.progress(fraction * FOLDS / (FOLDS + 1))

    classifier = Classifier(knn, None, context._replace(used=used, progress=progress))
    return with_new_items(held_out(classifier, study))
