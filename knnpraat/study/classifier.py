"""A stored KNN with the settings of one command, as the engine takes it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from knnpraat.arrays import Bools, Floats, Ints
from knnpraat.context import Context
from knnpraat.engine import emulation as praat
from knnpraat.engine.dataset import Dataset
from knnpraat.engine.distances import Distance, Metric
from knnpraat.engine.distances.scales import Scale
from knnpraat.engine.model import Model, Recipe
from knnpraat.engine.predictor import FittedPredictor, Predictions, Predictor
from knnpraat.engine.resampling import ten_runs
from knnpraat.engine.scores import Scoring
from knnpraat.engine.vote import Priors, Vote, VoteRule
from knnpraat.errors import KnnPraatError
from knnpraat.objects import KNN, FeatureWeights, PatternList
from knnpraat.objects.labels import encode
from knnpraat.objects.recipe import Filling, Pruning, Tuning
from knnpraat.options import option
from knnpraat.preparation.alignment import answerable, features_of, weights_for
from knnpraat.preparation.targets import Task, as_values, task_of
from knnpraat.recipe import comparable, step_for
from knnpraat.recipe.step import Step, Training
from knnpraat.roles.survey import Survey
from knnpraat.study import emulation, remarks
from knnpraat.study.answers import Answers
from knnpraat.wording import listed

if TYPE_CHECKING:
    from knnpraat.recipe.weighing import WeighingStep


class Queries(NamedTuple):
    """Patterns with a KNN's features, in its order."""

    features: Floats  # (rows, features)
    answerable: Bools  # (rows,)
    filled: Bools  # (rows,): whether its answer rests on values that are filled in


