"""Drawing objects: which picture a selection asks for, and where it goes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from typing import Annotated, Any, NamedTuple, get_args

from knnpraat.commands.context import DEFAULT_CONTEXT, Context
from knnpraat.commands.declaration import Group, command
from knnpraat.commands.files import require_no_workspace
from knnpraat.commands.results import Named
from knnpraat.commands.setting_types import LargestK, Neighbours, Validating, Voting
from knnpraat.commands.settings import About
from knnpraat.engine.resampling import Method
from knnpraat.engine.vote import Vote
from knnpraat.errors import KnnPraatError, missing_extra
from knnpraat.objects import (
    KNN,
    Categories,
    Configuration,
    Confusion,
    Dissimilarity,
    FeatureWeights,
    PatternList,
    PraatObject,
)
from knnpraat.wording import listed

FORMATS = ("png", "svg", "pdf")


class Kind(StrEnum):
    AUTOMATIC = "automatic"
    SCATTER = "scatter"
    REGIONS = "regions"
    ACCURACY = "accuracy"
    CONFUSION = "confusion"
    WEIGHTS = "weights"
    MAP = "map"


class Recipe(NamedTuple):
    subjects: tuple[type[PraatObject], ...]
    companion: type[PraatObject] | None = None
    settings: tuple[str, ...] = ()

    @property
    def needs(self) -> str:
        subject = listed((f"a {kind.__name__}" for kind in self.subjects), "or")
        return subject + (f" and optionally a {self.companion.__name__}" if self.companion else "")


_RECIPES = {
    Kind.SCATTER: Recipe((PatternList,), Categories, ("x", "y")),
    Kind.REGIONS: Recipe((KNN,), FeatureWeights, ("x", "y", "k", "vote")),
    Kind.ACCURACY: Recipe((KNN,), FeatureWeights, ("k_max", "method")),
    Kind.CONFUSION: Recipe((Confusion,)),
    Kind.WEIGHTS: Recipe((FeatureWeights,)),
    Kind.MAP: Recipe((Configuration, Dissimilarity), Categories, ("x", "y")),
}


def _for_one_kind(shared: Any, help: str) -> About:
    """A setting of other commands, with its limits and spellings, that a script may leave off."""
    about: About = get_args(shared)[1]
    return replace(about, help=help, extension=True)


_K = _for_one_kind(Neighbours, "For regions: how many neighbours count. Default: the KNN's, or 1.")
_VOTE = _for_one_kind(Voting, "For regions. Default: the KNN's, or inverse-squared-distance.")
_K_MAX = _for_one_kind(LargestK, "For accuracy: the largest k. Default: 50.")
_METHOD = _for_one_kind(Validating, "For accuracy. Default: leave-one-out.")


@command("Plot", group=Group.FILES, example="train -o vowels.png")
def plot(
    *objects: PraatObject,
    output: Annotated[Path, About("The .png, .svg or .pdf file to write.", flag="-o")],
    force: Annotated[bool, About("Replace the file if it exists.", extension=True)] = False,
    kind: Annotated[Kind, About("Which picture to draw.", extension=True)] = Kind.AUTOMATIC,
    x: Annotated[str, About("The feature across, by name or number.", extension=True)] = "",
    y: Annotated[str, About("The feature upwards, by name or number.", extension=True)] = "",
    k: Annotated[int | None, _K] = None,
    vote: Annotated[Vote | None, _VOTE] = None,
    k_max: Annotated[int | None, _K_MAX] = None,
    method: Annotated[Method | None, _METHOD] = None,
    x_label: Annotated[str, About('The title across, such as "F2 (Hz)".', extension=True)] = "",
    y_label: Annotated[str, About("The title upwards.", extension=True)] = "",
    dpi: Annotated[int, About("Pixels per inch.", 50, 1200, extension=True)] = 300,
    context: Context = DEFAULT_CONTEXT,
) -> None:
    """Draw objects as a PNG, SVG or PDF figure.

    A PatternList gives a scatter, labelled if a Categories comes with it. A KNN, with or without
    FeatureWeights, gives its decision regions, or with --kind accuracy its accuracy against k.
    A Confusion gives a heat map, and FeatureWeights give bars. A Dissimilarity or Configuration
    gives a map, which a Categories can label.
    """
    format = _format_of(output, force, context)
    names = context.names or [""] * len(objects)
    kind, drawn = _choose([Named(*it) for it in zip(names, objects, strict=True)], kind, context)
    given = {"x": x, "y": y, "k": k, "vote": vote, "k_max": k_max, "method": method}
    settings = _settings_for(kind, drawn[0].object, given, context)
    if find_spec("matplotlib") is None:
        raise missing_extra("Pictures need matplotlib", "plot")

    from knnpraat.commands.shared import classifier_pictures, pictures
    from knnpraat.formats.disk import written_whole
    from knnpraat.plots.canvas import Drawing, Page, render

    painters: dict[Kind, Callable[..., Drawing]] = {
        Kind.SCATTER: pictures.scatter,
        Kind.REGIONS: classifier_pictures.regions,
        Kind.ACCURACY: classifier_pictures.accuracy,
        Kind.CONFUSION: pictures.confusion,
        Kind.WEIGHTS: pictures.bars,
        Kind.MAP: pictures.mds_map,
    }
    drawing = painters[kind](*(it.object for it in drawn), **settings, context=context)
    picture = render(drawing, Page(format, dpi, x_label, y_label))
    with written_whole(output) as draft:
        draft.write_bytes(picture.content)
    if picture.missing_signs:
        context.note(
            f"The picture's fonts lack {listed(picture.missing_signs)}, so boxes stand in. "
            "Use labels in Latin, Greek, Cyrillic or IPA letters."
        )
    context.detail(f"Drew {_listed(drawn)} to {output} ({kind}).")


def _format_of(file: Path, force: bool, context: Context) -> str:
    """The format that a file's name asks for, once it is sure that a picture may go there."""
    format = file.suffix.lower().removeprefix(".")
    if format not in FORMATS or file.is_dir():
        endings = listed((f".{it}" for it in FORMATS), "or")
        raise KnnPraatError(f'Cannot draw to "{file}". Name a file that ends in {endings}.')
    require_no_workspace(file, context)
    if file.exists() and not force:
        raise KnnPraatError(f"{file} exists already. Use --force to replace it, or another name.")
    return format


