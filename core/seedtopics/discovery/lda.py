"""gensim's LDA, on whole texts or on words' neighbourhoods. Each way gives (topics, words) weights."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from gensim.matutils import Sparse2Corpus
from gensim.models import LdaModel
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

from seedtopics.discovery.vocabulary import FEWEST_WORDS, Vocabulary

OnShare = Callable[[float], None]

# gensim's online LDA needs about this many texts read, whether once each or many times.
_READINGS = 50_000
_CHUNK = 1000
_NEIGHBOURS = 12
# How much a word's company counts, against its own meaning.
_COMPANY = 1.5


def fit_texts(vocabulary: Vocabulary, topics: int, seed: int, on_share: OnShare, effort: float = 1) -> np.ndarray:
    """The paper's way. Texts under its 20 words are left out, or under half the usual length if that is less."""
    lengths = vocabulary.lengths
    documents = _documents(vocabulary.texts[lengths >= max(1, min(FEWEST_WORDS, np.median(lengths) / 2))])
    readings = effort * _READINGS
    documents = documents[: int(readings)]
    # gensim scales each chunk up to the whole corpus, so a last one of a few texts would take over the topics.
    chunk = math.ceil(len(documents) / math.ceil(len(documents) / _CHUNK))
    model = _model(len(vocabulary.words), topics, seed, chunksize=chunk, iterations=100)
    passes = int(np.clip(round(readings / len(documents)), 1, 30))
    for done in range(passes):
        on_share(done / passes)
        model.update(documents)
    return model.state.sstats


class Neighbourhoods:
    """A short text has too few words for LDA. So each word gets a document: the words that are used most like it."""

    def __init__(self, vocabulary: Vocabulary, embeddings: np.ndarray) -> None:
        present = vocabulary.sentences.sign()
        self._uses = present.getnnz(axis=0).astype(float)
        together = (present.T @ present).toarray()
        np.fill_diagonal(together, 0)
        by_chance = np.outer(together.sum(axis=0), together.sum(axis=0)) / max(1, together.sum())
        association = np.log((together + 2) / (by_chance + 2)).clip(min=0)
        meanings = normalize(embeddings - embeddings.mean(axis=0))
        vectors = normalize(meanings + _COMPANY * normalize(association @ (meanings * np.log(self._uses)[:, None])))
        self._vectors = normalize(vectors - vectors.mean(axis=0))
        likeness = (self._vectors @ self._vectors.T).clip(min=0)
        likeness *= likeness >= np.sort(likeness, axis=1)[:, -_NEIGHBOURS:][:, :1]
        # A common word has a longer document and more room in others', though less than in proportion.
        self._counts = normalize(likeness**2 * self._uses**0.5, "l1") * 5 * self._uses[:, None] ** 0.6

    def fit(self, topics: int, seed: int, on_share: OnShare, effort: float = 1) -> np.ndarray:
        """From a random start LDA often splits one subject and joins two, so it starts from k-means."""
        clusters = KMeans(topics, n_init=max(1, round(20 * effort)), random_state=seed)
        start = np.eye(topics)[clusters.fit_predict(self._vectors, sample_weight=self._uses**0.7)].T @ self._counts
        model = _model(len(self._uses), topics, seed, alpha=0.05, eta=0.01, update_every=0, chunksize=len(self._uses))
        model.state.sstats[:] = start
        model.sync_state()
        on_share(0.3)
        model.update(_documents(sparse.csr_matrix(self._counts)), passes=max(1, round(6 * effort)))
        # Back from neighbourhoods to the texts: a word's real uses go to the topics that it belongs to.
        belonging = normalize(model.state.sstats, "l1", axis=0)
        return belonging**2 * (belonging >= belonging.max(axis=0) / 2) * self._uses


def _model(words: int, topics: int, seed: int, **options: Any) -> LdaModel:
    return LdaModel(None, topics, {id: str(id) for id in range(words)}, eval_every=0, random_state=seed, **options)


def _documents(counts: sparse.csr_matrix) -> list[list[tuple[int, float]]]:
    return list(Sparse2Corpus(counts, documents_columns=False))
