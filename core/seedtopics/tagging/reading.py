"""What the stages before the VAE make of sentences. None of it depends on γ, ω or checks."""

from dataclasses import dataclass
from typing import NamedTuple

import torch

_NO_EVIDENCE = -10.0
_CERTAIN = 4.0
NOTHING_LEFT = -1


class Reading(NamedTuple):
    """`similarity` and `hits` are (sentences, topics), and `views` is (sentences, topics, views)."""

    calibrated: torch.Tensor
    centred: torch.Tensor
    views: torch.Tensor
    similarity: torch.Tensor
    hits: torch.Tensor


@dataclass(frozen=True)
class Passage:
    """Sentences, read whole and then without exclusions. `rows` says which reading each gets for each topic."""

    reading: Reading
    rows: torch.Tensor
    bare: torch.Tensor

    def settle(self, means: torch.Tensor) -> torch.Tensor:
        """From the network's μ for each reading to the sentences' μ."""
        # An answer of nothing but seeds and numbers leaves nothing to infer: it has its seeds' topics, and no other.
        means = torch.where(self.bare[:, None], torch.where(self.reading.hits > 0, _CERTAIN, _NO_EVIDENCE), means)
        return torch.where(self.rows == NOTHING_LEFT, _NO_EVIDENCE, means.gather(0, self.rows.clamp(min=0)))
