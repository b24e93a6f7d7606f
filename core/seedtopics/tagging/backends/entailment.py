"""The paper's zero-shot backend: the reader gets every sentence for every topic."""

from dataclasses import replace
from typing import TYPE_CHECKING

from seedtopics.codebook.topics import Codebook
from seedtopics.tagging.backends.protocol import Ask, ZeroShotBackend
from seedtopics.tagging.heads import Head

if TYPE_CHECKING:
    from torch import Tensor


class FullEntailment(ZeroShotBackend):
    """Takes the verdicts as the VAE's targets alone, so tagging new texts needs no reader."""

    title = "Entailment on every text"
    stand_in = "none"

    def head(self, reader: str | None) -> Head:
        return replace(super().head(reader), wordings=("This example is about $name.",))

    def pairs(self, head: Head, sentences: int, codebook: Codebook) -> int:
        return sentences * len(codebook)

    def targets(self, ask: Ask, scores: "Tensor", seeded: "Tensor") -> "Tensor":
        return ask(scores.new_ones(scores.shape)).sigmoid()
