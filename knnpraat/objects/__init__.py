"""The typed objects. They check their own invariants; names and ids belong to the workspace."""

from knnpraat.objects.base import PraatObject
from knnpraat.objects.knn import KNN, Pruning
from knnpraat.objects.labels import NO_LABEL, Categories, Strings
from knnpraat.objects.normalization import NormalizationStep, Tally
from knnpraat.objects.patterns import PatternList
from knnpraat.objects.tables import (
    Configuration,
    Confusion,
    Dissimilarity,
    Matrix,
    Table,
    TableOfReal,
)
from knnpraat.objects.tabular import Tabular
from knnpraat.objects.tracks import Frames, Tracks
from knnpraat.objects.weights import FeatureWeights

# The types that can be stored and saved.
TYPES: dict[str, type[PraatObject]] = {
    kind.__name__: kind
    for kind in (
        PatternList,
        Categories,
        KNN,
        FeatureWeights,
        Dissimilarity,
        Configuration,
        Confusion,
        TableOfReal,
        Table,
        Matrix,
        Strings,
    )
}
# Those that are stored only inside others.
NESTED_TYPES: dict[str, type[PraatObject]] = {
    kind.__name__: kind for kind in (Pruning, NormalizationStep, Tally, Tracks, Frames)
}

__all__ = [
    "KNN",
    "NESTED_TYPES",
    "NO_LABEL",
    "TYPES",
    "Categories",
    "Configuration",
    "Confusion",
    "Dissimilarity",
    "FeatureWeights",
    "Frames",
    "Matrix",
    "NormalizationStep",
    "PatternList",
    "PraatObject",
    "Pruning",
    "Strings",
    "Table",
    "TableOfReal",
    "Tabular",
    "Tally",
    "Tracks",
]
