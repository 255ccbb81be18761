"""A KNN, with the settings of one command, as the engine takes it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from knnpraat.arrays import Bools, Floats, Ints
from knnpraat.commands.context import Context
from knnpraat.commands.shared import remarks
from knnpraat.commands.shared.columns import aligned, answerable, weights_for
from knnpraat.commands.shared.found_weights import guiding_rows
from knnpraat.commands.shared.rows import labels_for
from knnpraat.commands.shared.targets import as_values
from knnpraat.engine.dataset import Dataset, Targets
from knnpraat.engine.distances import Distance, Metric
from knnpraat.engine.distances.scales import Scale
from knnpraat.engine.model import Model, Recipe, Step
from knnpraat.engine.parallel import Progress
from knnpraat.engine.poll import Predictions
from knnpraat.engine.resampling import Method, cross_predict, ten_runs
from knnpraat.engine.scores import Scoring
from knnpraat.engine.vote import Priors, Vote, VoteRule
from knnpraat.errors import KnnPraatError
from knnpraat.objects import KNN, NO_LABEL, Categories, FeatureWeights, PatternList, TableOfReal
from knnpraat.objects.labels import encode, pick, present, spelled_like
from knnpraat.options import option
from knnpraat.wording import listed


class Answers(NamedTuple):
    """Predictions for some rows of a table. The other rows have no answer."""

    predictions: Predictions
    rows: Ints  # (predictions,): their places in the table
    size: int  # of the table
    row_ids: Ints
    classes: Sequence[str]
    filled: Bools = np.zeros(0, bool)  # (size,): whether it rests on values that were filled in

    def categories(self) -> Categories:
        codes = np.full(self.size, len(self.classes))
        codes[self.rows] = self.predictions.answers
        labels = pick([*self.classes, NO_LABEL], codes)
        return Categories(labels, row_ids=self.row_ids, are_answers=True)

    def numbers(self, row_names: list[str] | None = None) -> TableOfReal:
        """Each class's share of the vote, or for regression the prediction."""
        answers, shares = self.predictions
        columns = list(self.classes) or ["prediction"]
        columns = ["winner"] if shares.shape[1] < len(self.classes) else columns
        values = np.full((self.size, len(columns)), np.nan)
        values[self.rows] = shares if self.classes else answers[:, None]
        return TableOfReal(values, row_names or [], columns, row_ids=self.row_ids)


class TestSet(NamedTuple):
    """The rows of a labelled table that can be scored."""

    rows: Ints
    features: Floats  # (rows, features)
    truth: Targets  # (rows,); a label that the KNN lacks has a number past its own classes
    classes: list[str]


def instances_of(knn: KNN) -> PatternList:
    if knn.patterns is None:
        raise KnnPraatError("The KNN is empty: it has 0 instances. Let it learn some first.")
    return knn.patterns


def features_of(patterns: PatternList) -> Floats:
    """Their values, with a gap in a nominal feature as a word of its own."""
    if not patterns.levels:
        return patterns.values
    return np.where(np.isnan(patterns.values) & patterns.nominal, -1, patterns.values)


def classifier_for(
    knn: KNN, weights: FeatureWeights | None, context: Context, **settings: Any
) -> Classifier:
    """The settings are those of `Classifier`."""
    if not context.emulate_praat:
        return Classifier(knn, weights, context, **settings)
    from knnpraat.commands.shared.emulation import PraatClassifier

    return PraatClassifier(knn, weights, context, **settings)


