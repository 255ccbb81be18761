"""Running the acoustic measures on many tokens, and choosing each speaker's formant ceiling."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.engine.parallel import Progress, spread_over_processes
from knnpraat.recordings.measures.base import Excerpt, Measure
from knnpraat.recordings.measures.formants import candidate_ceilings, roughness
from knnpraat.recordings.sounds import opened_sound
from knnpraat.recordings.tasks import Span, Tasks

# A speaker's ceiling is chosen on so many of their tokens.
_TOKENS_PER_SPEAKER = 40
# Analysing fewer seconds of sound than this takes less time than starting a process does.
_WORTH_A_PROCESS = 120


def measured(
    spans: Sequence[Span], measures: Sequence[Measure], band: int, progress: Progress
) -> Floats:
    """Return (spans, columns): the values of all measures, side by side."""
    return _for_each(partial(_values, measures), spans, band, progress)


def speaker_ceilings(
    spans: Sequence[Span], speakers: Sequence[str], band: int, progress: Progress
) -> dict[str, float]:
    """Return the ceiling under which each speaker's formant tracks are smoothest on average."""
    candidates = tuple(candidate_ceilings(band))
    if len(candidates) == 1:
        return dict.fromkeys(speakers, candidates[0])
    by_speaker = defaultdict(list)
    for span, speaker in zip(spans, speakers, strict=True):
        by_speaker[speaker].append(span)
    samples = {speaker: _sample(own) for speaker, own in by_speaker.items()}
    judged = [span._replace(ceilings=candidates) for own in samples.values() for span in own]
    ends = np.cumsum([len(own) for own in samples.values()])
    scores = np.split(_for_each(roughness, judged, band, progress), ends[:-1])
    return {
        speaker: candidates[int(own.mean(axis=0).argmin())]
        for speaker, own in zip(samples, scores, strict=True)
    }


def with_neighbours(ceiling: float, band: int) -> tuple[float, ...]:
    """Return a chosen ceiling with the candidates on either side, or alone if it lacks one."""
    candidates = candidate_ceilings(band)
    at = candidates.index(int(ceiling))
    return tuple(candidates[at - 1 : at + 2]) if 0 < at < len(candidates) - 1 else (ceiling,)


def _sample(spans: list[Span]) -> list[Span]:
    """Pick tokens at random: at even steps, all might be one sound of a carrier phrase."""
    places = np.random.RandomState(0).permutation(len(spans))[:_TOKENS_PER_SPEAKER]
    return [middle_second(spans[at]) for at in places]


def middle_second(span: Span) -> Span:
    """Return the span, or the middle of it if it is longer than judging a voice needs."""
    excess = max(0, span.end - span.start - 1) / 2
    return span._replace(start=span.start + excess, end=span.end - excess)


def _values(measures: Sequence[Measure], excerpt: Excerpt) -> Floats:
    return np.concatenate([measure.values(excerpt) for measure in measures])


def _for_each(
    analyse: Callable[[Excerpt], Floats], spans: Sequence[Span], band: int, progress: Progress
) -> Floats:
    tasks = Tasks(spans)
    seconds = sum((it.end - it.start + 0.1) * (1 + len(it.ceilings)) for it in spans)
    results = spread_over_processes(
        partial(_analyse_part, analyse, band), tasks.parts, most=int(seconds / _WORTH_A_PROCESS)
    )
    return tasks.collect(results, progress)


def _analyse_part(analyse: Callable[[Excerpt], Floats], band: int, spans: list[Span]) -> Floats:
    with opened_sound(spans[0].file) as sound:
        return np.array([analyse(Excerpt.read(sound, span, band)) for span in spans])
