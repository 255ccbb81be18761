"""Labelling new patterns."""

from __future__ import annotations

from enum import StrEnum
from typing import Annotated

import numpy as np

from knnpraat.commands.context import DEFAULT_CONTEXT, Context
from knnpraat.commands.declaration import Group, command
from knnpraat.commands.setting_types import Neighbours, Voting, unless_weighted
from knnpraat.commands.settings import About
from knnpraat.commands.shared import emulation, remarks
from knnpraat.commands.shared.instances import Instances, labels_or_none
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
    k: Neighbours = 1,
    vote: Voting = Vote.INVERSE_SQUARED_DISTANCE,
    context: Context = DEFAULT_CONTEXT,
) -> Categories:
    """Label each pattern by a vote of its nearest instances.

    A row with a missing value gets the label `?`.
    """
    instances = Instances(knn, weights, context)
    trial, rows = instances.ask(patterns, instances.labels, k)
    answers = instances.rules.classify(trial, k, vote, context.progress)
    remarks.settings_used(context, k, vote)
    return Categories(labels_or_none(instances.classes, answers, rows, len(patterns)))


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
    k: Neighbours = 1,
    vote: Voting = Vote.INVERSE_SQUARED_DISTANCE,
    output: Annotated[
        Output, About("Whether the losing classes keep their shares.", extension=True)
    ] = Output.ALL_CANDIDATES,
    context: Context = DEFAULT_CONTEXT,
) -> TableOfReal:
    """Give each class's share of the vote, for each pattern."""
    rules = None
    if vote is not Vote.FLAT:
        why = "it weighted every row by the last row's distances"
        rules = emulation.without_emulation("a table of weighted votes", why, context)
    instances = Instances(knn, weights, context, rules)
    trial, rows = instances.ask(patterns, instances.labels, k)
    classes = len(instances.classes)
    found = instances.rules.vote_shares(trial, k, vote, classes, context.progress)
    if output is Output.WINNERS_ONLY:
        winners = instances.rules.classify(trial, k, vote, context.progress)
        found *= winners[:, None] == np.arange(classes)
    shares = np.full((len(patterns), classes), np.nan)
    shares[rows] = found
    remarks.settings_used(context, k, vote)
    return TableOfReal(shares, patterns.row_names or [], instances.classes)
