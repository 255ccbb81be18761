"""Adding labelled rows to a KNN."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from knnpraat.context import Context
from knnpraat.engine.distances import Metric
from knnpraat.errors import KnnPraatError
from knnpraat.objects import KNN, Categories, PatternList
from knnpraat.objects.labels import pick, present, spelled_like
from knnpraat.objects.recipe import Filling, Reading
from knnpraat.options import option
from knnpraat.preparation.alignment import answerable
from knnpraat.preparation.rows import labels_for
from knnpraat.preparation.stacking import bare, stacked
from knnpraat.recipe import comparable
from knnpraat.study import remarks
from knnpraat.wording import listed


def extended(knn: KNN, patterns: PatternList, categories: Categories, context: Context) -> KNN:
    """Return the KNN with the usable rows added after those that it has."""
    labels = spelled_like(labels_for(patterns, categories).labels, knn.labels)
    if patterns.levels and not Metric(knn.predictor.metric).kind.takes_nominal:
        raise KnnPraatError(
            f"The {knn.predictor.metric} metric needs numbers, but {listed(patterns.levels)} "
            f"holds nominal values. Choose another {option('metric')}."
        )
    new = bare(comparable(knn, patterns, labels, context))
    usable = answerable(new, bool(knn.step(Filling))) & present(labels)
    remarks.require_usable(usable, "Skipped", context)
    remarks.on_gaps(usable & ~new.complete, context)
    remarks.on_lookalike_labels(knn.labels + labels, context)
    rows = np.flatnonzero(usable)
    new = new if usable.all() else new.take(rows)
    return replace(
        knn,
        patterns=stacked(knn.patterns, new) if knn.patterns else new,
        labels=knn.labels + pick(labels, rows),
        source_rows=np.append(knn.source_rows, knn.rows_offered + rows),
        rows_offered=knn.rows_offered + len(patterns),
        discarded_by=np.append(knn.discarded_by, np.zeros_like(rows)),
        label_column=knn.label_column or categories.column,
        steps=[replace(it, origin="") if isinstance(it, Reading) else it for it in knn.steps],
        offered_ids=np.append(knn.offered_ids, patterns.row_ids),
    )
