"""What may go to Praat, which works out of our sight. All that is not listed here stays out.

The lists hold for the Praat inside the Parselmouth that pyproject.toml pins. A test goes through
all of that Praat's fixed menu commands and functions.
"""

from __future__ import annotations

import re
from functools import cache, lru_cache

from knnpraat.errors import KnnPraatError
from knnpraat.script.functions import arrays, borrowed, dates, numbers, random, texts
from knnpraat.script.parselmouth import praat
from knnpraat.script.session import Session

# Every command that starts with one of these creates, reads, queries or changes objects.
_VERBS = """
    Align Append Apply Are Autocorrelate Average Calculator Centralize Centre Cepstral Change
    Circular Clone Collapse Collect Combine Compare Compress Compute Concatenate Condense
    Confidence Conflate Convert Convex Convolve Correlate Count Cross-correlate Cut De-emphasize
    Deepen Derivative Detrend Diagonalize Difference Divide Double Down Duplicate Eigen End Equal?
    Equalize Estimate Evaluate Extend Extract Fade Fill Filter Find First Fit Flatten Formula
    Generate Genericize Get Group Has High-pass Improve Increase Info Input Inputs Insert
    Interleave Interpolate Intersection Into Invert Is Join Jump Kill LPC Learn Lengthen List Map
    Measure Merge Mix Modify Monotone Multiply Nativize Next Nodes Normalize Override Path Permute
    Polish Pool Power Pre-emphasize Predict Previous Project Randomize Read Reduce Reflect Reject
    Remove Replace Report Resample Reset Reverse Rotate Rows Salesperson Sample Scale Set Shift
    Simplify Smooth Solve Sort Split Spread Standardize Start Stylize Subtract Sum Swap Synthesize
    Tabulate To Track Translate Transplant Transpose Trim Union Unmix Up Update Voice Weights Zero
"""
# These verbs also start commands of Praat's program, so the rest of the title counts too.
_PHRASES = (
    r"Add( (.* )?(points?|tiers?|(anti)?formant|node|connection|word|context|VocalTract))?",
    r"Add (items to set|to ExcitationList)",
    r"Copy channel ranges",
    r"Create (?!C |.*Editor).*",
    r"Edit (ranking|constraint|external electrode names)",
    r"Open long sound file",
    r"(Save|Write) .*\bfile( without Sound)?",
    r"Search column",
    r"Select (all weights|biases|rows where column|(columns|rows) where .*)",
    r"Show (one file )?as code",
    r"Speech output settings",
)
_ON_OBJECTS = re.compile(
    "|".join([*(rf"{re.escape(verb)}( .*)?" for verb in _VERBS.split()), *_PHRASES])
)
# With a colon, dots or a line break, a title could bring arguments of its own.
_TITLE = re.compile(r"(?:[\w ()&,/?'+*^-]|\.(?!\.))+", re.ASCII)

_CALL = re.compile(r"([A-Za-z][A-Za-z0-9_.]*+[$#]*+)[^!-~]*+[(:]")
_GRAMMAR = """
    and or not div mod if then else fi endif from to pi e undefined
    x y row col row$ col$ self self$ Self Self$ object object$ nrow ncol nx ny dx dy
    xmin xmax ymin ymax sumOver
"""
_ONLY_LOOKING = """
    environment$ fileNames$# fileReadable folderNames$# info$ numberOfSelected objectsAreIdentical
    readFile readFile$ readLinesFromFile$# selected selected# selected$ stopwatch variableExists
"""
NO_EFFECT = frozenset([*_GRAMMAR.split(), *_ONLY_LOOKING.split()]).union(
    random.DRAWING, *(it.FUNCTIONS for it in (arrays, borrowed, dates, numbers, texts))
)


@cache
def is_title(text: str) -> bool:
    return bool(_TITLE.fullmatch(text))


@cache
def works_on_objects(title: str) -> bool:
    return is_title(title) and bool(_ON_OBJECTS.fullmatch(title))


def require_no_effect(text: str, session: Session) -> None:
    """For any text that Praat might compute."""
    praat.require_characters(text)
    if not session.allow_system and (function := _effect_in(text)):
        raise KnnPraatError(
            f'"{function}" does more than compute, so a formula for Praat may not call it. '
            f"If you trust the script, add {session.option('allow_system', True)}."
        )


def computes_alike(formula: str) -> bool:
    """Whether Praat has all its functions, and none of them is random or has an effect."""
    names = _CALL.findall(formula)
    return "random" not in formula and all(it in NO_EFFECT and praat.knows_word(it) for it in names)


@lru_cache(1000)
def _effect_in(text: str) -> str:
    """A word that Praat does not know is no function, but perhaps a label: `a:`, `pause (long)`."""
    names = (name for name in _CALL.findall(text) if name not in NO_EFFECT)
    return next(filter(praat.knows_word, names), "")
