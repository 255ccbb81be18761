"""The typed objects. They check their own invariants; names and ids belong to the workspace."""

from knnpraat.objects.base import PraatObject
from knnpraat.objects.frames import Frames
from knnpraat.objects.knn import KNN
from knnpraat.objects.labels import NO_LABEL, Categories, Strings
from knnpraat.objects.patterns import PatternList
from knnpraat.objects.recipe import RECORDS
from knnpraat.objects.tables import (
    Configuration,
    Confusion,
    Dissimilarity,
    Matrix,
    Table,
    TableOfReal,
)
from knnpraat.objects.tabular import Tabular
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
NESTED_TYPES: dict[str, type[PraatObject]] = {kind.__name__: kind for kind in (*RECORDS, Frames)}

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
    "PatternList",
    "PraatObject",
    "Strings",
    "Table",
    "TableOfReal",
    "Tabular",
]
