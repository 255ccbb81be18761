"""Distances. A metric is a file here with a class of the same name, and a member of `Metric`."""

from __future__ import annotations

from enum import StrEnum
from importlib import import_module
from typing import NamedTuple

from knnpraat.engine.dataset import Dataset
from knnpraat.engine.distances.fitted import FittedDistance
from knnpraat.engine.distances.scales import Scale


class Metric(StrEnum):
    EUCLIDEAN = "euclidean"
    MANHATTAN = "manhattan"
    MAHALANOBIS = "mahalanobis"
    COSINE = "cosine"
    WITHIN_CLASS = "within-class"
    DISCRIMINANT = "discriminant"
    RANK = "rank"

    @property
    def kind(self) -> type[FittedDistance]:
        module = import_module(f"{__name__}.{self.name.lower()}")
        kind: type[FittedDistance] = getattr(module, self.name.title().replace("_", ""))
        return kind


class Distance(NamedTuple):
    """How distances are to be measured, before any rows are seen."""

    scale: Scale = Scale.NONE
    metric: Metric = Metric.EUCLIDEAN
    # Whether each nominal feature counts by how much it tells about the class.
    weighs_nominal: bool = False

    @property
    def uses_labels(self) -> bool:
        return self.weighs_nominal or self.metric.kind.uses_labels

    def fit(self, data: Dataset, earlier: FittedDistance | None = None) -> FittedDistance:
        """`earlier` was fitted on the same rows. It may save work, and changes no result."""
        fitted = self.metric.kind.after(earlier, data, self.scale)
        if not self.weighs_nominal:
            return fitted
        from knnpraat.engine.distances.nominal import nominal_weights

        return fitted.weighted(nominal_weights(data))
