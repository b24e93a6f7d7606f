"""Choosing passages that speak for many."""

from collections.abc import Sequence

import numpy as np

from seedtopics.text.words import split_words

_SHORTEST, _LONGEST = 6, 40
_PREFERENCE = 3.0


def typical(passages: Sequence[str], count: int, preferred: np.ndarray | int = 0) -> list[int]:
    """The positions of readable passages whose words are nearest to those of all, and unlike each other's.

    Each step up in `preferred` outweighs all but a great difference in that.
    """
    from sklearn.feature_extraction.text import TfidfVectorizer

    words = [split_words(passage) for passage in passages]
    if not any(words):
        return []
    vectors = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(words)
    # A passage's likeness to itself, which is 1, counts only to break a tie at 0.
    merit = vectors @ np.asarray(vectors.sum(axis=0))[0] - 0.99
    merit *= [1 if _SHORTEST <= len(passage) <= _LONGEST else 0.1 for passage in words]
    merit *= _PREFERENCE**preferred
    chosen: list[int] = []
    while len(chosen) < count and merit.max() > 1e-9:
        chosen.append(int(merit.argmax()))
        merit *= (1 - (vectors @ vectors[chosen[-1]].T).toarray()[:, 0]).clip(min=0) ** 2
    return chosen
