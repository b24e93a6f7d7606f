"""The fitted stages as one differentiable module, from a sentence's evidence to μ."""

import torch
from torch import nn

from seedtopics.tagging.calibration import Whitening
from seedtopics.tagging.lexicon import Evidence
from seedtopics.tagging.similarity import Similarity
from seedtopics.tagging.vae import VaeEncoder

_CERTAINTY = 0.98


def mix(zero_shot: torch.Tensor, seeded: torch.Tensor, omega: float) -> torch.Tensor:
    return omega * zero_shot + (1 - omega) * seeded


def weak_log_odds(zero_shot: torch.Tensor, hits: torch.Tensor, omega: float) -> torch.Tensor:
    """The mixture with seed hits standing in for CorEx, which is needed for training only."""
    return torch.logit(0.5 + (mix(zero_shot, hits, omega) - 0.5) * _CERTAINTY)


class Network(nn.Module):
    def __init__(self, calibration: Whitening, similarity: Similarity, vae: VaeEncoder, omega: float) -> None:
        super().__init__()
        self.calibration = calibration
        self.similarity = similarity
        self.vae = vae
        self.omega = omega

    @classmethod
    def blank(cls, topics: int, dimensions: int, omega: float) -> "Network":
        """A network of the right shape to load weights into."""
        vae = VaeEncoder(topics, dimensions).requires_grad_(False)
        return cls(Whitening(dimensions), Similarity(topics, dimensions), vae, omega)

    def forward(self, evidence: Evidence) -> torch.Tensor:
        """μ, as (sentences, topics)."""
        weak = weak_log_odds(self.similarity(evidence), evidence.hits, self.omega)
        return self.vae(self.calibration(evidence.vectors), weak)[0]
