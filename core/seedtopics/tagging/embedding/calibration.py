"""The second stage: making embeddings look standard normal, as the VAE's reconstruction loss assumes."""

import math

import torch
from torch import nn

from seedtopics.cache import Arrays, Cache, content_key
from seedtopics.pretrained.batching import ShrinkingBatches
from seedtopics.pretrained.hardware import Hardware
from seedtopics.pretrained.training import random_seed
from seedtopics.progress import OnProgress
from seedtopics.tagging.embedding.glow import Glow, train_glow

# Keeps directions that a small file hardly uses from being blown up.
_SHRINKAGE = 0.1
_FLOW_ROWS = 256


class Calibration(nn.Module):
    """Maps (texts, layers × width) to (texts, width). This one only averages the layers."""

    def __init__(self, layers: int, width: int) -> None:
        super().__init__()
        self.layers, self.width = layers, width

    def fit(self, vectors: torch.Tensor, hardware: Hardware, on_progress: OnProgress) -> None:
        """Learn the map, of which this one has none."""

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        if self.layers == 1:
            return vectors
        # The paper's first, second and sixth of DistilBERT's seven.
        return vectors.unflatten(1, (self.layers, self.width))[:, [0, 1, -2]].mean(dim=1)

    def in_batches(self, vectors: torch.Tensor, hardware: Hardware) -> torch.Tensor:
        """Map many rows, without gradients."""
        return self(vectors)


class Whitening(Calibration):
    mean: torch.Tensor
    transform: torch.Tensor

    def __init__(self, layers: int, width: int) -> None:
        super().__init__(layers, width)
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("transform", torch.eye(width))

    def fit(self, vectors: torch.Tensor, hardware: Hardware, on_progress: OnProgress) -> None:
        vectors = super().forward(vectors)
        self.mean = vectors.mean(dim=0)
        centred = (vectors - self.mean).double()
        variances, axes = torch.linalg.eigh(centred.T @ centred / len(centred))
        variances = variances + _SHRINKAGE * (vectors**2).mean()
        self.transform = (axes * variances.rsqrt() @ axes.T).float()

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        return (super().forward(vectors) - self.mean) @ self.transform


class Flow(Calibration):
    def __init__(self, layers: int, width: int) -> None:
        super().__init__(layers, width)
        self.glow = Glow(layers, width).requires_grad_(False)

    def fit(self, vectors: torch.Tensor, hardware: Hardware, on_progress: OnProgress) -> None:
        train_glow(self.glow.requires_grad_(True), vectors, hardware, on_progress)

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        # The mean of three standard normal layers has a third of the variance that the VAE's loss weights assume.
        return super().forward(self.glow(vectors)[0]) * math.sqrt(min(self.layers, 3))

    def in_batches(self, vectors: torch.Tensor, hardware: Hardware) -> torch.Tensor:
        try:
            hardware.place(self)
            return ShrinkingBatches(_FLOW_ROWS).map(lambda part: self(vectors[part].to(hardware.device)), len(vectors))
        finally:
            self.cpu()


CALIBRATIONS = {"whitening": Whitening, "flow": Flow, "none": Calibration}


def calibrate(
    kind: str,
    vectors: torch.Tensor,
    shape: tuple[int, int],
    seed: int,
    hardware: Hardware,
    cache: Cache,
    on_progress: OnProgress,
) -> Calibration:
    """Fit the stage, or take it from the cache."""
    hardware = hardware.for_small_networks
    with random_seed(seed, hardware):
        calibration = CALIBRATIONS[kind](*shape)

        def fit() -> Arrays:
            calibration.fit(vectors, hardware, on_progress)
            return {name: tensor.numpy() for name, tensor in calibration.state_dict().items()}

        stored = cache.remember("calibration", content_key(kind, vectors.numpy(), seed), fit)
    calibration.load_state_dict({name: torch.from_numpy(array) for name, array in stored.items()})
    return calibration
