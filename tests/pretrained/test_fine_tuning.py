import pytest
import torch
from random_models import random_sentences, save_encoder
from sklearn.feature_extraction.text import TfidfVectorizer
from transformers import AutoModelForMaskedLM

from seedtopics.cache import Cache
from seedtopics.pretrained.encoder import Encoder
from seedtopics.pretrained.fine_tuning import (
    LOWER_RATE,
    UPPER_RATE,
    blocks_from_bottom,
    fine_tune,
    layerwise_groups,
    unfreeze,
)
from seedtopics.pretrained.hardware import CPU
from seedtopics.pretrained.pooling import Pooling, inverse_document_frequencies
from seedtopics.progress import ignore_progress

NARROW = {"hidden_size": 16, "num_hidden_layers": 6, "num_attention_heads": 2, "vocab_size": 2100}


@pytest.fixture(scope="module", params=["distilbert", "bert", "roberta", "xlm-roberta"])
def folder(request, tmp_path_factory):
    inner = {"hidden_dim" if request.param == "distilbert" else "intermediate_size": 32}
    return save_encoder(tmp_path_factory.mktemp("encoder"), request.param, **NARROW, **inner)


def test_the_upper_layers_move_far_more_and_the_pretrained_model_is_left_alone(folder):
    encoder, sentences = Encoder(folder, CPU), random_sentences(64)
    before = encoder.embed(sentences, Cache(None))
    tuned = fine_tune(encoder, encoder.tokenize(sentences), 5, 0, ignore_progress).state_dict()
    moved = {name: (tuned[name] - old).abs().max() for name, old in encoder.model.state_dict().items() if name in tuned}
    by_layer = [max(change for name, change in moved.items() if f"layer.{layer}." in name) for layer in range(6)]
    assert 0 < 20 * max(by_layer[:3]) < min(by_layer[3:])
    torch.testing.assert_close(encoder.embed(sentences, Cache(None)), before)
    again = fine_tune(encoder, encoder.tokenize(sentences), 5, 0, ignore_progress).state_dict()
    torch.testing.assert_close(again, tuned)


def test_rates_and_unfreezing_are_the_papers(folder):
    model = AutoModelForMaskedLM.from_pretrained(folder)
    blocks = blocks_from_bottom(model)
    assert sum(map(len, blocks)) == len(list(model.parameters()))
    groups = layerwise_groups(blocks)
    assert [group["lr"] for group in groups[::2]] == [LOWER_RATE] * 4 + [UPPER_RATE] * 3
    assert all((p.ndim > 1) == (group["weight_decay"] > 0) for group in groups for p in group["params"])
    learning = []
    for epoch in range(1, 6):
        unfreeze(blocks, epoch / 5)
        learning.append("".join(str(int(block[0].requires_grad)) for block in blocks))
    assert learning == ["0000011", "0000111", "0011111", "0111111", "1111111"]


def test_tfidf_pooling_weighs_word_pieces_as_scikit_learn_does():
    texts = [[1, 5, 5, 6, 2], [1, 6, 7, 2], [1, 6, 2]]
    pooling = Pooling("tfidf", True, inverse_document_frequencies(texts, 8, [0, 1, 2]))
    ids = torch.tensor([[*texts[0], 0]])
    weights = pooling.token_weights(ids, ids > 0)[0]
    five, six, _ = TfidfVectorizer(analyzer=lambda ids: ids[1:-1], norm="l1").fit_transform(texts).toarray()[0]
    expected = 0.9 * torch.tensor([0, five / 2, five / 2, six, 0, 0]) + 0.1 * (ids[0] > 0) / 5
    torch.testing.assert_close(weights, expected.float())
    assert Pooling("cls").token_weights(ids, ids > 0).tolist() == [[1, 0, 0, 0, 0, 0]]
