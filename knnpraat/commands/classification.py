"""Labelling new patterns."""

from __future__ import annotations

from enum import StrEnum
from typing import Annotated

import numpy as np

from knnpraat.commands.context import DEFAULT_CONTEXT, Context
from knnpraat.commands.declaration import Group, command
from knnpraat.commands.setting_types import ClassPriors, NeighbourCount, Voting, unless_weighted
from knnpraat.commands.settings import About
from knnpraat.commands.shared.classifier import classifier_for
from knnpraat.commands.shared.emulation import own_classifier
from knnpraat.commands.shared.targets import require_classes
from knnpraat.engine.vote import Vote
from knnpraat.objects import KNN, Categories, FeatureWeights, PatternList, TableOfReal


class Output(StrEnum):
    ALL_CANDIDATES = "all-candidates"
    WINNERS_ONLY = "winners-only"


@command(
    "To Categories",
    group=Group.CLASSIFICATION,
    example="vowels test -k 5",
    makes=unless_weighted("{knn}_{patterns}"),
    emulates=True,
)
def to_categories(
    knn: KNN,
    patterns: PatternList,
    weights: FeatureWeights | None = None,
    *,
    k: NeighbourCount = None,
    vote: Voting = None,
    context: Context = DEFAULT_CONTEXT,
    priors: ClassPriors = None,
) -> Categories:
    """Label each pattern by a vote of its nearest instances.

    A row that the classifier cannot answer, for lack of features, gets the label `?`.
    """
    require_classes(knn, "predict")
    classifier = classifier_for(knn, weights, context, k=k, vote=vote, priors=priors)
    return classifier.answer(patterns).categories()


@command(
    "To TableOfReal",
    "To TabelOfReal",
    group=Group.CLASSIFICATION,
    example="vowels test -k 5 --name shares",
    makes="Output",
    emulates=True,
)
def to_table_of_real(
    knn: KNN,
    patterns: PatternList,
    weights: FeatureWeights | None = None,
    *,
    k: NeighbourCount = None,
    vote: Voting = None,
    output: Annotated[
        Output, About("Whether the losing classes keep their shares.", extension=True)
    ] = Output.ALL_CANDIDATES,
    context: Context = DEFAULT_CONTEXT,
    priors: ClassPriors = None,
) -> TableOfReal:
    """Give each class's share of the vote, for each pattern."""
    require_classes(knn, "predict")
    classifier = classifier_for(knn, weights, context, k=k, vote=vote, priors=priors)
    if context.emulate_praat and classifier.rule.vote is not Vote.FLAT:
        what, why = "a table of weighted votes", "it weighted every row by the last row's distances"
        classifier = own_classifier(knn, weights, context, what, why, k=k, vote=vote)
    found = classifier.answer(patterns, shares=len(classifier.classes))
    if output is Output.WINNERS_ONLY:
        winners, shares = found.predictions
        shares *= winners[:, None] == np.arange(shares.shape[1])
    return found.numbers(patterns.row_names)
