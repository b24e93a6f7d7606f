"""Laying vectors out in a plane, with t-SNE."""

import numpy as np

FEWEST_POINTS = 5
_PERPLEXITY = 30
# Distances hardly change when wide vectors are first cut to this many principal components.
_COMPONENTS = 50


def project(vectors: np.ndarray) -> np.ndarray:
    """Return the vectors' places in a plane, as (points, 2). Equal vectors lie in one place."""
    from sklearn.decomposition import PCA
    from sklearn.manifold import TSNE

    distinct, places = np.unique(vectors.round(4), axis=0, return_inverse=True)
    if len(distinct) < 3 or distinct.shape[1] < 2:
        # There is nothing to flatten: these lie on a line already.
        along = np.linalg.norm(distinct - distinct[0], axis=1)
        return np.stack([along, np.zeros_like(along)], axis=1)[places]
    if min(distinct.shape) > _COMPONENTS:
        distinct = PCA(_COMPONENTS, random_state=0).fit_transform(distinct)
    perplexity = min(_PERPLEXITY, (len(distinct) - 1) / 3)
    tsne = TSNE(perplexity=max(1, perplexity), max_iter=400, angle=0.8, random_state=0)
    return tsne.fit_transform(distinct)[places]
