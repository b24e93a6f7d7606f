"""The paper's zero-shot backend: an entailment model reads every sentence for every topic."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from seedtopics.tagging.backends.protocol import Fitting, ZeroShotBackend
from seedtopics.tagging.backends.similarity import SimilarityAlone

if TYPE_CHECKING:
    from torch import Tensor

_HYPOTHESIS = "This example is about {}."


class FullEntailment(ZeroShotBackend):
    """Its verdicts are only the VAE's targets, so tagging new texts needs no entailment model."""

    title = "Entailment on every text"
    weights = SimilarityAlone.weights
    stand_in = "none"

    def pairs(self, sentences: int, topics: int) -> int:
        return sentences * topics

    def targets(self, fitting: Fitting, scores: Tensor, seeded: Tensor) -> Tensor:
        verdicts = [
            fitting.verdicts(fitting.sentences, _HYPOTHESIS.format(name), column)
            for column, name in enumerate(fitting.codebook.names)
        ]
        return scores.new_tensor(np.stack(verdicts, axis=1)).sigmoid()
