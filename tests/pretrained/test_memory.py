"""Running out of memory is provoked for real in test_devices.py, on a GPU. Here the work raises torch's error."""

import pytest
import torch

from seedtopics import SeedtopicsError
from seedtopics.pretrained.batching import ShrinkingBatches
from seedtopics.pretrained.hardware import CPU
from seedtopics.pretrained.training import Trainer, decay_groups, random_seed


def within(limit, rows):
    if len(rows) > limit:
        raise torch.OutOfMemoryError
    return rows


@pytest.mark.parametrize("limit", [1, 3, 10])
def test_inference_shrinks_its_batch_and_loses_no_row(limit):
    rows = torch.arange(10.0)
    assert ShrinkingBatches(64).map(lambda part: within(limit, rows[part]), 10).tolist() == rows.tolist()


def test_a_batch_taken_in_parts_has_the_gradient_of_the_whole():
    def gradient(limit):
        with random_seed(0, CPU):
            layer, inputs = torch.nn.Linear(4, 1), torch.randn(11, 4)
        trainer = Trainer(decay_groups(layer.parameters(), 0.1), CPU, 16)
        trainer.step(lambda rows: layer(inputs[within(limit, rows)]).square().mean(), torch.arange(11))
        return layer.weight.grad

    torch.testing.assert_close(gradient(3), gradient(11))


def test_no_room_for_one_text_is_explained():
    with pytest.raises(SeedtopicsError, match="out of memory on a single text"):
        ShrinkingBatches(8).map(lambda part: within(0, torch.ones(8)[part]), 8)
