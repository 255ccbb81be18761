"""Pretrained speech models. One test, as loading the libraries takes several seconds."""

import json
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

import knnpraat as kp
from tests.recordings.samples import grid_of, record, save, soundfile

pytestmark = pytest.mark.skipif(
    not (find_spec("torch") and find_spec("transformers")), reason="the extra [models] is absent"
)


def test_models(shell):
    for seed in range(2):
        record(f"in/s{seed}/a", "aiuaiu", seed=seed)
    record("new/a", "uia", seed=5)
    whisper_classifies_and_is_pinned(shell)
    whisper_without_padding_is_the_librarys_encoder()
    a_folder_runs_no_code_and_must_stay_the_same(shell)


def whisper_classifies_and_is_pinned(shell):
    options = "--model openai/whisper-tiny --measures duration -k 1 --no-estimate"
    shell(f"train in --label label --name knn {options}")
    settings = shell.object("knn").instances.measuring
    assert (settings.layer, len(settings.revision)) == (3, 40)
    assert shell.json("classify knn new")["answers"] == list("susisa")


def whisper_without_padding_is_the_librarys_encoder():
    import torch
    from transformers import AutoFeatureExtractor, WhisperModel

    samples, _ = soundfile.read("new/a.wav")
    save(Path("second"), samples[:16000], grid_of(1, phones=[(0.19, 0.31, "u")]))
    ours = kp.measure("second.wav", model="openai/whisper-tiny", measures="duration").table.values

    encoder = WhisperModel.from_pretrained("openai/whisper-tiny").encoder
    encoder.config.max_source_positions = 50
    encoder.embed_positions = torch.nn.Embedding.from_pretrained(
        encoder.embed_positions.weight[:50]
    )
    extractor = AutoFeatureExtractor.from_pretrained("openai/whisper-tiny")
    inputs = extractor(samples[:16000], sampling_rate=16000, padding=False, return_tensors="pt")
    states = encoder(inputs["input_features"], output_hidden_states=True).hidden_states[3][0]
    thirds = states[10:16].detach().numpy().reshape(3, 2, -1).mean(axis=1)
    assert ours[0, 1:] == pytest.approx(thirds.ravel(), abs=1e-3)


def a_folder_runs_no_code_and_must_stay_the_same(shell):
    from transformers import Wav2Vec2Config, Wav2Vec2FeatureExtractor, Wav2Vec2Model

    small = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = Wav2Vec2Config(**small, intermediate_size=16, conv_dim=[8] * 7)
    Wav2Vec2Model(config).save_pretrained("model")
    Wav2Vec2FeatureExtractor().save_pretrained("model")
    shell.write("model/own.py", "open('ran', 'w')")
    own_code = {"auto_map": {"AutoModel": "own.Model", "AutoConfig": "own.Config"}}
    shell.write("model/config.json", json.dumps(config.to_dict() | own_code))
    shell("train in --label label --model model --measures duration --no-estimate -k 1 --name w")
    assert np.isfinite(shell.object("w").instances.values).all() and not Path("ran").exists()
    assert "has 2 layers" in shell.refuses("measure in --model model --layer 3")
    Wav2Vec2Model(config).save_pretrained("model")
    assert "not the one that the KNN was trained with" in shell.refuses("classify w new")
