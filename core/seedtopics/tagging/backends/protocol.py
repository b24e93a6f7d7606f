"""What the pipeline asks of a backend. Pages list the backends, so each imports torch only when it runs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from seedtopics.progress import OnProgress, Progress

if TYPE_CHECKING:
    import numpy as np
    from scipy import sparse
    from torch import Tensor

    from seedtopics.cache import Cache
    from seedtopics.codebook.topics import Codebook
    from seedtopics.pretrained.entailment import EntailmentModel


@dataclass(frozen=True)
class Fitting:
    """What a zero-shot backend is fitted on: sentences, with their centred embeddings and similarity views."""

    sentences: list[str]
    centred: Tensor
    views: Mapping[str, Tensor]
    codebook: Codebook
    entailment_model: EntailmentModel | None
    cache: Cache
    on_progress: OnProgress

    def verdicts(self, premises: list[str], hypothesis: str, column: int) -> np.ndarray:
        """The entailment model's, for the topic in this column. Each topic is taken to ask about as many."""
        assert self.entailment_model, "a backend that asks for verdicts names a stand-in"
        pairs = len(premises) * len(self.codebook)

        def report(share: float) -> None:
            self.on_progress(Progress("Asking the entailment model", round((column + share) * len(premises)), pairs))

        return self.entailment_model.verdicts(premises, hypothesis, self.cache, report)


class ZeroShotBackend(Protocol):
    """Judges sentences by their meaning. Its score is a logistic function of views, each (sentences, topics)."""

    title: str
    # Log-odds for each unit of a view: of the similarity views, and of any that `views` adds.
    weights: Mapping[str, float]
    # One that needs an entailment model names the backend that stands in for it where there is none.
    stand_in: str | None = None

    def pairs(self, sentences: int, topics: int) -> int:
        """What it costs: how many pairs of sentence and topic the entailment model reads in a fit."""
        return 0

    def saves(self, topics: int, width: int) -> Mapping[str, tuple[int, ...]]:
        """The names and shapes of the tensors that `fit` returns, which a saved model keeps."""
        return {}

    def fit(self, fitting: Fitting) -> Mapping[str, Tensor]:
        return {}

    def views(self, saved: Mapping[str, Tensor], views: Mapping[str, Tensor], centred: Tensor) -> dict[str, Tensor]:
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