class Classifier:
    """A setting that is None is the KNN's own, or else Praat's default.

    Without `tunes`, validation keeps what `train` chose. Under emulation, a command whose result
    in Praat cannot be had passes `own_arithmetic`, and keeps only Praat's defaults and limits.
    """

    def __init__(
        self,
        knn: KNN,
        weights: FeatureWeights | None,
        context: Context,
        *,
        task: Task | None = None,
        k: int | None = None,
        vote: Vote | None = None,
        priors: Priors | None = None,
        score: Scoring | None = None,
        tunes: bool = True,
        own_arithmetic: bool = False,
    ) -> None:
        emulation.admit_knn(knn, context)
        self.knn, self.context, self.feature_weights = knn, context, weights
        self.patterns = patterns = knn.instances
        own, usual = knn.predictor, VoteRule()
        own_priors = Priors(own.priors or usual.priors)
        self.rule = VoteRule(
            k or own.k or usual.k,
            Vote(vote or own.vote or usual.vote),
            Priors(priors or own_priors),
        )
        implied = Scoring.BALANCED if self.rule.priors is Priors.EQUAL else Scoring.ACCURACY
        self.scoring = Scoring(score or (self.rule.priors is own_priors and knn.score) or implied)
        self.distance = Distance(Scale(own.scale), Metric(own.metric), own.weighs_nominal)
        # What training chose is chosen anew in each fold, unless this command is given it.
        fixed = {"k": k, "vote": vote}
        tunes = tunes and not context.emulate_praat
        self.tuned = [name for name in knn.tuned if tunes and not fixed.get(name)]
        self._as_in_praat = context.emulate_praat and not own_arithmetic
        regression = task_of(knn, task) is Task.REGRESSION
        self.classes, targets = ([], as_values(knn.labels)) if regression else encode(knn.labels)
        self.data = Dataset(features_of(patterns), targets, patterns.nominal, knn.source_rows)
        self.weights = weights_for(weights, patterns)
        self._check_settings()

    def _check_settings(self) -> None:
        if self.weights is not None:
            self.admit_weights()
            if not self.weights.any():
                self.context.note("Every weight is 0, so all instances are equally near.")
        if self.data.is_regression and self.rule.priors is Priors.EQUAL:
            raise KnnPraatError("Equal priors are for classes, and this is a regression.")
        if self.rule.priors is Priors.EQUAL or self.scoring is Scoring.BALANCED:
            emulation.refuse("equal priors or a balanced score", self.context)
        if self.data.is_regression:
            emulation.refuse("regression", self.context)

    def admit_weights(self) -> None:
        if not self.distance.metric.kind.takes_weights:
            raise KnnPraatError(
                f"The {self.distance.metric} metric would cancel feature weights. Leave them out, "
                f"or build the KNN with {option('metric', 'euclidean')}."
            )

    @property
    def cheap_shares(self) -> int:
        """How many vote shares a score may ask for: all, unless those would take much memory."""
        return len(self.classes) if len(self.classes) <= 100 else 0

    @cached_property
    def survey(self) -> Survey:
        """What the values show about its instances: which are frames, copies or one word's."""
        return Survey(self.patterns, self.knn.labels)

    @cached_property
    def weighing(self) -> WeighingStep | None:
        """The step for its feature weights. Praat never found those anew, so emulation has none."""
        if self.feature_weights is None or self.context.emulate_praat:
            return None
        from knnpraat.recipe.weighing import WeighingStep

        return WeighingStep(self.feature_weights, self.knn)

    @cached_property
    def steps(self) -> list[Step[Any]]:
        """The KNN's steps, with this command's weights and with only what is left to tune."""
        knn, pruning = self.knn, self.knn.step(Pruning)
        steps = [step_for(it, knn) for it in knn.recipe if not isinstance(it, Tuning | Pruning)]
        steps += [self.weighing] if self.weighing else []
        steps += [step_for(Tuning(self.tuned), knn)] if self.tuned else []
        return steps + ([step_for(pruning, knn)] if pruning else [])

    def training(self, data: Dataset, voters: int) -> Training:
        return Training(data, Recipe(self.distance, self.rule, self.weights), self.scoring, voters)

    @cached_property
    def recipe(self) -> Recipe:
        """How to make this classifier again from other rows."""
        training = self.training(self.data, self.data.size)
        steps = [] if self._as_in_praat else [it.in_each_fold(training) for it in self.steps]
        return training.plain._replace(steps=[it for it in steps if it])

    @cached_property
    def model(self) -> Model:
        """The classifier as it is stored, with nothing chosen anew."""
        model = Model(self.data, self.distance, self.rule, self.weights)
        for record in self.knn.steps:
            model = step_for(record, self.knn).as_stored(model)
        return model

    @property
    def predictor(self) -> Predictor:
        """What validation fits in each fold."""
        return praat.PraatPredictor(self.recipe) if self._as_in_praat else self.recipe

    @property
    def fitted(self) -> FittedPredictor:
        """What answers new rows."""
        return praat.PraatModel(self.model) if self._as_in_praat else self.model

    def ten_runs(self, rows: int) -> Ints:
        return (praat.ten_runs if self._as_in_praat else ten_runs)(rows)

    @property
    def validated(self) -> Ints:
        """The instances that validation scores. Praat scored only those that pruning had left."""
        return np.flatnonzero(self.knn.kept) if self._as_in_praat else np.arange(self.data.size)

    def predict(self, queries: Floats, shares: int = 0) -> Predictions:
        """Predict. `shares` is the number of columns of vote shares."""
        return self.fitted.predict(queries, shares, self.context.progress)

    def queries(self, patterns: PatternList, labels: Sequence[str] | None = None) -> Queries:
        """Line the patterns up with the KNN. Labels only show whether they were prepared alike."""
        patterns = comparable(self.knn, patterns, labels, self.context)
        emulation.admit_patterns(patterns, self.context)
        usable = answerable(patterns, bool(self.knn.step(Filling)))
        return Queries(features_of(patterns), usable, usable & ~patterns.complete)

    def answer(
        self, patterns: PatternList, shares: int = 0, labels: Sequence[str] | None = None
    ) -> Answers:
        features, usable, filled = queries = self.queries(patterns, labels)
        predictions = self.predict(features if usable.all() else features[usable], shares)
        remarks.on_unanswered(usable, bool(self.knn.step(Filling)), self.context)
        self.remark_on(patterns, queries)
        self.tell_settings()
        rows = np.flatnonzero(usable)
        return Answers(predictions, rows, len(patterns), patterns.row_ids, self.classes, filled)

    def remark_on(self, patterns: PatternList, queries: Queries) -> None:
        """Note which queries were filled in, are training rows, or are unlike any of those."""
        from knnpraat.preparation.known_rows import foreign_features, own_instances

        remarks.on_filled(queries.filled, self.context)
        remarks.on_training_rows(own_instances(patterns, self.patterns) >= 0, self.context)
        remarks.on_foreign_values(foreign_features(queries.features, self.patterns), self.context)

    def tell_settings(self, validation: str = "") -> None:
        """Tell the caller the k and vote that were used, and the method of a validation."""
        k, vote, priors = self.rule
        tuned = self.tuned if validation else []
        facts = {"k": f"k = {k}", "vote": f"vote {vote}"}
        said = [fact for name, fact in facts.items() if name not in tuned]
        said += ["equal priors"] if priors is Priors.EQUAL else []
        said += [f"method {validation}"] if validation else []
        anew = f"; {tuned_in_words(tuned)} chosen anew in each fold" if tuned else ""
        self.context.detail(", ".join(said) + anew)
        used = {name: None if name in tuned else it for name, it in self.rule._asdict().items()}
        self.context.used(used | {"scale": self.distance.scale, "metric": self.distance.metric})


def tuned_in_words(settings: Sequence[str]) -> str:
    """Return a phrase such as `the space, k and the vote`."""
    words = {"scale": "the space", "k": "k", "vote": "the vote"}
    return listed(word for name, word in words.items() if name in settings)
