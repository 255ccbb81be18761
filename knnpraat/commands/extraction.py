"""What is in an instance base."""

from __future__ import annotations

import numpy as np

from knnpraat.commands.declaration import command
from knnpraat.commands.signature import Group
from knnpraat.objects import KNN, Categories, PatternList
from knnpraat.results import Report


@command(
    "Get size of instancebase", "Get size of instance base", group=Group.QUERIES, example="vowels"
)
def get_size_of_instance_base(knn: KNN) -> Report:
    """Count a classifier's instances."""
    return Report(knn.size, f"{knn.size} units")


@command(
    "Extract input Patterns",
    "Extract input Pattern",
    "Extract input PatternList",
    group=Group.EXTRACTION,
    example="vowels",
    makes="{knn}_input",
)
def extract_input_pattern(knn: KNN) -> PatternList:
    """Copy out the instances' features, in their stored order."""
    return knn.instances.take(np.flatnonzero(knn.kept))


@command(
    "Extract output Categories", group=Group.EXTRACTION, example="vowels", makes="{knn}_output"
)
def extract_output_categories(knn: KNN) -> Categories:
    """Copy out the instances' labels, in their stored order."""
    return Categories(knn.labels, row_ids=knn.instances.row_ids).take(np.flatnonzero(knn.kept))
