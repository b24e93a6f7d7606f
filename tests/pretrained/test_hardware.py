"""Choosing the device. A GPU is stood in for by having torch say that there is one."""

import pytest
import torch

from seedtopics import SeedtopicsError
from seedtopics.naming.bart_training import default_bart
from seedtopics.pretrained.hardware import CPU, Hardware, best_hardware
from seedtopics.workspace.jobs.machine import known_machine, measure_machine


@pytest.fixture(autouse=True)
def old_card(monkeypatch):
    """It is available, and its first operation raises."""
    ones = torch.ones

    def ones_on_the_cpu(*shape, device="cpu", **options):
        if device == "cuda":
            raise RuntimeError("CUDA error: no kernel image is available\nFor debugging, consider more.")
        return ones(*shape, **options)

    monkeypatch.delenv("SEEDTOPICS_DEVICE", raising=False)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: False)
    monkeypatch.setattr(torch, "ones", ones_on_the_cpu)
    best_hardware.cache_clear()
    yield
    best_hardware.cache_clear()


def test_a_gpu_that_fails_gives_way_to_the_cpu_and_the_pages_and_the_log_are_told(tmp_path, caplog):
    measure_machine(tmp_path)
    note = "The GPU cannot be used (CUDA error: no kernel image is available), so the models run on the CPU."
    assert (known_machine(tmp_path).has_gpu, known_machine(tmp_path).note, caplog.messages) == (False, note, [note])


def test_the_cpu_can_be_forced(monkeypatch):
    monkeypatch.setenv("SEEDTOPICS_DEVICE", "CPU")
    assert (best_hardware().device.type, best_hardware().note) == ("cpu", "")


@pytest.mark.parametrize(("forced", "message"), [("cuda", "no kernel image"), ("gpu", "one of auto, cpu, cuda, mps")])
def test_a_forced_device_that_cannot_be_had_is_refused(forced, message, monkeypatch):
    monkeypatch.setenv("SEEDTOPICS_DEVICE", forced)
    with pytest.raises(SeedtopicsError, match=message):
        best_hardware()


@pytest.mark.parametrize(("gigabytes", "size"), [(8, "base"), (16, "base"), (24, "large")])
def test_a_mac_gets_the_bart_that_it_has_room_for(gigabytes, size, monkeypatch):
    monkeypatch.setattr(torch.mps, "recommended_max_memory", lambda: gigabytes * 2**30 * 2 // 3)
    assert default_bart(Hardware(torch.device("mps"), torch.float32)) == f"facebook/bart-{size}"
    assert default_bart(CPU) == "facebook/bart-base"
