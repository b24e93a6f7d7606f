"""The paper's other seeded backend: LDA, with a prior on each topic's terms."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from seedtopics.tagging.backends.protocol import SeededBackend

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

_PASSES = 10
_WORD_PRIOR = 0.01
# A seed counts as this share of the sentences' worth of sightings in its topic, before any is read.
_SEED_PRIOR = 0.1


class GuidedLda(SeededBackend):
    title = "Guided LDA"

    def probabilities(self, matrix: csr_matrix, anchors: list[list[int]], seed: int) -> np.ndarray:
        from gensim.matutils import Sparse2Corpus
        from gensim.models import LdaModel

        # A lone topic would have every sentence, so it gets an unseeded rival.
        prior = np.full((max(2, len(anchors)), matrix.shape[1]), _WORD_PRIOR)
        for topic, anchor_columns in enumerate(anchors):
            prior[topic, anchor_columns] += _SEED_PRIOR * matrix.shape[0]
        documents = list(Sparse2Corpus(matrix, documents_columns=False))
        words = {column: str(column) for column in range(matrix.shape[1])}
        model = LdaModel(
            documents, len(prior), words, eta=prior, passes=_PASSES, update_every=0, eval_every=None, random_state=seed
        )
        weights = model.inference(documents)[0]
        has_word = matrix.getnnz(axis=1)[:, None] > 0
        return (has_word * weights / weights.sum(axis=1, keepdims=True))[:, : len(anchors)]