def _choose(given: list[Named], asked: Kind, context: Context) -> tuple[Kind, list[Named]]:
    """The first picture that leaves out no object, but for namesakes of those that it shows.

    A bare name brings along all objects of that name, whether the user thought of them or not.
    """
    kinds = list(_RECIPES) if asked is Kind.AUTOMATIC else [asked]
    for kind, drawn in _readings(given, kinds):
        rest = [it for it in given if not any(it is other for other in drawn)]
        if all(it.name and it.name in {other.name for other in drawn} for it in rest):
            if rest:
                context.note(f"Left out {_listed(rest)}. To draw another, name it as Type:name.")
            return kind, drawn
    needs = "; or ".join(dict.fromkeys(_RECIPES[kind].needs for kind in kinds))
    picture = "A picture" if asked is Kind.AUTOMATIC else f'The kind "{asked}"'
    raise KnnPraatError(f"{picture} needs {needs}, but got {_listed(given)}.")


def _readings(given: list[Named], kinds: Sequence[Kind]) -> Iterator[tuple[Kind, list[Named]]]:
    """Each picture that some of the objects can make, with those objects."""
    for subject, kind in product(given, kinds):
        recipe = _RECIPES[kind]
        if isinstance(subject.object, recipe.subjects):
            pairs = [[subject, it] for it in given if type(it.object) is recipe.companion]
            yield from ((kind, drawn) for drawn in pairs or [[subject]])


def _settings_for(
    kind: Kind, subject: PraatObject, given: dict[str, Any], context: Context
) -> dict[str, Any]:
    """Those that this kind of picture takes, with a KNN's own defaults for any not given."""
    remembered = subject.defaults if isinstance(subject, KNN) else {}
    settings = remembered | {name: value for name, value in given.items() if value}
    taken = _RECIPES[kind].settings
    idle = [
        name for name in settings if name not in taken and settings[name] != remembered.get(name)
    ]
    if idle:
        words = listed((f'"{name.replace("_", " ")}"' for name in idle), "or")
        context.note(f'The kind "{kind}" has no use for {words}. --kind picks another picture.')
    return {name: settings[name] for name in taken if name in settings}


def _listed(objects: Sequence[Named]) -> str:
    return listed(f"{item.type_name} {name}".strip() for name, item in objects)
