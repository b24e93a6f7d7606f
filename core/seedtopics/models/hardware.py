"""Which device and precision the pretrained models run in."""

from dataclasses import dataclass
from functools import cache

import torch


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype

    @property
    def batch_tokens(self) -> int:
        """Padded tokens in a batch. A CPU is fastest while a batch's activations stay in its cache."""
        return 2048 if self.device.type == "cpu" else 32_768


@cache
def best_hardware() -> Hardware:
    """CUDA or MPS when present, else the CPU; bfloat16 only where it is native, since emulating it is slow."""
    if torch.cuda.is_available():
        device, native = "cuda", torch.cuda.is_bf16_supported(including_emulation=False)
    elif torch.backends.mps.is_available():
        device, native = "mps", False
    else:
        device, native = "cpu", torch.cpu._is_avx512_bf16_supported()
    return Hardware(torch.device(device), torch.bfloat16 if native else torch.float32)
