"""A pretrained speech model's view of each token: one of its layers, averaged over time.

Only architectures that transformers itself implements are loaded, so no code of a model's own runs.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from knnpraat.arrays import Array, Floats
from knnpraat.engine.parallel import Progress, spread
from knnpraat.errors import KnnPraatError, missing_extra
from knnpraat.formats.disk import reading
from knnpraat.objects.recipe import Measuring
from knnpraat.options import option
from knnpraat.recordings.sounds import SoundReader, opened_sound, resampled
from knnpraat.recordings.tasks import Span, Tasks
from knnpraat.wording import listed

# The architectures, and how far up each has the layer that tells speech sounds apart best.
_BEST_DEPTHS = {"whisper": 0.75, "wav2vec2": 0.45, "hubert": 0.45, "wavlm": 0.45}
_RATE, _FRAMES_PER_SECOND = 16000, 50
_PARTS = 3
# A recording is heard in passages of so many seconds, with some more on either side. They lie at
# fixed times, so a token's values do not depend on which other tokens are measured.
_PASSAGE, _CONTEXT = 10, 1
# The convolutions need a few frames, however short the recording is.
_SHORTEST_HEARD = 0.1
_LOADING = Lock()


def with_model_pinned(settings: Measuring) -> Measuring:
    """Return the settings with the model's revision and layer, having checked that it loads."""
    if settings.model is None:
        if settings.layer is not None:
            raise KnnPraatError(f"{option('layer')} goes with {option('model')}.")
        return settings
    if not all(map(find_spec, ("torch", "transformers"))):
        raise missing_extra("A speech model needs transformers and torch", "models")
    if (folder := Path(settings.model)).is_dir():
        digest = _digest(folder)
        if settings.revision not in (None, digest):
            raise KnnPraatError(
                f"The model in {folder} is not the one that the KNN was trained with. "
                "Put that one back, or train again."
            )
        settings = replace(settings, model=str(folder.absolute()), revision=digest)
    with _quietly(settings):
        from transformers import AutoConfig
        from transformers.utils import cached_file

        if settings.revision is None:  # the hub's cache has a folder for each commit
            commit = Path(str(cached_file(str(settings.model), "config.json"))).parent.name
            settings = replace(settings, revision=commit)
        config = AutoConfig.from_pretrained(**_source(settings))
    if config.model_type not in _BEST_DEPTHS:
        raise KnnPraatError(
            f"{settings.model} is a model of the type {config.model_type}, and knnpraat takes "
            f"{listed(_BEST_DEPTHS, 'or')}."
        )
    depth = config.num_hidden_layers
    if settings.layer is None:
        settings = replace(settings, layer=round(_BEST_DEPTHS[config.model_type] * depth))
    elif settings.layer > depth:
        raise KnnPraatError(
            f"{settings.model} has {depth} layers, so {option('layer')} is too high."
        )
    _loaded(settings)
    return settings


def model_columns(settings: Measuring) -> list[str]:
    """Return the names of the columns: `layer3_part1_17` is unit 17 over a token's first third."""
    units = range(1, _loaded(settings).width + 1)
    parts = range(1, _PARTS + 1)
    return [f"layer{settings.layer}_part{part}_{unit}" for part in parts for unit in units]


def model_values(spans: Sequence[Span], settings: Measuring, progress: Progress) -> Floats:
    """Return (spans, columns), in single precision."""
    import torch

    tasks, threads = Tasks(spans), torch.get_num_threads()
    try:
        return tasks.collect(spread(partial(_hear_part, settings), tasks.parts), progress)
    finally:
        torch.set_num_threads(threads)


def model_sentence(settings: Measuring) -> str:
    name = str(settings.model)
    name = Path(name).name if Path(name).is_absolute() else name  # a report is shared
    components = 0 if settings.axes is None else settings.axes.shape[1]
    return (
        f"The output of layer {settings.layer} of the pretrained speech model {name} (revision "
        f"{settings.revision}) was averaged over each third of a token. The z-scores of those "
        f"values were reduced to their first {components} principal components, which were found "
        "from all tokens without regard to labels. The model also heard the speech around a token."
    )


def _digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.iterdir()):
        if path.suffix in (".json", ".safetensors", ".bin"):
            with reading(path) as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())  # type: ignore[call-overload]
    return f"sha256:{digest.hexdigest()[:16]}"


def _source(settings: Measuring) -> dict[str, Any]:
    on_disk = Path(str(settings.model)).is_absolute()
    return {
        "pretrained_model_name_or_path": settings.model,
        "revision": "main" if on_disk else settings.revision,
        "trust_remote_code": False,
    }


