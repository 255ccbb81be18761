"""Structure in patterns without labels: clusters, dissimilarities and maps."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.commands.context import DEFAULT_CONTEXT, Context
from knnpraat.commands.declaration import Group, command
from knnpraat.commands.results import Report
from knnpraat.commands.setting_types import ScaleChoice, Seed, unless_weighted
from knnpraat.commands.settings import About
from knnpraat.commands.shared import emulation, remarks
from knnpraat.commands.shared.classifier import Answers
from knnpraat.commands.shared.columns import weights_for
from knnpraat.engine import kmeans, mds
from knnpraat.engine.dataset import Dataset
from knnpraat.engine.distances.euclidean import Euclidean
from knnpraat.engine.distances.scales import Scale
from knnpraat.engine.poll import Predictions
from knnpraat.errors import KnnPraatError
from knnpraat.objects import Categories, Configuration, Dissimilarity, FeatureWeights, PatternList
from knnpraat.wording import counted, listed, number_text, numerals

MOST_DISSIMILAR_ROWS = 20_000
MOST_SCALED_ITEMS = 5_000

Dimensions = Annotated[int, About("How many axes the map has.", minimum=1)]
Tolerance = Annotated[float, About("Stop once the stress gains less than this.", minimum=0)]
Iterations = Annotated[int, About("The most iterations.", minimum=0)]


@dataclass
class Clusters(Report):
    squared_distance: float
    ratio: float


@dataclass
class Stress(Report):
    stress: float


@command(
    "To Categories (cluster)",
    "To Categories",
    group=Group.PROCESSING,
    example="train -k 10 --name clusters",
    makes="Output",
    emulates=True,
)
def to_categories_cluster(
    patterns: PatternList,
    weights: FeatureWeights | None = None,
    *,
    k: Annotated[int, About("How many clusters.", minimum=1)] = 1,
    ratio: Annotated[float, About("The least size of a cluster, over the largest's.", 0, 1)] = 1e-7,
    reseeds: Annotated[int, About("The most further starts to reach that ratio.", 0)] = 1000,
    restarts: Annotated[int, About("How many starts to keep the best of.", 1, extension=True)] = 10,
    seed: Seed = 0,
    scale: ScaleChoice = Scale.NONE,
    context: Context = DEFAULT_CONTEXT,
) -> Categories:
    """Sort patterns into k clusters (k-means)."""
    emulation.unavailable("k-means", emulation.UNSEEDED, context)
    if patterns.levels:
        raise KnnPraatError(
            f"k-means takes means, and the nominal values in {listed(patterns.levels)} have none. "
            "Import the table without them."
        )
    rows = np.flatnonzero(patterns.complete)
    if len(rows) == 0:
        raise KnnPraatError(
            f"No row has every feature ({counted(len(patterns), 'row')} in all). "
            "Import the table without the feature that is missing."
        )
    remarks.on_unanswered(patterns.complete, False, context)
    points = patterns.values.take(rows, axis=0)
    distance = _euclidean(points, patterns, weights, scale)
    points = distance.prepare(points)
    axes = distance.embedding(points)
    runs = kmeans.Restarts(restarts, ratio, reseeds, seed)
    found = kmeans.cluster(axes(points), k, runs, context.progress)
    found = found._replace(squared_distance=found.squared_distance * axes.unit**2)
    if found.ratio < ratio:
        context.note(
            f"No run reached the ratio {ratio:g}; this is the most even, at {found.ratio:.4g}."
        )
    sizes = listed(np.bincount(found.clusters).tolist())
    context.detail(f"Cluster sizes: {sizes}. Squared distance: {found.squared_distance:.8g}.")
    context.report(Clusters(None, "", found.squared_distance, found.ratio))
    clusters = Predictions(found.clusters, np.empty((len(rows), 0)))
    return Answers(clusters, rows, len(patterns), patterns.row_ids, numerals(k)).categories()


def _euclidean(
    points: Floats, patterns: PatternList, weights: FeatureWeights | None, scale: Scale
) -> Euclidean:
    distance = Euclidean(Dataset.of(points, nominal=patterns.nominal), scale)
    factors = weights_for(weights, patterns)
    return distance if factors is None else distance.weighted(factors)


@command(
    "To Dissimilarity", group=Group.PROCESSING, example="train", makes=unless_weighted("{patterns}")
)
def to_dissimilarity(
    patterns: PatternList,
    weights: FeatureWeights | None = None,
    *,
    scale: ScaleChoice = Scale.NONE,
    context: Context = DEFAULT_CONTEXT,
) -> Dissimilarity:
    """Measure the distance between every two patterns."""
    count = len(patterns)
    if count == 0:
        raise KnnPraatError("The PatternList has 0 rows, so there is nothing to measure.")
    if count > MOST_DISSIMILAR_ROWS:
        raise KnnPraatError(
            f"A Dissimilarity of {count:,} rows would need {8 * count**2 / 1e9:.1f} GB of memory; "
            f"the limit is {MOST_DISSIMILAR_ROWS:,} rows. `split` can draw a sample."
        )
    if not patterns.complete.all():
        raise KnnPraatError(
            f"Row {patterns.complete.argmin() + 1} has a missing value, so it has no distances. "
            "Leave out or mend the incomplete rows."
        )
    distance = _euclidean(patterns.values, patterns, weights, scale)
    names = patterns.row_names or numerals(count)
    result = Dissimilarity(np.broadcast_to(0.0, (count, count)), names, names)
    mds.fill_distances(result.values, patterns.values, distance, context.progress)
    return result


@command(
    "To Configuration",
    group=Group.PROCESSING,
    extension=True,
    example="Dissimilarity:train",
    makes="{dissimilarity}",
)
def to_configuration(
    dissimilarity: Dissimilarity,
    *,
    dimensions: Dimensions = 2,
    model: Annotated[
        mds.Transformation, About("What of the dissimilarities to keep.")
    ] = mds.Transformation.MONOTONE,
    tolerance: Tolerance = 1e-7,
    iterations: Iterations = 300,
    context: Context = DEFAULT_CONTEXT,
) -> Configuration:
    """Lay out dissimilar items as a map (MDS).

    It prints stress-1, which is 0 for a map that keeps the dissimilarities perfectly.
    """
    how = mds.Layout(dimensions, model, tolerance, iterations)
    configuration, stress = scaled(dissimilarity, how, context)
    context.report(Stress(stress, f"{number_text(stress)} (stress-1)", stress))
    return configuration


def scaled(
    dissimilarity: Dissimilarity, how: mds.Layout, context: Context
) -> tuple[Configuration, float]:
    values = dissimilarity.values
    rows, columns = values.shape
    if rows != columns or not how.dimensions <= rows <= MOST_SCALED_ITEMS:
        raise KnnPraatError(
            f"A map of {counted(how.dimensions, 'dimension')} needs a square Dissimilarity of "
            f"{how.dimensions} to {MOST_SCALED_ITEMS:,} items, and this one is {rows} by {columns}."
        )
    if len(unusable := np.argwhere(~(np.isfinite(values) & (values >= 0)))):
        row, column = unusable[0]
        raise KnnPraatError(
            f"The dissimilarity in row {row + 1}, column {column + 1} is "
            f"{number_text(values[row, column])}; each must be a number of at least 0."
        )
    points, stress = mds.scale(values, how, context.progress)
    axes = [f"dimension {number + 1}" for number in range(how.dimensions)]
    return Configuration(points, dissimilarity.row_labels, axes), stress
