"""The fitted stages as one differentiable module, from a sentence's inputs to μ."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch
from torch import nn

from seedtopics.pretrained.hardware import CPU
from seedtopics.pretrained.training import random_seed
from seedtopics.tagging.backends.protocol import Read, ZeroShotBackend
from seedtopics.tagging.backends.reader import skim
from seedtopics.tagging.embedding.calibration import CALIBRATIONS, Calibration
from seedtopics.tagging.presets import Stages
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.similarity.lexicon import SentenceInputs
from seedtopics.tagging.similarity.views import Similarity
from seedtopics.tagging.vae.paper import PaperEncoder
from seedtopics.tagging.vae.quick import QuickEncoder

# How far from 0.5 the weak labels may go, as a share of the whole way.
_CERTAINTY = 0.98


class Features(NamedTuple):
    """What the stages before the VAE make of sentences. None of it depends on γ, ω or checks.

    `zero_shot` and `hits` are (sentences, topics), and `views` is (sentences, topics, views).
    """

    calibrated: torch.Tensor
    centred: torch.Tensor
    views: torch.Tensor
    zero_shot: torch.Tensor
    hits: torch.Tensor

    def weak_log_odds(self, omega: float) -> torch.Tensor:
        """The mixture from what any new sentence has: seed hits stand in for the seeded backend."""
        return torch.logit(0.5 + (mix(self.zero_shot, self.hits, omega) - 0.5) * _CERTAINTY)


def mix(zero_shot: torch.Tensor, seeded: torch.Tensor, omega: float) -> torch.Tensor:
    return omega * zero_shot + (1 - omega) * seeded


class ZeroShot(nn.Module):
    """A fitted zero-shot backend. It keeps the views and weights that it was fitted with."""

    weights: torch.Tensor

    def __init__(
        self,
        similarity: Similarity,
        backend: ZeroShotBackend,
        saved: Mapping[str, torch.Tensor],
        weights: Mapping[str, float],
    ) -> None:
        super().__init__()
        self.similarity, self.backend, self.view_names = similarity, backend, list(weights)
        self.register_buffer("weights", torch.tensor(list(weights.values())))
        self.saved = nn.Module()
        for name, tensor in saved.items():
            self.saved.register_buffer(name, tensor)

    def forward(self, inputs: SentenceInputs, calibrated: torch.Tensor, read: Read) -> Features:
        centred = self.similarity.centred(inputs.vectors, inputs.word_counts)
        views = self.similarity.views(inputs, centred)
        views |= self.backend.views(dict(self.saved.named_buffers()), views, centred, read)
        stacked = torch.stack([views[name] for name in self.view_names], dim=2)
        return Features(calibrated, centred, stacked, (stacked @ self.weights).sigmoid(), inputs.hits)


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

    def forward(self, features: Features) -> torch.Tensor:
        return (features.views * self.view_weights).sum(dim=2) + features.centred @ self.directions.T + self.bias


def blank_vae(stages: Stages, topics: int, width: int) -> nn.Module:
    with random_seed(0, CPU):
        return (QuickEncoder if stages.vae == "correcting" else PaperEncoder)(topics, width).requires_grad_(False)


class Network(nn.Module):
    def __init__(self, calibration: Calibration, zero_shot: ZeroShot, vae: nn.Module, omega: float) -> None:
        super().__init__()
        self.calibration, self.zero_shot, self.vae, self.omega = calibration, zero_shot, vae, omega
        topics, width = zero_shot.similarity.prototypes.shape
        self.correction = Correction(topics, len(zero_shot.view_names), width)

    @classmethod
    def blank(cls, settings: Settings, view_names: Sequence[str], topics: int, layers: int, width: int) -> "Network":
        """A network of the right shape to load weights into."""
        stages = settings.stages_used
        with random_seed(0, CPU):
            calibration = CALIBRATIONS[stages.calibration](layers, width)
        backend = stages.zero_shot_backend
        saved = {name: torch.zeros(shape) for name, shape in backend.saves(topics, width).items()}
        zero_shot = ZeroShot(Similarity(topics, width), backend, saved, dict.fromkeys(view_names, 0.0))
        return cls(calibration, zero_shot, blank_vae(stages, topics, width), settings.omega_used).requires_grad_(False)

    def corrected_by(self, correction: Correction) -> "Network":
        """On top of any correction that it has."""
        network = Network(self.calibration, self.zero_shot, self.vae, self.omega)
        for name, added in correction.named_buffers():
            setattr(network.correction, name, self.correction.get_buffer(name) + added)
        return network

    def check(self) -> None:
        """Raise now, not in the middle of tagging, if a loaded network names a view that there is not."""
        inputs = SentenceInputs.blank(len(self.correction.bias), self.calibration.layers * self.calibration.width)
        self(inputs, skim)

    def forward(self, inputs: SentenceInputs, read: Read) -> torch.Tensor:
        """μ, as (sentences, topics)."""
        return self.means(self.zero_shot(inputs, self.calibration(inputs.vectors), read))

    def means(self, features: Features) -> torch.Tensor:
        return self.vae(features.calibrated, features.weak_log_odds(self.omega))[0] + self.correction(features)
