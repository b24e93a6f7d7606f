"""What the pipeline asks of a backend. Pages list the backends, so each imports torch only when it runs."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    import numpy as np
    from scipy import sparse
    from torch import Tensor

    from seedtopics.codebook.topics import Codebook, Topic
    from seedtopics.tagging.backends.reader import Reader


# From how much attention each pair of sentence and topic gets, from 0 to 1, to the entailment model's verdicts on them.
Read = Callable[["Tensor"], "Tensor"]


@dataclass(frozen=True)
class Fitting:
    """What a zero-shot backend is fitted on: sentences, with their centred embeddings and similarity views.

    `closeness` is the cosine of every two topics.
    """

    sentences: list[str]
    centred: Tensor
    views: Mapping[str, Tensor]
    codebook: Codebook
    closeness: Tensor
    read: Reader


class ZeroShotBackend(Protocol):
    """Judges sentences by their meaning. Its score is a logistic function of views, each (sentences, topics)."""

    title: str
    # Log-odds for each unit of a view: of the similarity views, and of any that `views` adds.
    weights: Mapping[str, float]
    # One that needs an entailment model names the backend that stands in for it where there is none.
    stand_in: str | None = None
    # Whether it needs that model for tagging too, and not only in a fit.
    reads_new_texts: bool = False

    def statements(self, topic: Topic) -> list[str]:
        """What the entailment model is asked. A sentence's verdict is the mean of its answers."""
        return [topic.statement]

    def pairs(self, sentences: int, codebook: Codebook) -> int:
        """What it costs: about how many pairs of sentence and statement the entailment model reads."""
        return 0

    def saves(self, topics: int, width: int) -> Mapping[str, tuple[int, ...]]:
        """The names and shapes of the tensors that `fit` returns, which a saved model keeps."""
        return {}

    def fit(self, fitting: Fitting) -> Mapping[str, Tensor]:
        return {}

    def views(
        self, saved: Mapping[str, Tensor], views: Mapping[str, Tensor], centred: Tensor, read: Read
    ) -> dict[str, Tensor]:
        """The views that it adds, for any sentences. Saved models name them, so none may ever change its meaning."""
        return {}

    def targets(self, fitting: Fitting, scores: Tensor, seeded: Tensor) -> Tensor:
        """Its part of the VAE's targets, given its `scores` from the views and the seeded backend's."""
        return scores


class SeededBackend(Protocol):
    """A topic model over words, steered by the seeds. It saves nothing: on new sentences, seed hits stand in for it."""

    title: str

    def probabilities(self, matrix: sparse.csr_matrix, anchors: list[list[int]], seed: int) -> np.ndarray:
        """From (sentences, words) to (sentences, topics). `anchors` has the columns of each topic's terms."""
