"""No zero-shot backend, as an ablation: the VAE sees seed hits, and learns from the seeded backend alone."""

from __future__ import annotations

from typing import TYPE_CHECKING

from seedtopics.tagging.backends.protocol import Fitting, ZeroShotBackend
from seedtopics.tagging.backends.similarity import SimilarityAlone

if TYPE_CHECKING:
    from torch import Tensor

_CERTAIN = 20.0


class NoZeroShot(ZeroShotBackend):
    title = "None"
    # Its score is the hit itself. The other views weigh nothing, but checks can still teach through them.
    weights = dict.fromkeys(SimilarityAlone.weights, 0.0) | {"constant": -_CERTAIN, "hit": 2 * _CERTAIN}

    def targets(self, fitting: Fitting, scores: Tensor, seeded: Tensor) -> Tensor:
        return seeded
