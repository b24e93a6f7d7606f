"""The fitted stages as one differentiable module, from a sentence's evidence to μ."""

import torch
from torch import nn

from seedtopics.pretrained.hardware import CPU
from seedtopics.pretrained.training import seeded
from seedtopics.tagging.embedding.calibration import CALIBRATIONS, Calibration
from seedtopics.tagging.reading import Reading
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.similarity.lexicon import Evidence
from seedtopics.tagging.similarity.views import Similarity
from seedtopics.tagging.teaching.correction import Correction
from seedtopics.tagging.vae.paper import PaperEncoder
from seedtopics.tagging.vae.quick import CorrectingEncoder

_CERTAINTY = 0.98


def mix(zero_shot: torch.Tensor, seeded: torch.Tensor, omega: float) -> torch.Tensor:
    return omega * zero_shot + (1 - omega) * seeded


def weak_log_odds(similarity: torch.Tensor, hits: torch.Tensor, omega: float) -> torch.Tensor:
    """The mixture from what any new sentence has: seed hits stand in for the seeded backend."""
    return torch.logit(0.5 + (mix(similarity, hits, omega) - 0.5) * _CERTAINTY)


class Network(nn.Module):
    def __init__(self, calibration: Calibration, similarity: Similarity, vae: nn.Module, omega: float) -> None:
        super().__init__()
        self.calibration = calibration
        self.similarity = similarity
        self.vae = vae
        self.correction = Correction(*similarity.prototypes.shape)
        self.omega = omega

    @classmethod
    def blank(cls, settings: Settings, topics: int, layers: int, width: int) -> "Network":
        """A network of the right shape to load weights into."""
        stages = settings.stages_used
        with seeded(0, CPU):
            vae = (CorrectingEncoder if stages.vae == "correcting" else PaperEncoder)(topics, width)
            calibration = CALIBRATIONS[stages.calibration](layers, width)
        return cls(calibration, Similarity(topics, width), vae, settings.omega_used).requires_grad_(False)

    def forward(self, evidence: Evidence) -> torch.Tensor:
        """μ, as (sentences, topics)."""
        return self.means(self.read(evidence, self.calibration(evidence.vectors)))

    def read(self, evidence: Evidence, calibrated: torch.Tensor) -> Reading:
        views = self.similarity.stacked_views(evidence)
        centred = self.similarity.centred(evidence.vectors, evidence.word_counts)
        return Reading(calibrated, centred, views, self.similarity.weigh(views, evidence.hits), evidence.hits)

    def means(self, reading: Reading) -> torch.Tensor:
        weak = weak_log_odds(reading.similarity, reading.hits, self.omega)
        return self.vae(reading.calibrated, weak)[0] + self.correction(reading)
