"""Each stage in mixed precision against float32 on the CPU, with random weights, so that nothing is downloaded.

A GPU gets models of real size. The CPU runs the same tests on narrow ones, in bfloat16.
"""

import numpy as np
import pytest
import torch
from random_models import ROBERTA_LARGE, random_sentences, save_encoder, save_entailment_model
from torch.nn.functional import cosine_similarity

from seedtopics.cache import Cache
from seedtopics.pretrained.encoder import Encoder
from seedtopics.pretrained.entailment import EntailmentModel
from seedtopics.pretrained.fine_tuning import fine_tune
from seedtopics.pretrained.hardware import CPU, Hardware, best_hardware
from seedtopics.pretrained.pooling import Pooling, inverse_document_frequencies
from seedtopics.pretrained.training import random_seed
from seedtopics.progress import ignore_progress
from seedtopics.tagging.embedding.calibration import calibrate
from seedtopics.tagging.presets import PRESETS
from seedtopics.tagging.vae.loss import TrainingData
from seedtopics.tagging.vae.paper import train_paper_vae
from seedtopics.tagging.vae.quick import train_quick_vae

SENTENCES = random_sentences(64)
NO_CACHE = Cache(None)
NARROW = {"hidden_size": 32, "num_attention_heads": 2, "vocab_size": 2100}


@pytest.fixture(scope="module", params=["cpu", pytest.param("gpu", marks=pytest.mark.gpu)])
def hardware(request):
    if request.param == "cpu":
        return Hardware(torch.device("cpu"), torch.bfloat16)
    if best_hardware().device.type == "cpu":
        pytest.skip("no GPU")
    return best_hardware()


@pytest.fixture(scope="module")
def real_size(hardware):
    return hardware.device.type != "cpu"


@pytest.fixture(scope="module")
def encoder_folder(real_size, tmp_path_factory):
    return save_encoder(tmp_path_factory.mktemp("encoder"), **({} if real_size else NARROW | {"hidden_dim": 64}))


def paper_encoder(folder, hardware, weights=None):
    encoder = Encoder(folder, hardware)
    idf = inverse_document_frequencies(encoder.tokenize(SENTENCES)["input_ids"], len(encoder.tokenizer), [0, 2, 3])
    return encoder.adapted(Pooling("tfidf", True, idf), weights or {})


def agreement(found, expected):
    """The worst cosine, once what all rows share is taken away."""
    return cosine_similarity(found - expected.mean(dim=0), expected - expected.mean(dim=0)).min()


def test_embedding(encoder_folder, hardware):
    found, expected = (paper_encoder(encoder_folder, each).embed(SENTENCES, NO_CACHE) for each in (hardware, CPU))
    assert agreement(found, expected) > 0.99


def test_fine_tuning(encoder_folder, hardware):
    def shift(hardware):
        encoder = Encoder(encoder_folder, hardware)
        tuned = fine_tune(encoder, encoder.tokenize(SENTENCES), 5, 0, ignore_progress)
        weights = {name: tensor.cpu() for name, tensor in tuned.state_dict().items()}
        after, before = (
            paper_encoder(encoder_folder, CPU, loaded).embed(SENTENCES, NO_CACHE) for loaded in (weights, {})
        )
        return (after - before).mean(dim=0)

    # Dropout differs between devices, so the two only have to move the same way.
    assert cosine_similarity(shift(hardware), shift(CPU), dim=0) > 0.5


def test_the_flow(encoder_folder, hardware):
    encoder = paper_encoder(encoder_folder, CPU)
    vectors = encoder.embed(SENTENCES, NO_CACHE)
    flow, on_cpu = (
        calibrate("flow", vectors, encoder.shape, 0, each, NO_CACHE, ignore_progress) for each in (hardware, CPU)
    )
    found, expected = flow.in_batches(vectors, hardware), on_cpu.in_batches(vectors, CPU)
    assert agreement(found, expected) > 0.95
    assert agreement(flow(vectors), found) > 0.999


def test_entailment(hardware, real_size, tmp_path):
    sizes = ROBERTA_LARGE if real_size else NARROW | {"num_hidden_layers": 2, "initializer_range": 0.1}
    folder = save_entailment_model(tmp_path, **sizes)
    found, expected = (
        EntailmentModel(folder, each).log_odds(SENTENCES, SENTENCES[::-1], lambda share: None)
        for each in (hardware, CPU)
    )
    assert np.corrcoef(found, expected)[0, 1] > 0.9


@pytest.mark.parametrize("train", [train_paper_vae, train_quick_vae])
def test_the_vae(train, hardware, real_size):
    if train is train_paper_vae and not real_size and not torch.cpu._is_avx512_bf16_supported():
        pytest.skip("this CPU would take minutes to emulate bfloat16")

    def means(hardware):
        with random_seed(0, hardware):
            embeddings = torch.randn(512, 768 if real_size else 32)
            data = TrainingData(embeddings, embeddings[:, :4], (3 * embeddings[:, :4]).sigmoid())
            width = [128] if train is train_quick_vae else []
            vae = train(data, 1, PRESETS["paper"].stages, *width, hardware, ignore_progress)
            return vae(embeddings, embeddings[:, :4])[0]

    assert np.corrcoef(means(hardware).flatten(), means(CPU).flatten())[0, 1] > 0.98


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA")
def test_a_gpu_with_little_room_gives_the_same_embeddings(tmp_path):
    encoder, sentences = paper_encoder(save_encoder(tmp_path), best_hardware()), random_sentences(1024, words=60)
    torch.cuda.empty_cache()
    expected = encoder.embed(sentences, NO_CACHE)
    torch.cuda.empty_cache()
    failures = torch.cuda.memory_stats()["num_ooms"]
    torch.cuda.set_per_process_memory_fraction((torch.cuda.memory_reserved() + 2**26) / torch.cuda.mem_get_info()[1])
    try:
        found = encoder.embed(sentences, NO_CACHE)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert torch.cuda.memory_stats()["num_ooms"] > failures
    assert agreement(found, expected) > 0.99
