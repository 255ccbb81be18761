"""Changing a classifier without teaching it anything."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from knnpraat.commands.context import DEFAULT_CONTEXT, Context
from knnpraat.commands.declaration import Group, command
from knnpraat.commands.results import Report
from knnpraat.commands.setting_types import ClassPriors, NeighbourCount, Seed, Voting
from knnpraat.commands.settings import About
from knnpraat.commands.shared import emulation
from knnpraat.commands.shared.classifier import instances_of
from knnpraat.engine.vote import require_k
from knnpraat.errors import KnnPraatError
from knnpraat.objects import KNN, Pruning
from knnpraat.options import option
from knnpraat.wording import listed


@dataclass
class Pruned(Report):
    discarded: int
    size: int


@command(
    "Shuffle", group=Group.MODIFICATION, example="vowels --seed 7", changes=True, emulates=True
)
def shuffle(knn: KNN, *, seed: Seed = 0, context: Context = DEFAULT_CONTEXT) -> KNN:
    """Put the instances in a random order.

    The order matters to 10-fold validation and to pruning, and to nothing else.
    """
    emulation.unavailable("a random order", emulation.UNSEEDED, context)
    return knn.take(np.random.RandomState(seed).permutation(len(instances_of(knn))))


@command("Prune", group=Group.MODIFICATION, example="vowels -k 3", changes=True, emulates=True)
def prune(
    knn: KNN,
    *,
    noise: Annotated[float, About("The chance that a noisy instance goes.", 0, 1)] = 1,
    redundancy: Annotated[float, About("The chance that a redundant one goes.", 0, 1)] = 1,
    k: NeighbourCount = None,
    seed: Seed = 0,
    context: Context = DEFAULT_CONTEXT,
) -> KNN:
    """Discard noisy and redundant instances (C-Pruner).

    The classifier remembers them for validation alone, so that its estimates stay honest.
    """
    from knnpraat.engine.steps.prune import PruningRound

    why = "its cover sets were empty and its order random"
    model = emulation.own_classifier(knn, None, context, "Prune", why, k=k).model()
    k = model.rule.k
    require_k(k, knn.size - 1)
    context.used({"k": k})
    pruning = PruningRound(noise, redundancy, k, seed, knn.rows_offered)
    keep = pruning.keeps(model.data, model.fitted_distance(), context.progress)
    discarded = np.flatnonzero(knn.kept)[~keep]
    count, size = len(discarded), knn.size - len(discarded)
    context.detail(f"k = {k}, noise {noise:g}, redundancy {redundancy:g}")
    text = f"{count} instances discarded. \nSize of new instance base: {size}"
    context.report(Pruned(count, text, count, size))
    if count == 0:
        return knn.copy()
    prunings = [*knn.prunings, Pruning(*pruning)]
    discarded_by = knn.discarded_by.copy()
    discarded_by[discarded] = len(prunings)
    return replace(knn, prunings=prunings, discarded_by=discarded_by)


@command("Reset", group=Group.MODIFICATION, example="vowels", changes=True)
def reset(knn: KNN, *, context: Context = DEFAULT_CONTEXT) -> KNN:
    """Empty a classifier. Its scale, metric and defaults stay."""
    if knn.normalizes:
        context.note("Its normalization goes with its instances: it will learn rows as they are.")
    return knn.emptied()


@command(
    "Set defaults",
    group=Group.MODIFICATION,
    extension=True,
    example="vowels -k 5 --vote flat",
    changes=True,
)
def set_defaults(
    knn: KNN,
    *,
    k: NeighbourCount = None,
    vote: Voting = None,
    priors: ClassPriors = None,
    context: Context = DEFAULT_CONTEXT,
) -> KNN:
    """Give a classifier its own default k, vote or priors.

    They travel with it, and count wherever a command on it is not given them. A classifier from
    train makes its other choices anew.
    """
    given = {"k": k, "vote": vote and vote.value, "priors": priors and priors.value}
    defaults = {name: value for name, value in given.items() if value}
    if not defaults:
        raise KnnPraatError(f"Give {listed(map(option, given), 'or')}.")
    if k is not None:
        require_k(k, knn.size or k)
    tuned = [name for name in knn.tuned if name not in defaults]
    knn = replace(knn, defaults=knn.defaults | defaults, tuned=tuned)
    if tuned and knn.patterns:
        from knnpraat.commands.shared.tuning import retuned

        return retuned(knn, context)
    return knn
