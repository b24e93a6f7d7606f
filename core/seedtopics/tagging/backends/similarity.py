"""The zero-shot backend of `fast`: the similarity views alone."""

from seedtopics.tagging.backends.protocol import ZeroShotBackend

# benchmarks/fit_weights.py fits these, and scores them on sets left out.
_WEIGHTS = {
    "constant": -4.1,
    "hit": 1.7,
    "miss": -2.4,
    "usage": 2.8,
    "probe": 4.1,
    "probe of a hit": -3.7,
    "name margin": 4.2,
    "usage margin": 3.4,
    "word lead": 13.2,
}


class SimilarityAlone(ZeroShotBackend):
    title = "Similarity"
    weights = _WEIGHTS
