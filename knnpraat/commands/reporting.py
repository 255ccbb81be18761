"""A whole study as one web page."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from knnpraat.commands.declaration import command
from knnpraat.commands.files import require_room
from knnpraat.commands.setting_types import (
    ByColumn,
    ClassPriors,
    Force,
    HoldOut,
    NeighbourCount,
    Permutations,
    Seed,
    TaskChoice,
    Validating,
    Voting,
    WithinColumn,
)
from knnpraat.commands.settings import About
from knnpraat.commands.signature import Group
from knnpraat.context import DEFAULT_CONTEXT, Context
from knnpraat.errors import KnnPraatError
from knnpraat.objects import KNN, FeatureWeights
from knnpraat.reporting.page import study_page
from knnpraat.reporting.summary import estimate_text
from knnpraat.study.classifier import Classifier
from knnpraat.study.held_out import Study, held_out
from knnpraat.study.scorecard import WithScore


@command("Report", group=Group.EVALUATION, extension=True, example="vowels -o study.html")
def report(
    knn: KNN,
    weights: FeatureWeights | None = None,
    *,
    output: Annotated[Path, About("The .html file to write.", flag="-o")],
    method: Validating = None,
    hold_out: HoldOut = None,
    k: NeighbourCount = None,
    vote: Voting = None,
    priors: ClassPriors = None,
    by: ByColumn = None,
    within: WithinColumn = None,
    permutations: Permutations = 0,
    task: TaskChoice = None,
    seed: Seed = 0,
    force: Force = False,
    context: Context = DEFAULT_CONTEXT,
) -> WithScore:
    """Write a classifier's held-out score as a web page, with all that a paper needs.

    The one file opens offline. It has the data, the score, tables, figures, and a methods paragraph
    with the settings that were used and the literature to cite.
    """
    from knnpraat.formats.disk import written_whole

    if output.suffix.lower() not in (".html", ".htm"):
        raise KnnPraatError(f"A report is a web page, so {output} must end in .html.")
    require_room(output, force, context)
    notes: list[str] = []

    def note(text: str, tell: Callable[[str], None] = context.note) -> None:
        notes.append(text)
        tell(text)

    context = context._replace(note=note)
    classifier = Classifier(knn, weights, context, task=task, k=k, vote=vote, priors=priors)
    study = Study(method, hold_out, by, within, permutations, seed)
    found = held_out(classifier, study)
    page = study_page(found, study, notes, context)
    with written_whole(output) as draft:
        draft.write_text(page, encoding="utf-8", errors="backslashreplace")
    return WithScore(found.card.value, f"{estimate_text(found)}\nWrote {output}.", found.card)
