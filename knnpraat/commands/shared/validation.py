"""Which rows are held out together: by default, whatever a new table would bring anew."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.commands.shared import remarks
from knnpraat.commands.shared.classifier import Answers, Classifier
from knnpraat.commands.shared.found_weights import other_label
from knnpraat.engine.dataset import Dataset
from knnpraat.engine.model import Recipe
from knnpraat.engine.parallel import Progress
from knnpraat.engine.poll import Predictions
from knnpraat.engine.resampling import FOLDS, Method, cross_losses, one_each
from knnpraat.engine.scores import Score
from knnpraat.engine.vote import Vote, require_k
from knnpraat.errors import KnnPraatError
from knnpraat.objects import NO_LABEL, PatternList
from knnpraat.objects.identity import places_among
from knnpraat.objects.labels import encode, pick, present
from knnpraat.options import option
from knnpraat.wording import counted


class Units:
    """What is held out whole: groups, the values of a column, tokens of tracks, or else rows."""

    def __init__(self, classifier: Classifier, method: Method | None, hold_out: str | None) -> None:
        patterns, own = classifier.patterns, classifier.knn.defaults
        if method is None and hold_out is None:
            method = Method(str(own["method"])) if "method" in own else classifier.usual_method
            hold_out = str(own["hold_out"]) if "hold_out" in own else None
        self.method, self.column = method, hold_out and patterns.heading(hold_out)
        self.is_demanded = bool(hold_out) or method is Method.LEAVE_ONE_GROUP_OUT
        self.cells: Sequence[str] | None = None
        if self.is_demanded:
            classifier.admit_groups()
        if hold_out and method is Method.LEAVE_ONE_OUT:
            raise KnnPraatError(
                f"Leave-one-out holds out single rows, and {option('hold_out')} whole values of a "
                "column. Give only one of the two."
            )
        if hold_out:
            self.cells = patterns.cells(hold_out)
        elif method in (None, Method.LEAVE_ONE_GROUP_OUT):
            self.cells = patterns.groups
        if self.is_demanded and self.cells is None:
            raise KnnPraatError(
                "Leaving one group out needs groups, and this KNN has none. Import its table with "
                f"{option('group')}, naming the column of speakers, or use {option('hold_out')}."
            )


class Validation:
    """Some instances of a classifier, cut into folds.

    `rows` are those that are scored. In `data` they have the held-out units as their groups.
    """

    def __init__(
        self,
        classifier: Classifier,
        method: Method | None = None,
        hold_out: str | None = None,
        rows: Ints | None = None,
        few_folds: bool = False,
        quiet: bool = False,
    ) -> None:
        """`rows` narrows it to some instances, and `quiet` drops its notes.

        `few_folds` asks for ten even where one fit would serve all, as in a comparison.
        """
        self.classifier, self._context = classifier, classifier.context
        if quiet:
            self._context = self._context._replace(note=lambda _: None)
        self.rows = classifier.validated() if rows is None else rows
        units = Units(classifier, method, hold_out)
        # The column whose values are held out; "group" if it has no name, and None for rows.
        self.unit: str | None = None
        groups = self._groups(units)
        by_group = groups is not None
        if groups is None and not self._context.emulate_praat:
            groups = self._tokens()
        whole = np.array_equal(self.rows, np.arange(classifier.data.size))
        data = classifier.data if whole else classifier.data.take(self.rows)
        self.data: Dataset = data._replace(groups=groups)
        self._is_dealt = False
        self.folds, self.method = self._folds(units.method, few_folds or not self.recipe.is_blind)
        self.voters = int(self.data.size - np.bincount(self.folds).max())
        self.score: Score = classifier.scoring.of(self.data.targets)
        self._remark(units)
        # As settings, which give this validation again. A part of the rows speaks for no other.
        self._as_asked: dict[str, object] = {"method": units.method, "hold_out": units.column}
        if rows is None and units.method is None:
            usual = Method.LEAVE_ONE_GROUP_OUT if by_group else Method.LEAVE_ONE_OUT
            self._as_asked["method"] = usual

    @property
    def recipe(self) -> Recipe:
        return self.classifier.recipe

    @property
    def least_k(self) -> int:
        return 1 if "k" in self.classifier.tuned else self.classifier.rule.k

    def for_classifier(self, other: Classifier) -> Validation:
        """The same rows in the same folds, for another classifier that has learned them all."""
        twin = copy(self)
        twin.classifier = other
        twin.rows = places_among(
            self.classifier.patterns.row_ids[self.rows], other.patterns.row_ids
        )
        twin.data = other.data.take(twin.rows)._replace(groups=self.data.groups)
        twin.score = other.scoring.of(twin.data.targets)
        return twin

    @property
    def leaves_one_out(self) -> bool:
        """Whether each row or group is a fold of its own; otherwise there are ten."""
        return self.method in (Method.LEAVE_ONE_OUT, Method.LEAVE_ONE_GROUP_OUT)

    @property
    def description(self) -> str:
        return self.method + (f" by {self.unit}" if self.unit not in (None, "group") else "")

    def predict(
        self, shares: int = 0, progress: Progress | None = None, data: Dataset | None = None
    ) -> Predictions:
        """The held-out answers; of other `data`, such as the same rows with shuffled labels."""
        require_k(self.least_k, self.voters)
        folds = self._dealt(data) if data and self._is_dealt else self.folds
        data, progress = data or self.data, progress or self._context.progress
        return self.classifier.cross_predict(self.recipe, data, folds, shares, progress)

    def answers(self, predictions: Predictions, rows: Ints | None = None) -> Answers:
        """For the table that the KNN learned from, whose skipped rows have none."""
        knn, rows = self.classifier.knn, self.rows if rows is None else rows
        table = knn.source_rows[rows], knn.rows_offered, knn.offered_ids
        return Answers(predictions, *table, self.classifier.classes)

    def losses(self, k_max: int) -> Floats:
        """By (vote, k). k stops where the training parts do."""
        ks, progress = np.arange(1, min(k_max, max(self.voters, 1)) + 1), self._context.progress
        losses = cross_losses(
            self.recipe, self.data, self.folds, ks, list(Vote), self.score, progress
        )
        self._context.detail(f"k from 1 to {losses.shape[1]}, method {self.description}")
        self._context.used(self._settings() | {"score": self.classifier.scoring})
        return losses

    def tell_settings(self) -> None:
        self.classifier.tell_settings(self.description, refits=True)
        self._context.used(self._settings())

    def _settings(self) -> dict[str, object]:
        return self._as_asked | {"validation": self.description, "folds": int(self.folds.max()) + 1}

    def _groups(self, units: Units) -> Ints | None:
        """Leaves out the rows that have none."""
        if units.cells is None:
            return None
        cells, noun = pick(units.cells, self.rows), units.column or "group"
        known = present(cells)
        names = sorted(set(cells) - {"", NO_LABEL})
        if len(names) < 2 and units.is_demanded:
            found = f'every instance is in the {noun} "{names[0]}"' if names else "no row has one"
            raise KnnPraatError(f"Holding out by {noun} needs at least two of them, and {found}.")
        if len(names) < 2:
            remarks.on_single_speaker(names, self._context)
            return None
        if not known.all():
            left_out = counted(int(np.sum(~known)), "row")
            self._context.note(f"Left out {left_out} without a {noun}, from training and scoring.")
        self.rows = self.rows[known]
        self.unit = units.column or group_column(self.classifier.patterns) or "group"
        return encode(units.cells)[1][self.rows]

    def _tokens(self) -> Ints | None:
        """The frames of a track vouch for each other, so they are held out together."""
        if (column := self.classifier.track_column) is None:
            return None
        from knnpraat.commands.shared.frame_tables import frames_note
        from knnpraat.commands.shared.tokens import combined_codes

        self._context.note(frames_note(column))
        self.unit, patterns = column, self.classifier.patterns
        return combined_codes([patterns.cells(column), *filter(None, [patterns.groups])])[self.rows]

    def _folds(self, method: Method | None, refits: bool) -> tuple[Ints, str]:
        data = self.data
        each = one_each(data)
        count, noun = int(each.max()) + 1, "groups" if self.unit else "instances"
        if method is Method.TEN_FOLD and count < FOLDS:
            raise KnnPraatError(
                f"10-fold validation needs at least {FOLDS} {noun}, and this KNN has {count}. "
                "Leave the method out."
            )
        if method is Method.TEN_FOLD and data.groups is None:
            return self.classifier.ten_runs(data.size), str(method)
        if count > FOLDS and (refits or method is Method.TEN_FOLD):
            self._is_dealt = True
            kind = "folds of whole groups" if self.unit else "interleaved folds"
            return self._dealt(data), f"{FOLDS} {kind}"
        return each, str(Method.LEAVE_ONE_GROUP_OUT if self.unit else Method.LEAVE_ONE_OUT)

    def _dealt(self, data: Dataset) -> Ints:
        """Over ten folds in turn; class by class, if each row or group has only one.

        A fold with more than its share of a class leaves the training part short of it.
        """
        each = one_each(data)
        classes = np.zeros(each.max() + 1, data.targets.dtype)
        classes[each] = data.targets
        is_mixed = data.is_regression or (classes[each] != data.targets).any()
        # Pruning depends on the stored order anyway, and its folds are defined by that.
        if is_mixed or self.classifier.knn.prunings:
            return each % FOLDS
        return np.asarray(np.argsort(np.argsort(classes, kind="stable"))[each] % FOLDS)

    def _remark(self, units: Units) -> None:
        classifier, context, data = self.classifier, self._context, self.data
        if data.groups is not None and not data.is_regression:
            remarks.require_shared_classes(data, classifier.classes, str(self.unit), context)
        if units.method in (Method.LEAVE_ONE_OUT, Method.TEN_FOLD) and not units.column:
            remarks.on_familiar_speakers(classifier.patterns.groups, context)
        if units.column and (speakers := classifier.patterns.groups) and speakers != units.cells:
            own = pick(speakers, self.rows)
            if 1 < len(set(own)) == len(set(zip(own, data.targets.tolist(), strict=True))):
                remarks.on_speakers_as_answers(units.column, context)
        if self.method == Method.TEN_FOLD and not data.is_regression:
            remarks.on_lopsided_folds(self.folds, data.targets, classifier.classes, context)
        if self.recipe.steps and classifier.knn.prunings:
            remarks.on_pruned_validation(data.size, context)
        if classifier.weighing():
            context.note("The weights were found on these rows, so each fold finds its own.")
        elif label := other_label(classifier.feature_weights, classifier.knn):
            context.note(
                f"The weights were found for {label}, so they stay fixed. If that tells about "
                "this KNN's label on the same rows, the figure is optimistic."
            )


def group_column(patterns: PatternList) -> str | None:
    """The table's column that holds the groups, if one does."""
    columns = patterns.other_columns.items()
    return next((name for name, cells in columns if cells == patterns.groups), None)
