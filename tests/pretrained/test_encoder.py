import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from seedtopics import SeedtopicsError
from seedtopics.cache import Cache
from seedtopics.pretrained.batching import length_sorted_batches
from seedtopics.pretrained.defaults import ENGLISH_ENCODER
from seedtopics.pretrained.encoder import Encoder, load_encoder
from seedtopics.pretrained.entailment import load_entailment_model
from seedtopics.pretrained.hardware import Hardware, best_hardware
from seedtopics.pretrained.hub import model_folder
from seedtopics.progress import ignore_progress

NO_CACHE = Cache(None)
TEXTS = ["The waiter was rude to all of us for the whole evening.", "Cheap.", "Rude staff"]


@given(st.lists(st.integers(1, 600), max_size=50))
def test_batches_hold_everything_once_in_bounded_memory(lengths):
    batches = list(length_sorted_batches(lengths, 512))
    assert sorted(position for batch in batches for position in batch) == list(range(len(lengths)))
    assert all(len(batch) == 1 or len(batch) * max(lengths[p] for p in batch) <= 512 for batch in batches)


def test_one_long_text_does_not_pad_the_short_ones():
    assert [len(batch) for batch in length_sorted_batches([3000] + [7] * 63, 2048)] == [63, 1]


def test_embeddings_come_back_in_order_whatever_the_batch():
    encoder = load_encoder(ENGLISH_ENCODER)
    together = encoder.embed(TEXTS, NO_CACHE)
    alone = torch.cat([encoder.embed([text], NO_CACHE) for text in TEXTS])
    assert (together * alone).sum(dim=1).min() > 0.999
    assert together[0] @ together[2] > together[0] @ together[1]


@pytest.mark.parametrize("device", ["cpu", pytest.param("best", marks=pytest.mark.gpu)])
def test_other_hardware_agrees_with_float32_on_the_cpu(device):
    hardware = Hardware(torch.device("cpu"), torch.bfloat16) if device == "cpu" else best_hardware()
    if device == "best" and hardware.device.type == "cpu":
        pytest.skip("no GPU")
    folder = model_folder(ENGLISH_ENCODER, ignore_progress)
    reference = Encoder(folder, Hardware(torch.device("cpu"), torch.float32)).embed(TEXTS, NO_CACHE)
    assert (Encoder(folder, hardware).embed(TEXTS, NO_CACHE) * reference).sum(dim=1).min() > 0.995


def test_a_control_token_in_a_review_is_text():
    encoder = load_encoder(ENGLISH_ENCODER)
    assert encoder.tokenize(["good [SEP] bad"])["input_ids"][0].count(encoder.tokenizer.sep_token_id) == 1


@pytest.mark.parametrize("damage", [lambda data: data[:40], lambda data: data[:-1] + b"\1", lambda data: b""])
def test_a_damaged_cache_file_is_computed_again(tmp_path, damage):
    cache = Cache(tmp_path)
    cache.put("stage", "key", {"values": np.zeros(100)})
    assert cache.remember("stage", "key", lambda: {"values": np.ones(100)})["values"].sum() == 0
    (file,) = (tmp_path / "stage").iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert cache.remember("stage", "key", lambda: {"values": np.ones(100)})["values"].sum() == 100


def test_the_wrong_kind_of_folder_or_model_is_explained(tmp_path):
    with pytest.raises(SeedtopicsError, match="holds no model"):
        load_encoder(str(tmp_path))
    with pytest.raises(SeedtopicsError, match="neither a folder nor"):
        load_encoder(str(tmp_path / "missing"))
    with pytest.raises(SeedtopicsError, match="choose an NLI model"):
        load_entailment_model(ENGLISH_ENCODER)


def test_without_padding_a_batch_has_one_length():
    assert list(length_sorted_batches([7, 5, 7, 5, 5, 9], 10, pads=False)) == [[1, 3], [4], [0], [2], [5]]
    assert list(length_sorted_batches([7, 5, 7, 5, 5, 9], 99, pads=False)) == [[1, 3, 4], [0, 2], [5]]