@contextmanager
def _quietly(settings: Measuring) -> Iterator[None]:
    """Hold back the library's reports on the parts that we do not use, and make its errors ours."""
    from transformers.utils import logging

    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except Exception as error:  # the hub, torch and safetensors each raise kinds of their own
        raise KnnPraatError(
            f'Cannot load the speech model "{settings.model}". {option("model")} takes a name on '
            "the Hugging Face hub, such as openai/whisper-tiny, or a model's folder, and runs "
            f"none of a model's own code. The library said: {str(error).strip().splitlines()[0]}"
        ) from error
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


class _Encoder:
    """A model up to the layer that is wanted."""

    def __init__(self, settings: Measuring) -> None:
        import torch
        from transformers import AutoFeatureExtractor, AutoModel

        with _quietly(settings):
            self._extractor = AutoFeatureExtractor.from_pretrained(**_source(settings))
            model, report = AutoModel.from_pretrained(
                **_source(settings),
                dtype=torch.float32,
                weights_only=True,
                attn_implementation="eager",  # a model's own choice could name code on the hub
                output_loading_info=True,
            )
        if lacking := sorted(it for it in report["missing_keys"] if "encoder" in it):
            raise KnnPraatError(
                f"{settings.model} lacks some of its weights, such as {lacking[0]}."
            )
        self._is_whisper = model.config.model_type == "whisper"
        self.width: int = model.config.hidden_size
        model.encoder.layers = model.encoder.layers[: settings.layer]
        if getattr(model.config, "do_stable_layer_norm", False):
            model.encoder.layer_norm = torch.nn.Identity()  # it belongs after the last layer only
        self._network = model.encoder if self._is_whisper else model
        # Whisper centres its first frame on the first sample, and the others begin theirs there.
        self.first_frame = 0.0 if self._is_whisper else 0.0125

    def frames(self, samples: Floats) -> Array:
        """Return (frames, width) for a sound at 16 kHz."""
        import torch

        torch.set_num_threads(1)  # with more, the last digits would depend on their number
        inputs = self._extractor(samples, sampling_rate=_RATE, padding=False, return_tensors="pt")
        with torch.inference_mode():
            if self._is_whisper:
                states = self._without_padding(inputs["input_features"])
            else:
                states = self._network(inputs["input_values"]).last_hidden_state
        return np.asarray(states[0])

    def _without_padding(self, spectrogram: Any) -> Any:
        """Run Whisper's encoder, whose own method insists on 30 s even for a single word."""
        from torch.nn.functional import gelu

        network = self._network
        states = gelu(network.conv2(gelu(network.conv1(spectrogram)))).transpose(1, 2)
        states = states + network.embed_positions.weight[: states.shape[1]]
        for layer in network.layers:
            states = layer(states, None)
        return states


@lru_cache(maxsize=1)
def _encoder(model: str, layer: int, revision: str) -> _Encoder:
    return _Encoder(Measuring(model=model, layer=layer, revision=revision))


def _loaded(settings: Measuring) -> _Encoder:
    with _LOADING:
        return _encoder(settings.model, settings.layer, settings.revision)


def _hear_part(settings: Measuring, spans: list[Span]) -> Array:
    encoder = _loaded(settings)
    rate = min(_RATE, 2 * (settings.band or _RATE))
    with opened_sound(spans[0].file) as sound:
        passage = lru_cache(maxsize=2)(partial(_passage, encoder, sound, rate))
        rows = []
        for span in spans:
            inside = np.clip([span.start, span.end], 0, np.nextafter(sound.format.duration, 0))
            first, last = (int(time // _PASSAGE) for time in inside)
            heard = [passage(span.channel, number) for number in range(first, last + 1)]
            times, frames = map(np.concatenate, zip(*heard, strict=True))
            rows.append(_averages(times, frames, span))
    return np.array(rows)


def _passage(
    encoder: _Encoder, sound: SoundReader, rate: int, channel: int, number: int
) -> tuple[Floats, Array]:
    """Return the times and the frames of one passage."""
    start = max(0, number * _PASSAGE - _CONTEXT)
    end = min((number + 1) * _PASSAGE + _CONTEXT, max(sound.format.duration, _SHORTEST_HEARD))
    samples, _ = sound.stretch(start, end, channel, rate)
    frames = encoder.frames(resampled(samples, rate, _RATE))
    times = start + encoder.first_frame + np.arange(len(frames)) / _FRAMES_PER_SECOND
    own = times // _PASSAGE == number
    own[-1] |= not own.any()  # the recording ends just inside this passage
    return times[own], frames[own]


def _averages(times: Floats, frames: Array, span: Span) -> Array:
    """Average the frames over each third of a token. A third without any takes the nearest."""
    edges = np.linspace(span.start, span.end, _PARTS + 1)
    averages = []
    for start, end in pairwise(edges):
        inside = frames[(start <= times) & (times < end)]
        nearest = np.abs(times - (start + end) / 2).argmin()
        averages.append(inside.mean(axis=0) if len(inside) else frames[nearest])
    return np.concatenate(averages)
