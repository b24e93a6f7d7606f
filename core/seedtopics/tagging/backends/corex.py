"""The default seeded backend: CorEx, anchored on each topic's terms."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from seedtopics.tagging.backends.protocol import SeededBackend

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

_ANCHOR_STRENGTH = 4
_ITERATIONS = 20


class AnchoredCorex(SeededBackend):
    title = "Anchored CorEx"

    def probabilities(self, matrix: csr_matrix, anchors: list[list[int]], seed: int) -> np.ndarray:
        from corextopic.corextopic import Corex
        from scipy import sparse

        # CorEx prints a warning about a column that is always or never set; these two rows rule both out.
        columns = np.arange(matrix.shape[1])
        padded = sparse.vstack([matrix, columns < 0, columns <= anchors[-1][-1]], format="csr", dtype=np.float64)
        # It also seeds numpy's global generator and changes its error handling.
        generator = np.random.get_state()
        try:
            with np.errstate():
                model = Corex(n_hidden=len(anchors), max_iter=_ITERATIONS, seed=seed)
                model.fit(padded, anchors=anchors, anchor_strength=_ANCHOR_STRENGTH)
        finally:
            np.random.set_state(generator)
        probabilities = model.p_y_given_x[:-2]
        hits = np.stack([matrix[:, anchor_columns].getnnz(axis=1) > 0 for anchor_columns in anchors], axis=1)
        # A CorEx topic can come out as the absence of its anchors.
        means_presence = ((probabilities - probabilities.mean(axis=0)) * hits).sum(axis=0) >= 0
        return np.where(means_presence, probabilities, 1 - probabilities)
