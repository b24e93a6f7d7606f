"""Which device and precision the models run in."""

import time
from dataclasses import dataclass
from functools import cache

import torch

_CPU_BATCH_TOKENS = 2048
_GPU_BATCH_TOKENS_PER_GB = 2048
_MOST_BATCH_TOKENS = 65_536


@dataclass(frozen=True)
class Hardware:
    """Inference runs in `dtype`. Training keeps float32 weights, and multiplies in `dtype`."""

    device: torch.device
    dtype: torch.dtype

    @property
    def batch_tokens(self) -> int:
        """Padded tokens in a batch. A CPU is fastest while a batch's activations stay in its cache."""
        if self.device.type == "cpu":
            return _CPU_BATCH_TOKENS
        on_cuda = self.device.type == "cuda"
        memory = torch.cuda.mem_get_info()[1] if on_cuda else torch.mps.recommended_max_memory()
        return min(_MOST_BATCH_TOKENS, int(_GPU_BATCH_TOKENS_PER_GB * memory / 2**30))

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

    def autocast(self) -> torch.autocast:
        mixed = self.dtype != torch.float32
        return torch.autocast(self.device.type, self.dtype if mixed else None, enabled=mixed)


CPU = Hardware(torch.device("cpu"), torch.float32)


@cache
def best_hardware() -> Hardware:
    """CUDA or MPS when present, else the CPU; bfloat16 only where it is native, since emulating it is slow."""
    if torch.cuda.is_available():
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return Hardware(torch.device("cuda"), torch.bfloat16 if native else torch.float16)
    if torch.backends.mps.is_available():
        return Hardware(torch.device("mps"), torch.float32)
    return Hardware(torch.device("cpu"), torch.bfloat16) if torch.cpu._is_avx512_bf16_supported() else CPU
