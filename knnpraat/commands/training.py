"""From labelled rows to a tuned classifier, in one step."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np

from knnpraat.commands import preparation
from knnpraat.commands.context import DEFAULT_CONTEXT, Context
from knnpraat.commands.declaration import Group, command, declaration_of
from knnpraat.commands.importing import import_table
from knnpraat.commands.learning import extended
from knnpraat.commands.results import Named, Report
from knnpraat.commands.setting_types import (
    ByColumn,
    ClassPriors,
    HoldOut,
    Incomplete,
    Permutations,
    SearchScore,
    Seed,
    Task,
    TaskChoice,
    Validating,
    WithinColumn,
)
from knnpraat.commands.settings import About
from knnpraat.commands.shared.cautions import cautions
from knnpraat.commands.shared.classifier import Classifier, instances_of
from knnpraat.commands.shared.held_out import HeldOut, Study, held_out
from knnpraat.commands.shared.new_tables import imported, lasting_options, origin
from knnpraat.commands.shared.normalizing import Normalization
from knnpraat.commands.shared.scorecard import WithScore
from knnpraat.commands.shared.summary import choice_text, estimate_text
from knnpraat.commands.shared.targets import task_of
from knnpraat.commands.shared.tuning import tuned
from knnpraat.engine.distances import Metric
from knnpraat.engine.distances.scales import Scale
from knnpraat.engine.parallel import stage
from knnpraat.engine.resampling import FOLDS
from knnpraat.engine.vote import Vote, require_k
from knnpraat.errors import KnnPraatError
from knnpraat.objects import KNN, Categories, PatternList
from knnpraat.objects.data_frames import Source
from knnpraat.options import option
from knnpraat.wording import listed

_CHOSEN = " Default: the best by validation."


@dataclass
class Trained(WithScore):
    chosen: dict[str, Any]  # the scale, metric, k and vote
    taken: dict[str, Any] | None = None  # from a table, as import tells it


@command("Train", group=Group.FIRST_STEPS, extension=True, example="train -k 5", makes="{patterns}")
def train(
    patterns: PatternList,
    categories: Categories,
    *,
    estimate: Annotated[bool, About("Whether to estimate the score on new data.")] = True,
    k: Annotated[int | None, About("How many neighbours count." + _CHOSEN, 1)] = None,
    vote: Annotated[Vote | None, About("How a vote falls with distance." + _CHOSEN)] = None,
    scale: Annotated[Scale | None, About("The features' common scale." + _CHOSEN)] = None,
    metric: Annotated[Metric | None, About("The kind of distance." + _CHOSEN)] = None,
    normalize: Annotated[
        Normalization | None, About("Normalize each speaker, here and in every new table.")
    ] = None,
    columns: Annotated[
        Sequence[str], About("The features to normalize. Default: as for normalize.")
    ] = (),
    priors: ClassPriors = None,
    score: SearchScore = None,
    task: TaskChoice = None,
    method: Validating = None,
    hold_out: HoldOut = None,
    incomplete: Annotated[
        Incomplete, About("What to do with a row that lacks some features.")
    ] = Incomplete.FILL,
    by: ByColumn = None,
    within: WithinColumn = None,
    permutations: Permutations = 0,
    seed: Seed = 0,
    context: Context = DEFAULT_CONTEXT,
) -> KNN:
    """Make the best classifier that the data allow, and say how good it is.

    It chooses the space, k and the vote by validation, with speakers held out. The estimate makes
    that choice anew in each fold, so it holds for new data. If the labels are many different
    numbers, the KNN predicts a number.
    """
    if columns and not normalize:
        raise KnnPraatError(
            f"{option('columns')} goes with {option('normalize')}. To choose the features, "
            f"use {option('features')}."
        )
    if not estimate and (by or within or permutations):
        raise KnnPraatError(
            f"{option('by')}, {option('within')} and {option('permutations')} are about the "
            f"estimate. Leave out {option('estimate', False)}."
        )
    if normalize:
        patterns = preparation.normalize(
            patterns, method=normalize, columns=columns, context=context
        )
    given = {"vote": vote, "priors": priors, "score": score, "method": method, "hold_out": hold_out}
    empty = KNN(
        scale=scale or Scale.NONE,
        metric=metric or Metric.EUCLIDEAN,
        defaults={name: str(it) for name, it in given.items() if it} | ({"k": k} if k else {}),
        fills_gaps=incomplete is Incomplete.FILL,
        weighs_nominal=bool(patterns.levels),
        tuned=_left_open(patterns, scale, metric, k, vote),
        normalizes=bool(patterns.normalization),
    )
    knn = _shuffled(extended(empty, patterns, categories, context), seed)
    if estimate and knn.size == 1:
        raise KnnPraatError(
            "There is only one labelled row, so none is left to estimate a score on. Give more "
            f"rows, or use {option('estimate', False)}."
        )
    if estimate and len(set(knn.labels)) == 1:
        raise KnnPraatError(
            f'Every row has the label "{knn.labels[0]}", so there is nothing to tell apart. '
            f"Check {option('label')} and {option('where')}."
        )
    knn.defaults["task"] = task_of(knn, task).value
    context.used({"task": knn.defaults["task"]})
    if task is None and knn.defaults["task"] == Task.REGRESSION:
        context.detail(
            "The labels are many different numbers, so this is a regression. If they are the codes "
            f"of classes, use {option('task', 'classification')}."
        )
    study = Study(by=by, within=within, permutations=permutations, seed=seed)
    # The estimate comes first, as most mistakes in the settings show there.
    found = _estimate(knn, study, context) if estimate else None
    progress = stage(context.progress, FOLDS, FOLDS + 1) if estimate else context.progress
    knn = tuned(knn, context._replace(progress=progress), quiet=estimate)
    require_k(int(knn.defaults["k"]), knn.size)
    if found:
        for caution in cautions(found):
            context.note(caution)
    context.report(_summary(knn, found))
    knn.estimate = found and found.card
    return knn


@command(
    "Train on table",
    group=Group.FIRST_STEPS,
    extension=True,
    subcommand="train",
    example="data/vowels-train.csv --label Vowel --name vowels",
    makes="untitled",
    adopts=(train, import_table),
)
def train_on_table(
    *,
    files: Annotated[Sequence[Source], About("The files; - is standard input.", argument=True)],
    label: Annotated[str | None, About("The column to predict: COLUMN or COLUMN:REGEX.")] = None,
    context: Context = DEFAULT_CONTEXT,
    **settings: Any,
) -> Named:
    """Give it a table and --label, with any of import's options, or else name objects."""
    training = {name: settings.pop(name) for name in declaration_of(train).settings}
    reading = settings | {"label": label}
    reports: list[Report] = []
    context, report = context._replace(report=reports.append), context.report
    name, patterns, categories = imported(files, reading, context)
    if categories is None:
        raise KnnPraatError(
            f"Name the column that is to be predicted, with {option('label')}. The table has "
            f"{listed(patterns.table_order, most=40)}."
        )
    knn = train(patterns, categories, **training, context=context)
    knn.table_options = lasting_options(reading)
    knn.origin = origin(files, settings["where"])
    taken, trained = reports
    assert isinstance(trained, Trained)
    took = taken.text
    if knn.defaults["task"] == Task.REGRESSION:
        took = re.sub(r"(?<=\d) classes(?=[,;])", " different values", took, count=1)
    report(replace(trained, text=f"{took}\n{trained.text}", taken=taken.as_json()))
    return Named(name, knn)


