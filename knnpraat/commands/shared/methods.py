"""The methods paragraph of a study, from the settings that were really used."""

from __future__ import annotations

from collections.abc import Iterator
from importlib.metadata import version

import numpy as np

from knnpraat.commands.shared.held_out import HeldOut, Study
from knnpraat.commands.shared.literature import REFERENCES
from knnpraat.commands.shared.scorecard import Scored
from knnpraat.commands.shared.summary import held_out_speakers, settings_of
from knnpraat.commands.shared.validation import Validation
from knnpraat.engine.distances import Distance, Metric
from knnpraat.engine.statistics import DEPLETION
from knnpraat.engine.steps.fill import NEAREST
from knnpraat.engine.steps.tune import VOTES, Tune
from knnpraat.engine.vote import Priors
from knnpraat.wording import counted, listed, number_text

_NORMALIZATIONS = {
    "lobanov": "turned into z-scores within each speaker, with n − 1 in the standard deviation "
    "(Lobanov, 1971)",
    "nearey": "normalized by Nearey's formant-extrinsic method, as the natural logarithm less the "
    "speaker's mean logarithm over all of these columns (Nearey, 1978)",
    "bark": "converted to Bark as 7 asinh(f / 650), which is Praat's formula and not Traunmüller's",
    "log": "converted to natural logarithms",
}
_MOST_NAMED = 60
_WHITENED = (Metric.WITHIN_CLASS, Metric.DISCRIMINANT)


class Methods:
    def __init__(self, found: HeldOut, study: Study) -> None:
        self._found, self._study = found, study
        self._classifier = classifier = found.validation.classifier
        self._knn, self._patterns = classifier.knn, classifier.patterns
        self._tune = next((it for it in classifier.recipe.steps if isinstance(it, Tune)), None)
        self._open = classifier.tuned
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
            by = (
                f"its first {counted(tracks.dct, 'DCT coefficient')} (after Watson & Harrington, "
                "1999), scaled as the orthonormal DCT-II over the root of the number of frames, "
                "so that the first is the track's mean"
            )
            if tracks.points:
                by = f"its values at {listed(map(number_text, tracks.points))} percent"
            yield (
                f"Each track of {listed(tracks.measures)} was interpolated linearly between its "
                f"frames, and represented by {by}."
            )
        if skipped := self._knn.rows_offered - len(rows):
            yield f"Of the {self._knn.rows_offered} rows in the data, {skipped} could not be used."
        if gappy := int(np.isnan(self._classifier.data.features[rows]).any(axis=1).sum()):
            yield (
                f"In {counted(gappy, 'token')}, missing values were filled with the mean of the "
                f"{NEAREST} nearest training tokens that had them, by the z-scores of the other "
                "features (after Troyanskaya et al., 2001)."
            )

    def _classification(self) -> Iterator[str]:
        classifier = self._classifier
        kind = "classification" if classifier.classes else "regression"
        fixed = listed(it for name, it in settings_of(classifier).items() if name not in self._open)
        yield (
            f"We used k-nearest-neighbour {kind} (Cover & Hart, 1967) in knnpraat "
            f"{version('knnpraat')}{fixed and ', with ' + fixed}; tied neighbours shared their "
            "places."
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
            f"k ({listed(tune.ks(self._found.most_voters), 'or', most=20)})": tune.chooses_k,
            f"the vote ({listed(VOTES, 'or').replace('-', ' ')})": tune.chooses_vote,
        }
        score = self._found.validation.score
        yield (
            f"We chose {listed(name for name, was in choices.items() if was)} by cross-validated "
            f"{score.title.lower() if score.unit else score.title}"
            f"{', smoothed over neighbouring values of k' * tune.chooses_k}. That choice was made "
            "anew within each training part (nested validation; Varma & Simon, 2006)."
        )
        if not self._found.within:
            settings = settings_of(self._classifier).items()
            chosen = listed(it for name, it in settings if name in self._open)
            yield f"On all the data, it gave {chosen}."

    def _validation(self) -> Iterator[str]:
        if within := self._found.within:
            yield f"Each value of {within} had a classifier of its own."
        ways = dict.fromkeys(map(_way_of_holding_out, self._found.parts))
        yield f"All scores are from held-out predictions, by {listed(ways, 'or')}."

    def _statistics(self) -> Iterator[str]:
        card, scored, study = self._found.card, self._found.scored, self._study
        unit = self._found.validation.unit
        kinds = ["speakers"] * (len(set(self._patterns.groups or ())) > 1)
        kinds += [f"values of {unit}"] * bool(
            unit and not held_out_speakers(self._found.validation)
        )
        if card.interval:
            yield from _interval(scored, kinds or ["tokens"])
        if card.kappa is not None:
            yield "Agreement beyond chance is given as kappa (Cohen, 1960)."
        if study.permutations:
            yield (
                f"The p value is from {study.permutations} permutations of the labels (seed "
                f"{study.seed}), with every step redone (Ojala & Garriga, 2010). Labels stayed "
                "within speakers where they varied there, and otherwise moved between whole "
                "speakers; the true labelling counted as one more permutation."
            )


def _way_of_holding_out(validation: Validation) -> str:
    unit = "speaker" if held_out_speakers(validation) else validation.unit
    if validation.leaves_one_out:
        return f"leaving out one {unit or 'token'} at a time"
    return "ten-fold cross-validation" + (f", with each {unit} in one fold" if unit else "")


def _interval(scored: Scored, units: list[str]) -> Iterator[str]:
    """Yield all that it takes to work out the interval again from the held-out answers."""
    kind = "a Wilson interval (Wilson, 1927) for the effective number of tokens"
    if not scored.classes:
        kind = "symmetric in the logarithm of the mean squared error"
    wider = ", whichever gave the wider interval" * (len(units) > 1)
    yield (
        f"The 95 percent interval is {kind}, from the cluster-robust variance with the "
        f"{' or the '.join(units)} as units{wider}, and with Student's t for one degree of freedom "
        f"less than there are units. As the F = {scored.folds} folds share their training data, "
        "the variance was multiplied by 1 + F / (F − 1) (Nadeau & Bengio, 2003)."
    )
    if any(sample.one_label_each for sample in scored.samples()):
        classes = "the number of classes" if scored.classes else "2"
        yield (
            f"Where the S units had one label each, {DEPLETION} / S times {classes} was added to "
            "that factor, an allowance of knnpraat's own that comes from simulations."
        )
        if scored.classes:
            yield (
                "That interval was also extended, if need be, until each end allowed for a "
                "fraction 1 − 0.05^(1/S) of unseen units that are all wrong or all right."
            )


def _short_name(distance: Distance) -> str:
    if distance.metric in _WHITENED:
        return distance.metric
    return "raw units" if distance.scale == "none" else "z-scores"
