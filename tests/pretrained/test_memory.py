"""Running out of memory is provoked for real in test_devices.py, on a GPU. Here the work raises torch's error."""

import pytest
import torch

from seedtopics import SeedtopicsError
from seedtopics.errors import describe
from seedtopics.pretrained.batching import ShrinkingBatches
from seedtopics.pretrained.defaults import ENGLISH_ENCODER
from seedtopics.pretrained.encoder import Encoder
from seedtopics.pretrained.hardware import CPU
from seedtopics.pretrained.hub import model_folder
from seedtopics.pretrained.training import Trainer, decay_groups, random_seed
from seedtopics.progress import ignore_progress

ERRORS = {
    "CUDA": torch.OutOfMemoryError(),
    "cuBLAS": RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"),
    "MPS": RuntimeError("MPS backend out of memory (MPS allocated: 8.9 GiB, max allowed: 9.07 GiB)."),
}


def within(limit, rows, error=ERRORS["MPS"]):
    if len(rows) > limit:
        raise error
    return rows


@pytest.mark.parametrize("limit", [1, 3, 10])
@pytest.mark.parametrize("device", ERRORS)
def test_inference_shrinks_its_batch_and_loses_no_row(limit, device):
    rows = torch.arange(10.0)
    assert ShrinkingBatches(64).map(lambda part: within(limit, rows[part], ERRORS[device]), 10).equal(rows)


def test_another_error_is_not_taken_for_want_of_memory():
    with pytest.raises(RuntimeError, match="shapes"):
        ShrinkingBatches(8).map(lambda part: torch.ones(2, 3) @ torch.ones(2, 3), 8)


def test_the_cpus_own_error_is_explained():
    with pytest.raises(RuntimeError) as failure:
        torch.empty(2**60, dtype=torch.uint8)
    assert "ran out of memory" in describe(failure.value)


@pytest.mark.parametrize("device", ERRORS)
def test_a_model_that_does_not_fit_is_explained(device, monkeypatch):
    folder = model_folder(ENGLISH_ENCODER, ignore_progress)
    monkeypatch.setattr(torch.nn.Module, "to", lambda *arguments: within(0, [1], ERRORS[device]))
    with pytest.raises(SeedtopicsError, match="SEEDTOPICS_DEVICE"):
        Encoder(folder, CPU)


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