def _left_open(
    patterns: PatternList,
    scale: Scale | None,
    metric: Metric | None,
    k: int | None,
    vote: Vote | None,
) -> list[str]:
    any_scale = not scale and not patterns.nominal.all()
    is_open = {
        "scale": any_scale and (not metric or metric.kind.takes_weights),
        "metric": any_scale and not metric,
        "k": not k,
        "vote": not vote,
    }
    return [name for name, holds in is_open.items() if holds]


def _shuffled(knn: KNN, seed: int) -> KNN:
    """By the rows' own content, so that the order of the table has no say in the folds."""
    by_content = np.argsort(instances_of(knn).row_ids, kind="stable")
    return knn.take(np.random.RandomState(seed).permutation(by_content))


def _estimate(knn: KNN, study: Study, context: Context) -> HeldOut:
    # What validation works out are no settings of train: given to it, they would be fixed.
    def used(found: dict[str, Any]) -> None:
        context.used({name: found[name] for name in ("validation", "folds") if name in found})

    def progress(fraction: float) -> None:
        context.progress(fraction * FOLDS / (FOLDS + 1))

    told = context._replace(used=used, progress=progress)
    return held_out(Classifier(knn, None, told, regression=task_of(knn) is Task.REGRESSION), study)


def _summary(knn: KNN, found: HeldOut | None) -> Trained:
    chosen = {"scale": knn.scale, "metric": knn.metric}
    chosen_rule = {name: knn.defaults[name] for name in ("k", "vote")}
    if found is None:
        return Trained(None, choice_text(knn), None, chosen | chosen_rule)
    card = found.card
    text = f"{choice_text(knn, found.within)}\n{estimate_text(found)}"
    grids = [card.overview(), *card.class_table(), *card.grids]
    return Trained(card.value, text, card, chosen | chosen_rule, grids=grids)
