"""How good a classifier is."""

from __future__ import annotations

from typing import Annotated

from knnpraat.commands.confusion import confusion_overview, count_confusions
from knnpraat.commands.context import DEFAULT_CONTEXT, Context
from knnpraat.commands.declaration import Group, command
from knnpraat.commands.setting_types import (
    ByColumn,
    ClassPriors,
    HoldOut,
    NeighbourCount,
    Permutations,
    Task,
    TaskChoice,
    Validating,
    Voting,
    WithinColumn,
)
from knnpraat.commands.settings import About
from knnpraat.commands.shared.classifier import Classifier, classifier_for
from knnpraat.commands.shared.rows import labels_for
from knnpraat.commands.shared.scorecard import Scorecard
from knnpraat.commands.shared.targets import require_classes, task_of
from knnpraat.commands.shared.validation import Validation
from knnpraat.engine.resampling import Method
from knnpraat.objects import KNN, Categories, FeatureWeights, PatternList, PraatObject
from knnpraat.objects.labels import pick
from knnpraat.options import FrontEnd, front_end


@command("Evaluate", group=Group.EVALUATION, example="vowels test -k 5 --vote flat", emulates=True)
def evaluate(
    knn: KNN,
    patterns: PatternList,
    categories: Categories,
    weights: FeatureWeights | None = None,
    *,
    k: NeighbourCount = None,
    vote: Voting = None,
    context: Context = DEFAULT_CONTEXT,
    priors: ClassPriors = None,
    by: ByColumn = None,
    task: TaskChoice = None,
) -> Scorecard:
    """Score a classifier on a labelled test set.

    The full score, with its interval and baseline, is shown beside Praat's sentence. Labels that
    are many different numbers get their RMSE, but in a script they are classes, as in Praat.
    """
    from knnpraat.commands.shared.testing import scored_answers

    regression = task_of(knn, task) is Task.REGRESSION
    as_in_praat = context.emulate_praat or front_end() is FrontEnd.SCRIPT
    if regression and as_in_praat and not task and "task" not in knn.defaults:
        regression = False
        context.note("As in Praat, each different number is a class here, and has no RMSE.")
    classifier = classifier_for(
        knn, weights, context, k=k, vote=vote, priors=priors, regression=regression
    )
    labels = labels_for(patterns, categories).labels
    answers = classifier.answer(patterns, classifier.cheap_shares, labels)
    card = scored_answers(classifier, answers, patterns, labels, by)
    for grid in (card.overview(), *card.class_table()):
        context.detail(grid)
    return card


@command(
    "Get accuracy estimate",
    "Evaluate",
    group=Group.EVALUATION,
    example="vowels -k 5",
    emulates=True,
)
def get_accuracy_estimate(
    knn: KNN,
    weights: FeatureWeights | None = None,
    *,
    method: Validating = None,
    k: NeighbourCount = None,
    vote: Voting = None,
    context: Context = DEFAULT_CONTEXT,
    hold_out: HoldOut = None,
    priors: ClassPriors = None,
) -> Scorecard:
    """Estimate how well a classifier will do on new data.

    Each speaker is held out, or without groups each instance, and classified by the rest.
    """
    require_classes(knn, "get-rmse-estimate")
    classifier = classifier_for(knn, weights, context, k=k, vote=vote, priors=priors)
    return estimate(classifier, method, hold_out)


def estimate(classifier: Classifier, method: Method | None, hold_out: str | None) -> Scorecard:
    validation = Validation(classifier, method, hold_out)
    answers = validation.predict().answers
    validation.tell_settings()
    return Scorecard.brief(validation.data.targets, answers)


@command(
    "Cross-validate",
    "Cross validate",
    group=Group.EVALUATION,
    extension=True,
    example="vowels -k 5 --by Sex",
    makes="{knn}_heldout",
    emulates=True,
)
def cross_validate(
    knn: KNN,
    weights: FeatureWeights | None = None,
    *,
    method: Validating = None,
    k: NeighbourCount = None,
    vote: Voting = None,
    context: Context = DEFAULT_CONTEXT,
    hold_out: HoldOut = None,
    priors: ClassPriors = None,
    shares: Annotated[
        bool, About("Also give each class's share of each held-out vote.", extension=True)
    ] = False,
    by: ByColumn = None,
    within: WithinColumn = None,
    permutations: Permutations = 0,
    task: TaskChoice = None,
    shuffle_seed: Annotated[int, About("The seed of the permutations.", 0, 2**31 - 1, True)] = 0,
) -> tuple[PraatObject, ...]:
    """Give the full held-out score, each instance's held-out answer, and their confusion.

    The answers are for the rows that the classifier learned from, with `?` for one that it skipped,
    so they can be saved beside that table. For regression they are a TableOfReal of predictions.
    """
    from knnpraat.commands.shared.held_out import Study, held_out

    regression = task_of(knn, task) is Task.REGRESSION and not context.emulate_praat
    classifier = classifier_for(
        knn, weights, context, k=k, vote=vote, priors=priors, regression=regression
    )
    found = held_out(
        classifier, Study(method, hold_out, by, within, permutations, shuffle_seed, shares)
    )
    card, answers, classes = found.card, found.answers(), classifier.classes
    if regression:
        card.grids = [card.overview(), *card.grids]
        context.report(card)
        return (answers.numbers(),)
    truth, said = found.scored.truth, found.scored.predictions.answers
    confusion = count_confusions(pick(classes, truth), pick(classes, said))
    card.grids = [card.overview(), confusion_overview(confusion), *card.class_table(), *card.grids]
    context.report(card)
    return answers.categories(), confusion, *([answers.numbers()] if shares else [])
