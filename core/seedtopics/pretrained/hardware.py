"""Which device and precision the models run in."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TypeVar

import torch

from seedtopics.errors import OUT_OF_MEMORY, SeedtopicsError, is_out_of_memory
from seedtopics.pretrained.memory import keep_memory_level

Module = TypeVar("Module", bound=torch.nn.Module)

_SETTING, _DEVICES = "SEEDTOPICS_DEVICE", ("cpu", "cuda", "mps")
_CPU_BATCH_TOKENS = 2048
_GPU_BATCH_TOKENS_PER_GB = 2048
_MOST_BATCH_TOKENS = 65_536


@dataclass(frozen=True)
class Hardware:
    """Inference runs in `dtype`. Training keeps float32 weights, and multiplies in `dtype`.

    `note` says why a GPU that is there goes unused.
    """

    device: torch.device
    dtype: torch.dtype
    note: str = field(default="", repr=False, compare=False)

    @property
    def gpu_bytes(self) -> int:
        """On a Mac, the part of its memory that the GPU may use."""
        if self.device.type == "cpu":
            return 0
        return torch.cuda.mem_get_info()[1] if self.device.type == "cuda" else torch.mps.recommended_max_memory()

    @property
    def batch_tokens(self) -> int:
        """Padded tokens in a batch. A CPU is fastest while a batch's activations stay in its cache."""
        if self.device.type == "cpu":
            return _CPU_BATCH_TOKENS
        return min(_MOST_BATCH_TOKENS, int(_GPU_BATCH_TOKENS_PER_GB * self.gpu_bytes / 2**30))

    @property
    def for_small_networks(self) -> "Hardware":
        """On a CPU, converting between precisions costs small layers more than it saves."""
        return CPU if self.device.type == "cpu" else self

    def operations_a_second(self) -> float:
        """The best rate of a few matrix products of the size that an encoder does."""
        left, right = (torch.ones(rows, 768, device=self.device, dtype=self.dtype) for rows in (self.batch_tokens, 768))
        seconds = []
        for _ in range(10):
            started = time.perf_counter()
            (left @ right)[0, 0].item()
            seconds.append(time.perf_counter() - started)
        return 2 * left.numel() * 768 / min(seconds)

    def place(self, module: Module) -> Module:
        with needing_memory():
            return module.to(self.device)

    def autocast(self) -> torch.autocast:
        mixed = self.dtype != torch.float32
        return torch.autocast(self.device.type, self.dtype if mixed else None, enabled=mixed)


CPU = Hardware(torch.device("cpu"), torch.float32)


@contextmanager
def needing_memory() -> Iterator[None]:
    """For work that cannot be taken in smaller parts."""
    try:
        yield
    except (RuntimeError, MemoryError) as error:
        if is_out_of_memory(error):
            raise SeedtopicsError(OUT_OF_MEMORY) from error
        raise


@cache
def best_hardware() -> Hardware:
    """The device that the user forces, else CUDA or MPS if it works, else the CPU."""
    # Before torch makes its first kernel.
    keep_memory_level()
    forced = os.environ.get(_SETTING, "").strip().lower()
    if forced not in ("", "auto", *_DEVICES):
        raise SeedtopicsError(f"{_SETTING} is “{forced}”; set it to one of auto, {', '.join(_DEVICES)}.")
    device = forced if forced in _DEVICES else _device_on_offer()
    try:
        return _tried(device)
    # What an unusable device raises depends on the driver and on torch's build.
    except Exception as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        if device == forced:
            raise SeedtopicsError(
                f"{_SETTING} asks for {device}, which cannot be used ({cause}); set it to auto or cpu."
            ) from error
        note = f"The GPU cannot be used ({cause}), so the models run on the CPU."
    logging.getLogger(__name__).warning(note)
    return replace(_tried("cpu"), note=note)


def _device_on_offer() -> str:
    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


def _tried(device: str) -> Hardware:
    """bfloat16 only where it is native, since emulating it is slow."""
    if device == "cuda":
        dtype = torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    else:
        dtype = torch.bfloat16 if device == "cpu" and torch.cpu._is_avx512_bf16_supported() else torch.float32
    # A card that torch has no kernels for is "available" until its first operation.
    square = torch.ones(8, 8, device=device, dtype=dtype)
    (square @ square).sum().item()
    return Hardware(torch.device(device), dtype)
