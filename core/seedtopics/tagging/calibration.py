"""Making embeddings look standard normal, as the VAE's reconstruction loss assumes."""

import torch
from torch import nn

# Keeps directions that a small file hardly uses from being blown up.
_SHRINKAGE = 0.1


class Whitening(nn.Module):
    mean: torch.Tensor
    transform: torch.Tensor

    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(dimensions))
        self.register_buffer("transform", torch.eye(dimensions))

    def fit(self, vectors: torch.Tensor) -> None:
        self.mean = vectors.mean(dim=0)
        centred = (vectors - self.mean).double()
        variances, axes = torch.linalg.eigh(centred.T @ centred / len(centred))
        variances = variances + _SHRINKAGE / len(variances)
        self.transform = (axes * variances.rsqrt() @ axes.T).float()

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        return (vectors - self.mean) @ self.transform
