"""Glow with one level: an invertible map from a stack of embeddings to a standard normal one."""

import math

import torch
from torch import nn
from torch.nn.functional import logsigmoid, pixel_shuffle, pixel_unshuffle

from seedtopics.pretrained.hardware import Hardware
from seedtopics.pretrained.training import Trainer, decay_groups
from seedtopics.progress import OnProgress, Progress

STEPS = 16
_HIDDEN = 32
_HEAD_WIDTH = 64
_EPOCHS = 5
_BATCH = 64
_LEARNING_RATE = 1e-3
# Starts each coupling's scale near 1. A sigmoid keeps it from growing without bound.
_SCALE_BIAS = 2.0
_SMALLEST_SPREAD = 1e-3


class FlowStep(nn.Module):
    """Actnorm, a fixed permutation of the channels, and an affine coupling."""

    order: torch.Tensor

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.bias = nn.Parameter(torch.zeros(channels))
        self.log_scale = nn.Parameter(torch.zeros(channels))
        self.register_buffer("order", torch.randperm(channels))
        self.coupling = nn.Sequential(
            nn.Conv2d(channels // 2, _HIDDEN, 3, padding=1),
            nn.ReLU(),
            nn.Conv2d(_HIDDEN, _HIDDEN, 1),
            nn.ReLU(),
            nn.Conv2d(_HIDDEN, channels, 3, padding=1),
        )
        for parameter in self.coupling[-1].parameters():
            nn.init.zeros_(parameter)

    def standardise(self, images: torch.Tensor) -> None:
        """Set actnorm so that these images come out of it with mean 0 and variance 1."""
        self.bias.copy_(-images.mean(dim=(0, 2, 3)))
        self.log_scale.copy_(-images.std(dim=(0, 2, 3)).clamp(min=_SMALLEST_SPREAD).log())

    def forward(self, images: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        normalised = (images + self.bias[:, None, None]) * self.log_scale.exp()[:, None, None]
        kept, changed = normalised[:, self.order].chunk(2, dim=1)
        shift, log_scale = self._affine(kept)
        log_determinant = self.log_scale.sum() * images[0, 0].numel() + log_scale.sum(dim=(1, 2, 3))
        return torch.cat([kept, (changed + shift) * log_scale.exp()], dim=1), log_determinant

    def inverse(self, images: torch.Tensor) -> torch.Tensor:
        kept, changed = images.chunk(2, dim=1)
        shift, log_scale = self._affine(kept)
        normalised = torch.cat([kept, changed / log_scale.exp() - shift], dim=1)[:, self.order.argsort()]
        return normalised / self.log_scale.exp()[:, None, None] - self.bias[:, None, None]

    def _affine(self, kept: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        shift, scale = self.coupling(kept).to(kept.dtype).chunk(2, dim=1)
        return shift, logsigmoid(scale + _SCALE_BIAS)


class Glow(nn.Module):
    """Reads (texts, layers × width) as images with a channel for each layer: 7 × 12 × 64 for DistilBERT."""

    def __init__(self, layers: int, width: int) -> None:
        super().__init__()
        columns = math.gcd(width // 2, _HEAD_WIDTH)
        self._shape = (layers, width // columns, columns)
        self._steps = [FlowStep(4 * layers) for _ in range(STEPS)]
        self.steps = nn.ModuleList(self._steps)

    def standardise(self, vectors: torch.Tensor) -> None:
        images = self._squeezed(vectors)
        with torch.no_grad():
            for step in self._steps:
                step.standardise(images)
                images = step(images)[0]

    def forward(self, vectors: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The mapped vectors, each layer back in its own place, and the map's log-determinant for each."""
        images, log_determinant = self._squeezed(vectors), vectors.new_zeros(len(vectors))
        for step in self._steps:
            images, change = step(images)
            log_determinant = log_determinant + change
        return pixel_shuffle(images[:, self._overall_order().argsort()], 2).flatten(1), log_determinant

    def inverse(self, vectors: torch.Tensor) -> torch.Tensor:
        images = self._squeezed(vectors)[:, self._overall_order()]
        for step in reversed(self._steps):
            images = step.inverse(images)
        return pixel_shuffle(images, 2).flatten(1)

    def negative_log_likelihood(self, vectors: torch.Tensor) -> torch.Tensor:
        """The mean, in nats a dimension."""
        mapped, log_determinant = self(vectors)
        return ((mapped**2).mean() + math.log(2 * math.pi)) / 2 - log_determinant.mean() / vectors.shape[1]

    def _squeezed(self, vectors: torch.Tensor) -> torch.Tensor:
        return pixel_unshuffle(vectors.unflatten(1, self._shape), 2)

    def _overall_order(self) -> torch.Tensor:
        order = self._steps[0].order
        for step in self._steps[1:]:
            order = order[step.order]
        return order


def train_glow(glow: Glow, vectors: torch.Tensor, hardware: Hardware, on_progress: OnProgress) -> None:
    """Maximum likelihood, in place."""
    glow.standardise(vectors[: 4 * _BATCH])
    trainer = Trainer(decay_groups(hardware.place(glow).parameters(), _LEARNING_RATE), hardware, _BATCH)
    batches = [rows for _ in range(_EPOCHS) for rows in torch.randperm(len(vectors)).split(_BATCH)]
    for step, rows in enumerate(batches):
        on_progress(Progress("Training the flow", step, len(batches)))
        trainer.step(lambda rows: glow.negative_log_likelihood(vectors[rows].to(hardware.device)), rows)
    glow.cpu().requires_grad_(False)
