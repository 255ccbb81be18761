"""Whose voice each recording is, where no tier's name says so.

The speaker is in the name of a folder or in a field of the file's name, next to words, takes and
sessions. The voices tell which it is: of all these, it is the speaker that sets the pitch.
This is needed before the table exists, as formant ceilings go by speaker.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from knnpraat.arrays import Floats, Ints
from knnpraat.engine.parallel import unreported
from knnpraat.objects.recipe import Measuring
from knnpraat.recordings import acoustics
from knnpraat.recordings.channels import spans_of
from knnpraat.recordings.measures import measures_of
from knnpraat.recordings.measures.base import SPEECH_BAND
from knnpraat.recordings.table import TokenTable
from knnpraat.recordings.tokens import Token
from knnpraat.roles.codes import count_values, means_by, partition_key, text_codes
from knnpraat.roles.fields import fields_of
from knnpraat.roles.labels import is_label_in_another_form

_FOLDER = "folder"
_MOST_TOKENS_HEARD = 400
# A whole file may be a speaker if it has so many tokens, as an interview does.
_TOKENS_IN_AN_INTERVIEW = 30
# A candidate must explain this share of the variance in pitch that an earlier one has left. So the
# speakers win over their sex, and their sessions do not win over them.
_LEAST_GAIN = 0.2
# Speakers explain so many times more of the pitch than of the colour. Words do the opposite.
_OVER_COLOUR = 1.1
_FEWEST_SPARE_TOKENS = 8


def with_speakers(
    table: TokenTable, settings: Measuring, label: str | None, group: str | None
) -> tuple[TokenTable, Measuring]:
    """Fill the gaps in the column `speaker`, and note in the settings from where."""
    named = table.texts["speaker"]
    if all(named):
        return table, settings
    is_named = all(table.cells(group)) and table.column_of(label) != "speaker"
    reference = group if is_named else settings.speaker
    reference = reference or _best_reference(table, settings, label)
    choices = zip(named, table.cells(reference), table.texts[_FOLDER], strict=True)
    speakers = [own or found or folder for own, found, folder in choices]
    return table.with_texts({"speaker": speakers}), replace(settings, speaker=reference)


def _best_reference(table: TokenTable, settings: Measuring, label: str | None) -> str:
    """Return the `COLUMN:REGEX` of the speakers: the folder, unless the voices say otherwise."""
    rows = np.flatnonzero([not it for it in table.texts["speaker"]])
    labels = text_codes(table.cells(label))[rows]
    candidates: dict[bytes, tuple[str, Ints]] = {}
    for reference, all_codes in _candidates(table):
        codes = all_codes[rows]
        if 1 < count_values(codes) <= len(codes) / 2 and not is_label_in_another_form(
            codes, labels
        ):
            candidates.setdefault(partition_key(codes), (reference, codes))
    if {reference for reference, _ in candidates.values()} <= {_FOLDER}:
        return _FOLDER
    heard = np.sort(np.random.RandomState(0).permutation(len(rows))[:_MOST_TOKENS_HEARD])
    pitch, colour = _voices([table.tokens[row] for row in rows[heard]], settings)
    best = next((it for it, _ in candidates.values() if it.startswith(_FOLDER)), _FOLDER)
    explained = 0.0
    for reference, codes in candidates.values():
        of_pitch = _explained(pitch, codes[heard])
        is_better = of_pitch - explained >= _LEAST_GAIN * (1 - explained)
        if is_better and of_pitch > _OVER_COLOUR * _explained(colour, codes[heard]):
            best, explained = reference, of_pitch
    return best


def _candidates(table: TokenTable) -> Iterator[tuple[str, Ints]]:
    """Yield references with their codes, the likeliest first: folders from the top, then names."""
    folders, files = table.texts[_FOLDER], table.texts["file"]
    whole = text_codes(folders)
    depths = range(max(it.count("/") for it in folders))
    for pattern in [*(f"^[^/]*(?:/[^/]*){{0,{depth}}}" for depth in depths), "[^/]*$"]:
        codes = text_codes(table.cells(f"{_FOLDER}:{pattern}"))
        if count_values(codes) < count_values(whole):
            yield f"{_FOLDER}:{pattern}", codes
    yield _FOLDER, whole
    recordings = len({token.recording for token in table.tokens})
    are_interviews = len(files) >= _TOKENS_IN_AN_INTERVIEW * recordings
    # Two fields together, such as the speaker and the word, would explain more than either.
    fields = [(f"file:{pattern}", codes) for pattern, codes in fields_of(files)]
    single = [it for it in fields if table.cells(it[0])[0].isalnum()]
    for reference, codes in sorted([("file", text_codes(files)), *single], key=_number_of_values):
        if are_interviews or 2 * count_values(codes) <= recordings:
            yield reference, codes


def _number_of_values(candidate: tuple[str, Ints]) -> int:
    return count_values(candidate[1])


def _voices(tokens: list[Token], settings: Measuring) -> tuple[Floats, Floats]:
    """Return each token's mean pitch (tokens, 1) and its colour, the mean cepstrum (tokens, 13)."""
    measures = measures_of(Measuring(measures=["pitch", "mfcc"], dct=1))
    band = min(SPEECH_BAND, *(token.recording.format.rate // 2 for token in tokens))
    spans = list(map(acoustics.middle_second, spans_of(tokens, settings.channel)))
    values = acoustics.measured(spans, measures, band, unreported)
    means = values[:, [name.endswith("_dct0") for it in measures for name in it.columns()]]
    return means[:, :1], means[:, 1:]


def _explained(values: Floats, codes: Ints) -> float:
    """Return the adjusted R² of the codes, as a mean over the columns of (rows, columns).

    It is taken on ranks, so that a few octave errors do not hide a difference in pitch.
    """
    known = ~np.isnan(values).any(axis=1) & (codes >= 0)
    # In a random order first, or equal values would be ranked by their files' names.
    order = np.random.RandomState(0).permutation(np.flatnonzero(known))
    ranks, codes = values[order].argsort(axis=0).argsort(axis=0).astype(float), codes[order]
    if (freedom := len(codes) - count_values(codes)) < _FEWEST_SPARE_TOKENS:
        return 0
    within = np.square(ranks - means_by(codes, ranks)[codes]).sum(axis=0) / freedom
    return float(1 - np.mean(within / ranks.var(axis=0, ddof=1)))
