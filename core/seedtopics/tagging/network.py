"""The fitted stages as one differentiable module, from a sentence's inputs to μ."""

from typing import NamedTuple

import torch
from torch import nn

from seedtopics.pretrained.hardware import CPU
from seedtopics.pretrained.training import random_seed
from seedtopics.tagging.backends.protocol import Ask, Tensors, ZeroShotBackend
from seedtopics.tagging.embedding.calibration import CALIBRATIONS, Calibration
from seedtopics.tagging.heads import Head, Scales
from seedtopics.tagging.presets import Stages
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.similarity.lexicon import SentenceInputs
from seedtopics.tagging.similarity.views import Similarity
from seedtopics.tagging.upgrades import RETIRED_BACKENDS
from seedtopics.tagging.vae.paper import PaperEncoder
from seedtopics.tagging.vae.quick import QuickEncoder


class Features(NamedTuple):
    """What the stages before the VAE make of sentences. None of it depends on γ, ω or checks.

    `zero_shot` and `hits` are (sentences, topics), and `views` is (sentences, topics, views).
    """

    calibrated: torch.Tensor
    centred: torch.Tensor
    views: torch.Tensor
    zero_shot: torch.Tensor
    hits: torch.Tensor


def mix(zero_shot: torch.Tensor, seeded: torch.Tensor, omega: float) -> torch.Tensor:
    return omega * zero_shot + (1 - omega) * seeded


class ZeroShot(nn.Module):
    """A fitted zero-shot backend, with the head that it was fitted with."""

    def __init__(self, similarity: Similarity, backend: ZeroShotBackend, head: Head, saved: Tensors) -> None:
        super().__init__()
        self.similarity, self.backend, self.head = similarity, backend, head
        self.weights = torch.tensor(list(head.weights.values()))
        self.saved = nn.Module()
        for name, tensor in saved.items():
            self.saved.register_buffer(name, tensor)

    def forward(self, inputs: SentenceInputs, calibrated: torch.Tensor, ask: Ask) -> Features:
        centred = self.similarity.centred(inputs.vectors, inputs.word_counts)
        views = self.similarity.views(inputs, centred, self.head.scales)
        views |= self.backend.views(self.head, dict(self.saved.named_buffers()), views, centred, ask)
        stacked = torch.stack([views[name] for name in self.head.weights], dim=2)
        return Features(calibrated, centred, stacked, (stacked @ self.weights).sigmoid(), inputs.hits)

    def weak_log_odds(self, features: Features, omega: float) -> torch.Tensor:
        """Mix the backends from what any new sentence has: seed hits stand in for the seeded one."""
        mixed = mix(features.zero_shot, features.hits, omega)
        return torch.logit(0.5 + (mixed - 0.5) * self.head.scales.weak_certainty)


class Correction(nn.Module):
    """What checks add to μ: a linear layer on a sentence's embedding and views. Untaught, it gives 0."""

    view_weights: torch.Tensor
    directions: torch.Tensor
    bias: torch.Tensor

    def __init__(self, topics: int, views: int, width: int) -> None:
        super().__init__()
        self.register_buffer("view_weights", torch.zeros(topics, views))
        self.register_buffer("directions", torch.zeros(topics, width))
        self.register_buffer("bias", torch.zeros(topics))

    @property
    def rows(self) -> torch.Tensor:
        """Each topic's bias, view weights and direction, side by side."""
        return torch.cat([self.bias[:, None], self.view_weights, self.directions], dim=1)

    def forward(self, features: Features) -> torch.Tensor:
        return (features.views * self.view_weights).sum(dim=2) + features.centred @ self.directions.T + self.bias


def blank_vae(stages: Stages, scales: Scales, topics: int, width: int) -> nn.Module:
    with random_seed(0, CPU):
        is_quick = stages.vae == "correcting"
        vae = QuickEncoder(topics, width, scales.vae_width) if is_quick else PaperEncoder(topics, width)
    return vae.requires_grad_(False)


class Network(nn.Module):
    def __init__(self, calibration: Calibration, zero_shot: ZeroShot, vae: nn.Module, omega: float) -> None:
        super().__init__()
        self.calibration, self.zero_shot, self.vae, self.omega = calibration, zero_shot, vae, omega
        topics, width = zero_shot.similarity.prototypes.shape
        self.correction = Correction(topics, len(zero_shot.weights), width)

    @classmethod
    def blank(cls, settings: Settings, head: Head, topics: int, layers: int, width: int) -> "Network":
        """Return a network of the right shape to load weights into."""
        stages = settings.stages_used
        with random_seed(0, CPU):
            calibration = CALIBRATIONS[stages.calibration](layers, width)
        backend = RETIRED_BACKENDS.get(head.backend, stages.zero_shot_backend)
        vae = blank_vae(stages, head.scales, topics, width)
        saved = {name: torch.zeros(shape) for name, shape in backend.saves(topics, width).items()}
        zero_shot = ZeroShot(Similarity(topics, width), backend, head, saved)
        return cls(calibration, zero_shot, vae, settings.omega_used).requires_grad_(False)

    def with_vae(self, vae: nn.Module, omega: float) -> "Network":
        """Return it with a VAE that was trained for other settings."""
        network = Network(self.calibration, self.zero_shot, vae, omega)
        network.correction = self.correction
        return network

    def with_correction(self, rows: torch.Tensor) -> "Network":
        """Return it with the correction that has these `Correction.rows`."""
        network, views = Network(self.calibration, self.zero_shot, self.vae, self.omega), len(self.zero_shot.weights)
        correction = network.correction
        correction.bias, correction.view_weights = rows[:, 0], rows[:, 1 : 1 + views].contiguous()
        correction.directions = rows[:, 1 + views :].contiguous()
        return network

    def check(self) -> None:
        """Raise now, not in the middle of tagging, if a loaded network names a view that there is not."""
        inputs = SentenceInputs.blank(len(self.correction.bias), self.calibration.layers * self.calibration.width)
        self(inputs, torch.zeros_like)

    def forward(self, inputs: SentenceInputs, ask: Ask) -> torch.Tensor:
        """Return μ, as (sentences, topics)."""
        return self.means(self.zero_shot(inputs, self.calibration(inputs.vectors), ask))

    def means(self, features: Features) -> torch.Tensor:
        weak = self.zero_shot.weak_log_odds(features, self.omega)
        return self.vae(features.calibrated, weak)[0] + self.correction(features)
