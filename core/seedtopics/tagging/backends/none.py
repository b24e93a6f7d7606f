"""No zero-shot backend, as an ablation: the VAE sees seed hits, and learns from the seeded backend alone."""

from dataclasses import replace
from typing import TYPE_CHECKING

from seedtopics.tagging.backends.protocol import Ask, ZeroShotBackend
from seedtopics.tagging.heads import Head

if TYPE_CHECKING:
    from torch import Tensor


class NoZeroShot(ZeroShotBackend):
    title = "None"

    def head(self, reader: str | None) -> Head:
        """Return a head whose score is the hit itself. The other views weigh nothing, but checks teach through them."""
        usual = super().head(reader)
        return replace(usual, weights=dict.fromkeys(usual.weights, 0.0) | {"constant": -20.0, "hit": 40.0})

    def targets(self, ask: Ask, scores: "Tensor", seeded: "Tensor") -> "Tensor":
        return seeded
