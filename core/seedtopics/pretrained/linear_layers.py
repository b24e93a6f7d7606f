"""Quicker matrix products for a CPU that works in float32, with the same outputs."""

import platform

import torch
from torch import nn

from seedtopics.pretrained.hardware import CPU, Hardware


class _OneDnnLinear(nn.Linear):
    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        if torch.is_grad_enabled():
            return super().forward(inputs)
        return super().forward(inputs.contiguous().to_mkldnn()).to_dense()


def use_onednn(model: nn.Module, hardware: Hardware) -> None:
    """Have the linear layers infer through oneDNN. torch's default on x86, MKL, is far slower on AMD's processors."""
    if hardware == CPU and platform.machine().lower() in ("x86_64", "amd64") and torch.backends.mkldnn.is_available():
        for module in model.modules():
            if type(module) is nn.Linear:
                module.__class__ = _OneDnnLinear
