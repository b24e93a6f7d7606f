"""The paper's zero-shot backend: an entailment model reads every sentence for every topic."""

from __future__ import annotations

from typing import TYPE_CHECKING

from seedtopics.tagging.backends.protocol import Fitting, ZeroShotBackend
from seedtopics.tagging.backends.similarity import SimilarityAlone

if TYPE_CHECKING:
    from torch import Tensor

    from seedtopics.codebook.topics import Codebook, Topic

_HYPOTHESIS = "This example is about {}."


class FullEntailment(ZeroShotBackend):
    """Its verdicts are only the VAE's targets, so tagging new texts needs no entailment model."""

    title = "Entailment on every text"
    weights = SimilarityAlone.weights
    stand_in = "none"

    def statements(self, topic: Topic) -> list[str]:
        return [_HYPOTHESIS.format(topic.name)]

    def pairs(self, sentences: int, codebook: Codebook) -> int:
        return sentences * len(codebook)

    def targets(self, fitting: Fitting, scores: Tensor, seeded: Tensor) -> Tensor:
        return fitting.read(scores.new_ones(scores.shape)).sigmoid()
