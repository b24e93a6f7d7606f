"""Folders that hold only a part of a model, and what a loaded one may fetch."""

import shutil

import pytest
import torch
from random_models import save_encoder, save_entailment_model, save_small_bart
from transformers.integrations import hub_kernels

from seedtopics import SeedtopicsError
from seedtopics.naming.bart import load_bart
from seedtopics.pretrained.encoder import Encoder
from seedtopics.pretrained.entailment import EntailmentModel
from seedtopics.pretrained.fine_tuning import fine_tune
from seedtopics.pretrained.hardware import CPU
from seedtopics.progress import ignore_progress

TINY = {"hidden_size": 8, "num_attention_heads": 2, "num_hidden_layers": 1, "vocab_size": 10}
KINDS = {
    "encoder": (lambda folder: save_encoder(folder, "bert", ["staff"], **TINY), lambda folder: Encoder(folder, CPU)),
    "entailment": (
        lambda folder: save_entailment_model(folder, ["staff"], **TINY),
        lambda folder: EntailmentModel(folder, CPU),
    ),
    "bart": (lambda folder: save_small_bart(folder, ["staff"]), lambda folder: load_bart(folder, torch.float32)),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_folder_without_the_tokenizers_files_is_refused(kind, tmp_path):
    save, load = KINDS[kind]
    load(save(tmp_path))
    for name in ("tokenizer.json", "tokenizer_config.json"):
        (tmp_path / name).unlink()
        with pytest.raises(SeedtopicsError, match="the tokenizer's files"):
            load(tmp_path)


def test_another_models_weights_are_refused(tmp_path):
    (save, load), (save_other, _) = KINDS["encoder"], KINDS["bart"]
    shutil.copy(save_other(tmp_path / "other") / "model.safetensors", save(tmp_path / "own"))
    with pytest.raises(SeedtopicsError, match="lacks weights"):
        load(tmp_path / "own")


def test_no_model_looks_for_kernels_on_the_hub(tmp_path, monkeypatch):
    """On a CPU the search finds none to fetch, so it is the search itself that must not happen."""
    searched = []
    monkeypatch.delenv("USE_HUB_KERNELS", raising=False)
    monkeypatch.setattr(hub_kernels, "_kernels_kernelize", lambda model, **_: searched.append(type(model)))
    encoder, entailment, (_, bart) = (load(save(tmp_path / kind)) for kind, (save, load) in KINDS.items())
    fine_tune(encoder, encoder.tokenize(["staff"]), 1, 0, ignore_progress)
    entailment.model.train()
    bart.train()
    assert searched == []
    type(bart).from_pretrained(tmp_path / "bart")
    assert searched == [type(bart)]
