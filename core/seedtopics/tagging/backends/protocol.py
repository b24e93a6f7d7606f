"""What the pipeline asks of a backend. Pages list the backends, so each imports torch only when it runs."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from seedtopics.tagging.heads import Head, shipped_head

if TYPE_CHECKING:
    import numpy as np
    from scipy import sparse
    from torch import Tensor

    from seedtopics.codebook.topics import Codebook
    from seedtopics.tagging.backends.inquiry import Inquiry

Tensors = Mapping[str, "Tensor"]
# From how much attention each pair of sentence and topic gets, from 0 to 1, to the reader's verdicts on them.
Ask = Callable[["Tensor"], "Tensor"]


@dataclass(frozen=True)
class Sample:
    """The sentences that a zero-shot backend is fitted on, in a random order."""

    codebook: Codebook
    centred: Tensor
    views: Tensors
    inquiry: Inquiry


class ZeroShotBackend:
    """Judges sentences by their meaning: a score is a logistic function of views, each (sentences, topics).

    This one, which `fast` uses, weighs the similarity views alone. The others build on it.
    """

    title = "Similarity"
    # One that needs a reader names the backend that stands in for it where there is none.
    stand_in: str | None = None
    # Whether it needs the reader for tagging too, and not only in a fit.
    reads_new_texts = False
    # Whether its reader is the analyst's chat model, in place of the one that the settings name.
    asks_chat_model = False

    def head(self, reader: str | None) -> Head:
        """Return the head that a new fit gets, with the reader of this name."""
        return shipped_head("similarity")

    def pairs(self, head: Head, sentences: int, codebook: Codebook) -> int:
        """Estimate how many pairs of sentence and statement the reader is given."""
        return 0

    def saves(self, topics: int, width: int) -> Mapping[str, tuple[int, ...]]:
        """Return the names and shapes of the tensors that `fit` gives, which a saved model keeps."""
        return {}

    def fit(self, head: Head, sample: Sample) -> Tensors:
        return {}

    def views(self, head: Head, saved: Tensors, views: Tensors, centred: Tensor, ask: Ask) -> dict[str, Tensor]:
        """Return the views that it adds. Saved models name them, so none may ever change its meaning."""
        return {}

    def targets(self, ask: Ask, scores: Tensor, seeded: Tensor) -> Tensor:
        """Return its part of the weak labels, given its `scores` from the views and the seeded backend's."""
        return scores


class SeededBackend(Protocol):
    """A topic model over words, steered by the seeds. It saves nothing: on new sentences, seed hits stand in for it."""

    title: str

    def probabilities(self, matrix: sparse.csr_matrix, anchors: list[list[int]], seed: int) -> np.ndarray:
        """Turn (sentences, words) into (sentences, topics). `anchors` has the columns of each topic's terms."""
