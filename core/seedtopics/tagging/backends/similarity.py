"""The zero-shot backend of `fast`: the similarity views alone."""

from seedtopics.tagging.backends.protocol import ZeroShotBackend

# benchmarks/fit_weights.py fits these, and scores them on sets left out.
_WEIGHTS = {
    "constant": -3.2,
    "hit": -0.6,
    "name hit": 1.1,
    "hit in a small file": 1.0,
    "miss": -6.1,
    "miss among few topics": -2.5,
    "usage": 2.8,
    "probe": 4.6,
    "probe of a hit": -3.8,
    "name margin of a miss": 5.9,
    "usage margin of a miss": 2.6,
    "name share": 2.7,
    "word lead": 10.1,
}


class SimilarityAlone(ZeroShotBackend):
    title = "Similarity"
    weights = _WEIGHTS
