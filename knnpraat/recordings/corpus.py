"""Reading and checking all recordings, before the long work of measuring starts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from knnpraat.engine.parallel import in_threads
from knnpraat.errors import KnnPraatError, missing_extra
from knnpraat.formats.praat.textgrid import read_textgrid
from knnpraat.formats.recordings import Pair, find_pairs
from knnpraat.objects.recipe import Measuring
from knnpraat.options import option
from knnpraat.recordings.sounds import checked_sound
from knnpraat.recordings.tiers import TierError, named_tiers, token_tiers
from knnpraat.recordings.tokens import SILENCE_MARKS, Recording, Token, tier_tokens
from knnpraat.wording import counted

# A token is held in memory whole while it is measured.
LONGEST_TOKEN = 120
# Aligners round the end of a sound to their own frames, so a token may overrun by so many seconds.
_ROUNDING = 0.02


@dataclass
class Corpus:
    recordings: list[Recording] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)
    silences: Counter[str] = field(default_factory=Counter)  # how often each mark was no token
    problems: list[str] = field(default_factory=list)  # a sentence on each file that is left out


def read_corpus(
    paths: Sequence[Path], settings: Measuring, skip_bad: bool, literal_labels: bool
) -> Corpus:
    """List the tokens of all recordings. Unless `skip_bad`, refuse with every bad file's name.

    With `literal_labels`, marks for silence are tokens like any other.
    """
    if not all(map(find_spec, ("soundfile", "parselmouth", "loky"))):
        raise missing_extra("Measuring recordings needs the extra for audio", "audio")

    def attempt(pair: Pair) -> tuple[Recording, list[Token]] | KnnPraatError:
        try:
            return _read(pair, settings, literal_labels)
        except KnnPraatError as error:
            return error

    pairs, problems = find_pairs(paths)
    results = list(in_threads(attempt, pairs))
    if results and all(isinstance(it, TierError) for it in results):
        raise KnnPraatError(results[0])  # the setting is at fault, and not the files
    corpus = Corpus(problems=problems)
    for result in results:
        if isinstance(result, KnnPraatError):
            problems.append(str(result))
            continue
        recording, tokens = result
        corpus.recordings.append(recording)
        corpus.tokens += (it for it in tokens if not _is_silence(it, literal_labels))
        corpus.silences.update(it.label for it in tokens if _is_silence(it, literal_labels))
    if problems and not (skip_bad and corpus.recordings):
        raise _refusal(problems, can_go_on=bool(corpus.recordings))
    most_channels = max(it.format.channels for it in corpus.recordings)
    # A KNN's settings know their kind of token, and its channel is for the files with several.
    if not settings.tokens and (settings.channel or 1) > most_channels:
        raise KnnPraatError(f"There is no channel {settings.channel}: the recordings have one.")
    if not corpus.tokens:
        raise KnnPraatError(
            f"There is no token in {paths[0]}: nothing but silence is labelled on the tier. "
            f"Name another with {option('tier')}."
        )
    return corpus


def _is_silence(token: Token, literal_labels: bool) -> bool:
    return not literal_labels and token.label.casefold() in SILENCE_MARKS


def _read(pair: Pair, settings: Measuring, literal_labels: bool) -> tuple[Recording, list[Token]]:
    recording = Recording(pair, *checked_sound(pair.sound))
    channels = recording.format.channels
    if settings.channel and 1 < channels < settings.channel:
        raise KnnPraatError(f"{pair.sound} has no channel {settings.channel}, only {channels}.")
    if pair.grid is None:
        if settings.tier is not None:
            raise TierError(f'{pair.sound} has no TextGrid, and so no tier "{settings.tier}".')
        tokens = [Token(recording, 0, recording.format.duration)]
    else:
        tiers = named_tiers(read_textgrid(pair.grid))
        chosen = token_tiers(tiers, settings.tier, pair.grid)
        tokens = [
            it for own in chosen for it in tier_tokens(recording, own, tiers, settings.window)
        ]
    for token in tokens:
        if not _is_silence(token, literal_labels):
            _require_measurable(token)
    return recording, tokens


def _require_measurable(token: Token) -> None:
    files, duration = token.recording.files, token.recording.format.duration
    start, end = token.times
    if start < -_ROUNDING or end > duration + _ROUNDING:
        raise KnnPraatError(
            f'{files.grid} has "{token.label}" from {start:g} to {end:g} s, which is '
            f"{'before the start' if start < -_ROUNDING else 'past the end'} of "
            f"{files.sound.name} ({duration:g} s)."
        )
    if end - start > LONGEST_TOKEN:
        raise KnnPraatError(
            f"{files.grid or files.sound} has a token of {end - start:.0f} s, and the limit is "
            f"{LONGEST_TOKEN} s. Mark shorter tokens in a TextGrid."
        )


def _refusal(problems: list[str], can_go_on: bool) -> KnnPraatError:
    if len(problems) == 1 and not can_go_on:
        return KnnPraatError(problems[0])
    remedy = f", or pass over them with {option('skip_bad', True)}" if can_go_on else ""
    lines = [f"Found {counted(len(problems), 'problem')} in the recordings, and measured nothing:"]
    lines += [f"  {problem}" for problem in problems]
    return KnnPraatError("\n".join([*lines, f"Mend these files{remedy}."]))