class Classifier:
    """A setting that is None is the KNN's own, or else Praat's."""

    usual_method: Method | None = None
    ten_runs = staticmethod(ten_runs)

    def __init__(
        self,
        knn: KNN,
        weights: FeatureWeights | None,
        context: Context,
        *,
        k: int | None = None,
        vote: Vote | None = None,
        priors: Priors | None = None,
        score: Scoring | None = None,
        regression: bool = False,
    ) -> None:
        self.knn, self.context, self.feature_weights = knn, context, weights
        self.patterns = patterns = instances_of(knn)
        own: dict[str, Any] = VoteRule()._asdict() | knn.defaults
        self.rule = VoteRule(
            k or own["k"], Vote(vote or own["vote"]), Priors(priors or own["priors"])
        )
        if self.rule.priors != own["priors"]:
            own.pop("score", None)
        implied = Scoring.BALANCED if self.rule.priors is Priors.EQUAL else Scoring.ACCURACY
        self.scoring = Scoring(score or own.get("score", implied))
        # What training chose is chosen anew in each fold, unless this command is given it.
        self.tuned = set(knn.tuned) - {name for name, it in (("k", k), ("vote", vote)) if it}
        self.distance = Distance(Scale(knn.scale), Metric(knn.metric), knn.weighs_nominal)
        self.classes, targets = ([], as_values(knn.labels)) if regression else encode(knn.labels)
        self.data = Dataset(features_of(patterns), targets, patterns.nominal, knn.source_rows)
        self.weights = weights_for(weights, patterns)
        if self.weights is not None:
            self.admit_weights()
            if not self.weights.any():
                context.note("Every weight is 0, so all instances are equally near.")
        if regression and self.rule.priors is Priors.EQUAL:
            raise KnnPraatError("Equal priors are for classes, and this is a regression.")

    @property
    def cheap_shares(self) -> int:
        """How many vote shares a score may ask for: all, unless those would take much memory."""
        return len(self.classes) if len(self.classes) <= 100 else 0

    @cached_property
    def track_column(self) -> str | None:
        """The column that names the tokens, if the instances are frames of tracks."""
        if not self.patterns.other_columns:
            return None
        from knnpraat.commands.shared.frame_tables import track_column

        return track_column(self.patterns, self.knn.labels)

    def admit_weights(self) -> None:
        if not self.distance.metric.kind.takes_weights:
            raise KnnPraatError(
                f"The {self.distance.metric} metric would cancel feature weights. Leave them out, "
                f"or build the KNN with {option('metric', 'euclidean')}."
            )

    def admit_queries(self, queries: PatternList) -> None:
        """The emulation of Praat refuses what Praat could not answer."""

    def admit_groups(self) -> None:
        """The emulation of Praat refuses to hold them out."""

    def tell_settings(self, method: str = "", refits: bool = False) -> None:
        """With `refits`, what was tuned is said to be chosen in each fold."""
        k, vote, priors = self.rule
        chosen: list[str] = [it for it in ("k", "vote") if refits and it in self.tuned]
        chosen[:0] = ["space"] * (refits and "scale" in self.tuned)
        facts = {"k": f"k = {k}", "vote": f"vote {vote}"}
        said = [fact for name, fact in facts.items() if name not in chosen]
        said += [f"{listed(chosen)} chosen in each fold"] * bool(chosen)
        said += ["equal priors"] * (priors is Priors.EQUAL) + [f"method {method}"] * bool(method)
        self.context.detail(", ".join(said))
        used = {name: None if name in chosen else it for name, it in self.rule._asdict().items()}
        self.context.used(used | {"scale": self.knn.scale, "metric": self.knn.metric})

    def model(self) -> Model:
        """As it is stored. Its distance is fitted on the rows that it held when it last learned."""
        knn, model = self.knn, Model(self.data, self.distance, self.rule, self.weights)
        if knn.fills_gaps:
            from knnpraat.engine.steps.fill import Fill

            model = Fill().apply(model, self.context.progress)
        if not knn.prunings:
            return model
        since = [it.rows_offered == knn.rows_offered for it in knn.prunings]
        unpruned = model.data.take(np.array([True, *since])[knn.discarded_by])
        return model._replace(data=model.data.take(knn.kept), unpruned=unpruned)

    def validated(self) -> Ints:
        """The instances that validation scores."""
        return np.arange(self.data.size)

    @cached_property
    def recipe(self) -> Recipe:
        """How to make this classifier again from other rows."""
        from knnpraat.commands.shared import steps

        found = steps.filling(self), self.weighing(), steps.tuning(self), steps.pruning(self.knn)
        return Recipe(self.distance, self.rule, self.weights, [it for it in found if it])

    def weighing(self) -> Step | None:
        """The step that finds its weights anew in each fold, if they must be."""
        from knnpraat.commands.shared.steps import weighing

        return weighing(self.feature_weights, self.knn, self.patterns)

    def predict(self, queries: Floats, shares: int = 0) -> Predictions:
        """With so many shares: those of all classes, the winner's alone, or none."""
        poll = self.model().ask(queries)
        return poll.predict(shares, self.context.progress)

    def cross_predict(
        self, recipe: Recipe, data: Dataset, folds: Ints, shares: int, progress: Progress
    ) -> Predictions:
        return cross_predict(recipe, data, folds, shares, progress)

    def queries(
        self, patterns: PatternList, labels: Sequence[str] | None = None
    ) -> tuple[Floats, Bools, Bools]:
        """The patterns' features in the KNN's order, which rows it answers, and which have gaps."""
        queries = aligned(patterns, self.knn, labels, self.context)
        self.admit_queries(queries)
        return features_of(queries), answerable(queries, self.knn.fills_gaps), ~queries.complete

    def answer(
        self, patterns: PatternList, shares: int = 0, labels: Sequence[str] | None = None
    ) -> Answers:
        """The labels, where they are known, only show whether the patterns were prepared alike."""
        features, usable, gappy = self.queries(patterns, labels)
        features = features if usable.all() else features[usable]
        predictions = self.predict(features, shares)
        remarks.on_unanswered(usable, self.knn.fills_gaps, self.context)
        remarks.on_filled(gappy & usable, self.context)
        self._remark_on(patterns, features)
        self.tell_settings()
        rows = np.flatnonzero(usable)
        return Answers(
            predictions, rows, len(patterns), patterns.row_ids, self.classes, gappy & usable
        )

    def test_set(self, patterns: PatternList, categories: Categories) -> TestSet:
        labels = labels_for(patterns, categories).labels
        features, usable, gappy = self.queries(patterns, labels)
        usable &= present(labels)
        remarks.require_usable(usable, "Left out", self.context)
        rows = np.flatnonzero(usable)
        features = features if usable.all() else features[rows]
        truth, classes = self.truth(labels, patterns, rows)
        remarks.on_filled(gappy & usable, self.context)
        self._remark_on(patterns, features)
        return TestSet(rows, features, truth, classes)

    def _remark_on(self, patterns: PatternList, features: Floats) -> None:
        from knnpraat.commands.shared.familiar import foreign_features, own_instances

        if count := int(np.count_nonzero(own_instances(patterns, self.patterns) >= 0)):
            remarks.on_training_rows(count, len(patterns), self.context)
        remarks.on_foreign_values(foreign_features(features, self.patterns), self.context)

    def truth(
        self, labels: Sequence[str], patterns: PatternList, rows: Ints
    ) -> tuple[Targets, list[str]]:
        """The labels of a test set's rows as targets, and the classes that those are numbers of."""
        remarks.on_guiding_rows(guiding_rows(self.feature_weights, patterns)[rows], self.context)
        labels = pick(labels, rows)
        if self.data.is_regression:
            return as_values(labels), []
        labels = spelled_like(labels, self.classes)
        unknown = sorted(set(labels) - set(self.classes))
        remarks.require_known_class(labels, unknown, self.classes, self.context)
        numbers = {label: number for number, label in enumerate([*self.classes, *unknown])}
        return np.array([numbers[label] for label in labels], dtype=np.int64), list(numbers)
