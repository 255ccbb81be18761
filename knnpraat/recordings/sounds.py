"""Sound files: checking that one is whole, and reading stretches of it."""

from __future__ import annotations

import hashlib
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from knnpraat.arrays import Floats
from knnpraat.errors import KnnPraatError
from knnpraat.formats.disk import reading

_BLOCK_FRAMES = 1 << 18
# libsndfile reads a file that was cut short as a shorter sound, and says so only in its log.
_SIZES_IN_LOG = re.compile(r"^\s*(?:data|SSND|Riff size) : (\d+) \(should be (\d+)\)", re.MULTILINE)
# A program that writes to a pipe cannot know the size, and announces one of 2 GB or more.
_UNKNOWN_SIZE = 0x7F000000
# Resampling takes a stretch for periodic, so its ends ring. This many seconds are cut off again.
_RINGING = 0.02


class SoundFormat(NamedTuple):
    rate: int  # samples per second
    duration: float
    channels: int


class SoundReader:
    """An open sound file."""

    def __init__(self, file: Any) -> None:
        self._file = file
        self.format = SoundFormat(file.samplerate, file.frames / file.samplerate, file.channels)

    def frames(self, first: int, count: int) -> Floats:
        """Return (count, channels) samples, with zeros for those before or after the sound."""
        samples = np.zeros((count, self.format.channels))
        start, stop = max(first, 0), min(first + count, self._file.frames)
        if start < stop:
            self._file.seek(start)
            self._file.read(out=samples[start - first : stop - first])
        return samples

    def stretch(self, start: float, end: float, channel: int, rate: int) -> tuple[Floats, float]:
        """Return one channel from `start` to `end` at this rate, and the time when it begins."""
        own_rate = self.format.rate
        guard = 0 if rate == own_rate else _RINGING
        first, count = (
            round((start - guard) * own_rate),
            round((end - start + 2 * guard) * own_rate),
        )
        samples = resampled(self.frames(first, count)[:, channel], own_rate, rate)
        cut = round(guard * rate)
        return samples[cut : len(samples) - cut], first / own_rate + cut / rate


@contextmanager
def opened_sound(path: Path) -> Iterator[SoundReader]:
    with _opened(path) as file:
        yield SoundReader(file)


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    import soundfile

    try:
        with reading(path) as stream, soundfile.SoundFile(stream) as file:
            yield file
    except soundfile.LibsndfileError as error:
        cause = error.error_string.removeprefix("Error : ").rstrip(". ")
        raise KnnPraatError(f"{path} is damaged, or is no sound ({cause}).") from error


def checked_sound(path: Path) -> tuple[SoundFormat, str]:
    """Decode a whole sound, so that damage shows before any of it is measured.

    Return its format and a digest of its samples, which a copy in another container has too.
    """
    with _opened(path) as file:
        decoded, digest = 0, hashlib.sha256()
        while len(block := file.read(_BLOCK_FRAMES, dtype="float32")):
            if not np.isfinite(block).all():
                raise KnnPraatError(f"{path} is damaged: some of its samples are no numbers.")
            decoded += len(block)
            digest.update(block)
        sizes = (map(int, found) for found in _SIZES_IN_LOG.findall(file.extra_info))
        if decoded < file.frames or any(held < due < _UNKNOWN_SIZE for due, held in sizes):
            raise KnnPraatError(
                f"{path} is damaged: it is cut short after {decoded / file.samplerate:g} s."
            )
        if not decoded:
            raise KnnPraatError(f"{path} is damaged or empty: it has no samples.")
        return SoundReader(file).format, digest.hexdigest()


def resampled(samples: Floats, rate: int, new_rate: int) -> Floats:
    """Resample through the spectrum, which is kept whole up to the lower Nyquist frequency.

    A filter would weaken the top of the band, and so tell files of different rates apart.
    """
    if rate == new_rate:
        return samples
    from scipy.fft import irfft, next_fast_len, rfft

    # Both lengths must be whole numbers of samples, or else the sound would be stretched.
    unit = rate // math.gcd(rate, new_rate)
    length = unit * next_fast_len(math.ceil(len(samples) / unit), real=True)
    converted = irfft(rfft(samples, length), length * new_rate // rate) * (new_rate / rate)
    return np.asarray(converted[: round(len(samples) * new_rate / rate)])
