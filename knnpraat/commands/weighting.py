"""Finding feature weights."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.commands.context import DEFAULT_CONTEXT, Context
from knnpraat.commands.declaration import Group, command
from knnpraat.commands.results import Grid, Report
from knnpraat.commands.setting_types import (
    TOO_FEW,
    VOTE_SPELLINGS,
    ClassPriors,
    HoldOut,
    Incomplete,
    IncompleteRows,
    LearningRate,
    NeighbourCount,
    SearchScore,
    Seed,
    Seeds,
    Validating,
)
from knnpraat.commands.settings import About
from knnpraat.commands.shared import emulation, remarks, steps
from knnpraat.commands.shared.classifier import Classifier, features_of
from knnpraat.commands.shared.columns import answerable
from knnpraat.commands.shared.found_weights import label_record, recognizable
from knnpraat.commands.shared.rows import labels_for
from knnpraat.commands.shared.targets import require_classes
from knnpraat.commands.shared.validation import Validation
from knnpraat.engine.dataset import Dataset
from knnpraat.engine.resampling import Split, splits
from knnpraat.engine.steps.fill import Filler
from knnpraat.engine.steps.relief import Relief
from knnpraat.engine.steps.wrapper import Optimization, WeightScorer
from knnpraat.engine.vote import Vote, require_k
from knnpraat.errors import KnnPraatError
from knnpraat.objects import KNN, Categories, FeatureWeights, PatternList
from knnpraat.objects.labels import encode, pick, present

FlatVoting = Annotated[
    Vote | None,
    About("How a vote falls with distance. Default: the KNN's, or flat.", spellings=VOTE_SPELLINGS),
]
StopAt = Annotated[float, About("Stop once this fraction is classified right.", 0, 1)]
Optimizing = Annotated[
    Optimization,
    About(
        "Vary all weights at once, or one at a time.",
        spellings={"Co-optimization": Optimization.CO_OPTIMIZATION},
    ),
]
Threshold = Annotated[float, About("Weights below this become 0.", 0, extension=True)]


@dataclass
class Scores(Report):
    scores: list[float]


@command(
    "To FeatureWeights",
    group=Group.FEATURE_WEIGHTS,
    example="vowels -k 5",
    makes="{knn}_output",
    emulates=True,
)
def to_feature_weights(
    knn: KNN,
    *,
    learning_rate: LearningRate = 0.02,
    seeds: Seeds = 10,
    stop_at: StopAt = 1,
    optimization: Optimizing = Optimization.CO_OPTIMIZATION,
    method: Validating = None,
    k: NeighbourCount = None,
    vote: FlatVoting = None,
    seed: Seed = 0,
    threshold: Threshold = 0,
    context: Context = DEFAULT_CONTEXT,
    hold_out: HoldOut = None,
    score: SearchScore = None,
    priors: ClassPriors = None,
) -> FeatureWeights:
    """Search for the weights under which a classifier validates best."""
    classifier = _guide(knn, vote, context, k=k, priors=priors, score=score)
    validation = Validation(classifier, method, hold_out)
    require_k(classifier.rule.k, validation.voters)
    validation.tell_settings()
    planned = splits(validation.recipe, validation.data, validation.folds)
    search = _search(learning_rate, seeds, stop_at, optimization, seed, threshold)
    found_on = recognizable(classifier.patterns)
    return _wrap(classifier, WeightScorer(planned, validation.score), search, found_on)


@command(
    "To FeatureWeights",
    group=Group.FEATURE_WEIGHTS,
    subcommand="to-feature-weights",
    example="vowels test -k 5",
    makes="Output",
    emulates=True,
)
def to_feature_weights_on_test_set(
    knn: KNN,
    patterns: PatternList,
    categories: Categories,
    *,
    learning_rate: LearningRate = 0.02,
    seeds: Seeds = 20,
    stop_at: StopAt = 1,
    optimization: Optimizing = Optimization.CO_OPTIMIZATION,
    k: NeighbourCount = None,
    vote: FlatVoting = None,
    seed: Seed = 0,
    threshold: Threshold = 0,
    context: Context = DEFAULT_CONTEXT,
    score: SearchScore = None,
    priors: ClassPriors = None,
) -> FeatureWeights:
    """With a test set, that guides the search: there is no method, and there are 20 seeds."""
    classifier = _guide(knn, vote, context, k=k, priors=priors, score=score)
    test = classifier.test_set(patterns, categories)
    classifier.tell_settings()
    split = Split(np.arange(len(test.rows)), lambda _: classifier.model().ask(test.features))
    search = _search(learning_rate, seeds, stop_at, optimization, seed, threshold)
    found_on = recognizable(classifier.patterns, patterns.take(test.rows))
    scorer = WeightScorer([split], classifier.scoring.of(test.truth))
    return _wrap(classifier, scorer, search, found_on)


@command(
    "To FeatureWeights (relief)",
    "To FeatureWeights",
    group=Group.FEATURE_WEIGHTS,
    example="train -k 10",
    makes="Output",
    emulates=True,
)
def to_feature_weights_relief(
    patterns: PatternList,
    categories: Categories,
    *,
    k: Annotated[int, About("How many neighbours count.", 1, too_small=TOO_FEW)] = 1,
    threshold: Threshold = 0,
    context: Context = DEFAULT_CONTEXT,
    incomplete: IncompleteRows = Incomplete.FILL,
) -> FeatureWeights:
    """Weigh features by how well they part the classes (RELIEF-F).

    It prints the scores. The weights are those, with negative ones raised to 0.
    """
    labels = labels_for(patterns, categories).labels
    emulation.admit_patterns(patterns, context)
    emulation.unavailable("RELIEF-F", "it took the wrong misses", context)
    usable = answerable(patterns, incomplete is Incomplete.FILL) & present(labels)
    remarks.require_usable(usable, "Skipped", context)
    remarks.on_gaps(usable & ~patterns.complete, context)
    patterns = patterns if usable.all() else patterns.take(np.flatnonzero(usable))
    classes, targets = encode(pick(labels, np.flatnonzero(usable)))
    if len(classes) < 2:
        raise KnnPraatError(
            f'RELIEF-F compares classes, and every row is of the one class "{classes[0]}".'
        )
    require_k(k, len(targets) - 1)
    relief, data = (
        Relief(k, threshold),
        Dataset.of(features_of(patterns), targets, patterns.nominal),
    )
    scores = relief.scores(data._replace(features=Filler(data)(data.features)), context.progress)
    rows = [[name, f"{it:.8f}"] for name, it in zip(patterns.feature_names, scores, strict=True)]
    context.detail(f"k = {k}")
    context.report(Scores(None, "", scores.tolist(), grids=[Grid(["Feature", "Score"], rows)]))
    if scores.max() <= 0:
        context.note("No feature parts the classes, so every weight is 0.")
    _require_some_above(threshold, scores)
    how = {"method": "relief", **relief._asdict(), **label_record(categories.column, classes)}
    found_on = recognizable(patterns)
    return FeatureWeights(relief.weights(scores), patterns.columns, how, found_on=found_on)


def _guide(knn: KNN, vote: Vote | None, context: Context, **settings: Any) -> Classifier:
    """The classifier that tries the weights, with whatever its training chose."""
    require_classes(knn, "create-feature-weights, as the wrapper needs classes")
    settings["vote"] = vote or knn.defaults.get("vote", Vote.FLAT)
    why = emulation.UNSEEDED
    classifier = emulation.own_classifier(knn, None, context, "wrapper weights", why, **settings)
    classifier.admit_weights()
    classifier.tuned = set()
    return classifier


def _search(*settings: Any) -> dict[str, Any]:
    names = ("learning_rate", "seeds", "stop_at", "optimization", "seed", "threshold")
    return dict(zip(names, settings, strict=True))


def _wrap(
    classifier: Classifier, scorer: WeightScorer, search: dict[str, Any], found_on: Ints
) -> FeatureWeights:
    patterns, context, score = classifier.patterns, classifier.context, scorer.score
    how = {"method": "wrapper", "score": classifier.scoring, **search}
    how |= classifier.distance._asdict() | classifier.rule._asdict()
    how |= label_record(classifier.knn.label_column, classifier.classes)
    wrapper = steps.wrapper(how)
    found = wrapper.search(scorer, patterns.width, context.progress)
    _require_some_above(wrapper.threshold, found)
    weights = wrapper.weights(found)
    reached = score.text(float(score.value(scorer.losses(weights).sum())))
    rows = [[name, f"{it:.4f}"] for name, it in zip(patterns.feature_names, weights, strict=True)]
    context.detail(Grid(["Feature", "Weight"], rows))
    context.detail(f"With these weights the {score.title.lower()} is {reached}, a training score.")
    context.used({"score": classifier.scoring})
    remarks.on_best_of_search(context)
    return FeatureWeights(weights, patterns.columns, how, found_on=found_on)


def _require_some_above(threshold: float, weights: Floats) -> None:
    if 0 < weights.max() < threshold:
        raise KnnPraatError(
            f"A threshold of {threshold:g} would discard every feature: "
            f"the largest weight is {weights.max():.6g}."
        )
