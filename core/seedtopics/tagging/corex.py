"""The seeded backend: anchored CorEx."""

import numpy as np
import torch
from scipy import sparse

from seedtopics.data.corpus import Sentences
from seedtopics.models.cache import Cache, content_key
from seedtopics.tagging.lexicon import presence_matrix

ANCHOR_STRENGTH = 4
_ITERATIONS = 20
_MOST_WORDS = 2000
# Commoner words are function words, in any language.
_COMMONEST_SHARE = 0.02


def seeded_probabilities(sentences: Sentences, hits: torch.Tensor, seed: int, cache: Cache) -> torch.Tensor:
    """(sentences, topics). A topic's anchor is one column, its seed hits, so phrases and exclusions count."""
    stems = presence_matrix(sentences, sentences.word_stems, len(sentences.stem_ids))
    counts = np.asarray(stems.sum(axis=0))[0]
    usable = np.flatnonzero((counts >= 3) & (counts <= _COMMONEST_SHARE * len(sentences)))
    kept = usable[np.argsort(-counts[usable], kind="stable")[:_MOST_WORDS]]
    matrix = sparse.hstack([sparse.csr_matrix(hits.numpy()), stems[:, kept]], format="csr", dtype=np.float64)
    key = content_key(matrix.indices, matrix.indptr, hits.shape, seed)
    stored = cache.remember("corex", key, lambda: {"probabilities": _fit(matrix, hits.shape[1], seed)})
    return torch.from_numpy(stored["probabilities"])


def _fit(matrix: sparse.csr_matrix, topics: int, seed: int) -> np.ndarray:
    from corextopic.corextopic import Corex

    # CorEx prints a warning about a column that is always or never set; these two rows rule both out.
    padded = sparse.vstack([matrix, np.zeros(matrix.shape[1]), np.arange(matrix.shape[1]) < topics], format="csr")
    # It also seeds numpy's global generator and changes its error handling.
    generator = np.random.get_state()
    try:
        with np.errstate():
            model = Corex(n_hidden=topics, max_iter=_ITERATIONS, seed=seed)
            model.fit(padded, anchors=[[topic] for topic in range(topics)], anchor_strength=ANCHOR_STRENGTH)
            means_presence = model.sign.diagonal() >= 0
    finally:
        np.random.set_state(generator)
    probabilities = model.p_y_given_x[:-2]
    return np.where(means_presence, probabilities, 1 - probabilities).astype(np.float32)
