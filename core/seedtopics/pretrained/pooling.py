"""From a transformer's hidden states to one row of numbers for each text."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch.nn.functional import normalize

_TFIDF_SHARE = 0.9


@dataclass(frozen=True)
class Pooling:
    """`kind` is "mean", "cls" or "tfidf", which needs each token id's `idf`."""

    kind: str = "mean"
    all_layers: bool = False
    idf: torch.Tensor | None = None

    def token_weights(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        """(texts, tokens), each row summing to 1."""
        uniform = normalize(mask.float(), p=1)
        if self.kind == "cls":
            return torch.zeros_like(uniform).index_fill(1, ids.new_zeros(1), 1)
        if self.idf is None:
            return uniform
        # A word piece gets its IDF each time that it occurs, which adds up to its TF-IDF.
        tfidf = normalize(self.idf.to(ids.device)[ids] * mask, p=1)
        return normalize(_TFIDF_SHARE * tfidf + (1 - _TFIDF_SHARE) * uniform, p=1)

    def __call__(self, states: Sequence[torch.Tensor], ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        """The layers' pooled states side by side, or a lone layer's as a unit vector."""
        weights = self.token_weights(ids, mask)[..., None]
        pooled = torch.cat([(layer.float() * weights).sum(dim=1) for layer in states], dim=1)
        return pooled if self.all_layers else normalize(pooled)


def inverse_document_frequencies(texts: Sequence[Sequence[int]], vocabulary: int, special: list[int]) -> torch.Tensor:
    """Smoothed as scikit-learn does it, for every token id. Control tokens get 0."""
    present = torch.tensor([id for ids in texts for id in set(ids)])
    idf = torch.log((1 + len(texts)) / (1 + torch.bincount(present, minlength=vocabulary))) + 1
    return idf.index_fill(0, torch.tensor(special), 0)
