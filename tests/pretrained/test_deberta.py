import copy

import pytest
import torch
from transformers import DebertaV2Config, DebertaV2ForSequenceClassification, DebertaV2Model

from seedtopics.pretrained.deberta import finish_first_token_only, skip_unused_distances


@pytest.mark.parametrize("buckets", [-1, 16])
def test_skipping_unused_distances_changes_no_output(buckets):
    sizes = {"vocab_size": 50, "hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    positions = {"relative_attention": True, "pos_att_type": ["p2c", "c2p"], "position_buckets": buckets}
    with torch.random.fork_rng():
        torch.manual_seed(0)
        config = DebertaV2Config(**sizes, **positions, max_position_embeddings=64, initializer_range=0.5)
        whole, ids = DebertaV2Model(config).eval(), torch.randint(50, (3, 60))
    skip_unused_distances(narrowed := copy.deepcopy(whole))
    for length in (5, 60, 2, 16, 12):
        torch.testing.assert_close(narrowed(ids[:, :length])[0], whole(ids[:, :length])[0])
    assert narrowed.encoder.layer[0].attention.self.pos_ebd_size == 12


def test_finishing_the_first_token_only_changes_no_logit():
    sizes = {"vocab_size": 50, "hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    with torch.random.fork_rng():
        torch.manual_seed(0)
        config = DebertaV2Config(**sizes, pooler_hidden_size=16, initializer_range=0.5)
        whole, ids = DebertaV2ForSequenceClassification(config).eval(), torch.randint(50, (3, 20))
    finish_first_token_only(shortened := copy.deepcopy(whole))
    torch.testing.assert_close(shortened(ids).logits, whole(ids).logits)
    assert shortened.deberta(ids)[0].shape == (3, 1, 16)
