"""The methods paragraph of a study, from the settings that were really used."""

from __future__ import annotations

from collections.abc import Iterator
from importlib.metadata import version

import numpy as np

from knnpraat.commands.shared.held_out import HeldOut, Study
from knnpraat.commands.shared.literature import REFERENCES
from knnpraat.commands.shared.summary import held_out_speakers, space_text, vote_text
from knnpraat.engine.distances import Distance, Metric
from knnpraat.engine.steps.fill import NEAREST
from knnpraat.engine.steps.tune import Tune
from knnpraat.engine.vote import Priors
from knnpraat.wording import counted, listed, number_text

_NORMALIZATIONS = {
    "lobanov": "turned into z-scores within each speaker (Lobanov, 1971)",
    "nearey": "normalized by each speaker's log mean (Nearey, 1978)",
    "bark": "converted to Bark",
    "log": "converted to logarithms",
}
_MOST_NAMED = 60
_WHITENED = (Metric.WITHIN_CLASS, Metric.DISCRIMINANT)


class Methods:
    def __init__(self, found: HeldOut, study: Study) -> None:
        self._found, self._study = found, study
        self._classifier = classifier = found.validation.classifier
        self._knn, self._patterns = classifier.knn, classifier.patterns
        self._tune = next((it for it in classifier.recipe.steps if isinstance(it, Tune)), None)
        parts = [self._data, self._classification, self._tuning, self._details]
        parts += [self._validation, self._statistics]
        self.paragraph = " ".join(sentence for part in parts for sentence in part())
        self.references = [it for cited, it in REFERENCES.items() if cited in self.paragraph]

    def _data(self) -> Iterator[str]:
        patterns, rows, classes = self._patterns, self._found.rows, self._classifier.classes
        speakers = {patterns.groups[row] for row in rows} - {"", "?"} if patterns.groups else ()
        features = counted(patterns.width, "feature")
        features += f" ({listed(patterns.columns, most=_MOST_NAMED)})" if patterns.columns else ""
        target = self._knn.label_column or "the label"
        target += f" ({counted(len(classes), 'class', 'classes')})" if classes else ""
        source = f" from {counted(len(speakers), 'speaker')}" if speakers else ""
        noun = "frame" if self._classifier.track_column else "token"
        if self._knn.origin:
            yield f"The data were from {self._knn.origin}."
        yield f"In {counted(len(rows), noun)}{source}, we predicted {target} from {features}."
        for step in patterns.normalization_steps:
            were = "were" if len(step.columns) > 1 else "was"
            yield f"{listed(step.columns)} {were} {_NORMALIZATIONS[step.method]}."
        if tracks := patterns.tracks:
            by = f"its first {counted(tracks.dct, 'DCT coefficient')} (Watson & Harrington, 1999)"
            if tracks.points:
                by = f"its values at {listed(map(number_text, tracks.points))} percent"
            yield f"Each track of {listed(tracks.measures)} was represented by {by}."
        if skipped := self._knn.rows_offered - len(rows):
            yield f"Of the {self._knn.rows_offered} rows in the data, {skipped} could not be used."
        if gappy := int(np.isnan(self._classifier.data.features[rows]).any(axis=1).sum()):
            yield (
                f"In {counted(gappy, 'token')}, missing values were filled with the mean of the "
                f"{NEAREST} nearest training tokens (Troyanskaya et al., 2001)."
            )

    def _classification(self) -> Iterator[str]:
        classifier = self._classifier
        k, vote, _ = classifier.rule
        kind = "classification" if classifier.classes else "regression"
        yield (
            f"We used k-nearest-neighbour {kind} (Cover & Hart, 1967) in knnpraat "
            f"{version('knnpraat')}, with {space_text(classifier.distance, self._patterns)}, "
            f"k = {k} and {vote_text(vote)}; tied neighbours shared their places."
        )

    def _details(self) -> Iterator[str]:
        classifier, weights = self._classifier, self._classifier.feature_weights
        distances = self._tune.distances if self._tune else [classifier.distance]
        if any(it.metric in _WHITENED for it in distances):
            yield (
                "The within-class space is whitened by the pooled within-class covariance, with "
                "shrinkage (Ledoit & Wolf, 2004), and the discriminant space also weights its axes "
                "by their between-class variance."
            )
            if not classifier.classes:
                yield "Its classes were ten equally large slices of the values to be predicted."
        if classifier.distance.weighs_nominal:
            yield "Nominal features were weighted by their gain ratio (Quinlan, 1986)."
        if classifier.rule.priors is Priors.EQUAL:
            yield "Each class's votes were divided by its size, for equal priors."
        if weights and classifier.weighing():
            relief = weights.found_by and weights.found_by["method"] == "relief"
            by = "RELIEF-F (Kononenko, 1994)" if relief else "a greedy wrapper search"
            yield f"Feature weights were found by {by}, anew in each training part."
        elif weights:
            typed = listed((f"{it:.3g}" for it in weights.weights), most=_MOST_NAMED)
            yield f"The features had the weights {typed}."
        if self._knn.prunings:
            yield "Each training part was pruned with C-Pruner (Zhao et al., 2003)."

    def _tuning(self) -> Iterator[str]:
        if not (tune := self._tune):
            return
        spaces = listed(map(_short_name, tune.distances), "or")
        choices = {
            f"the space ({spaces})": len(tune.distances) > 1,
            "k": tune.chooses_k,
            "the vote": tune.chooses_vote,
        }
        score = self._found.validation.score
        yield (
            f"We chose {listed(name for name, was in choices.items() if was)} by cross-validated "
            f"{score.title.lower() if score.unit else score.title}. For the scores, that choice "
            "was made anew within each training part (nested validation; Varma & Simon, 2006)."
        )

    def _validation(self) -> Iterator[str]:
        validation, within = self._found.validation, self._study.within
        unit = "speaker" if held_out_speakers(validation) else validation.unit
        if validation.leaves_one_out:
            how = f"leaving out one {unit or 'token'} at a time"
        else:
            how = "ten-fold cross-validation" + (f", with each {unit} in one fold" if unit else "")
        if within:
            yield f"Each value of {self._patterns.heading(within)} had a classifier of its own."
        yield f"All scores are from held-out predictions, by {how}."

    def _statistics(self) -> Iterator[str]:
        card, scored, study = self._found.card, self._found.scored, self._study
        unit = self._found.validation.unit
        kinds = ["speakers"] * (len(set(self._patterns.groups or ())) > 1)
        kinds += [f"values of {unit}"] * bool(
            unit and not held_out_speakers(self._found.validation)
        )
        units = " or the ".join(kinds or ["tokens"]) + ", whichever gave the wider," * (
            len(kinds) > 1
        )
        kind = "a Wilson interval (Wilson, 1927)" if scored.classes else "a log-normal interval"
        if card.interval:
            yield (
                f"The 95 percent interval is {kind} with the {units} as units, widened "
                "because the folds share their training data (Nadeau & Bengio, 2003)."
            )
        if card.kappa is not None:
            yield "Agreement beyond chance is given as kappa (Cohen, 1960)."
        if study.permutations:
            yield (
                f"The p value is from {study.permutations} permutations of the labels (seed "
                f"{study.seed}), with every step redone (Ojala & Garriga, 2010)."
            )


def _short_name(distance: Distance) -> str:
    if distance.metric in _WHITENED:
        return distance.metric
    return "raw units" if distance.scale == "none" else "z-scores"
