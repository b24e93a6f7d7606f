"""Running a seeded backend, on a matrix of the topics' terms and the other common words."""

import numpy as np
import torch
from scipy import sparse

from seedtopics.cache import Cache, content_key
from seedtopics.codebook.matching import covered_words, match_terms
from seedtopics.codebook.topics import Codebook
from seedtopics.tagging.backends import SEEDED
from seedtopics.text.corpus import Sentences
from seedtopics.text.stop_words import is_content_word
from seedtopics.text.words import is_noun_or_adjective

_MOST_WORDS = 2000
_FEWEST_USES = 3


def seeded_probabilities(
    sentences: Sentences, codebook: Codebook, backend: str, words: str, seed: int, cache: Cache
) -> torch.Tensor:
    """(sentences, topics). `words` says which other words count. A term is one column, phrase or not."""
    terms = [sparse.csr_matrix(match_terms(sentences, topic, codebook)) for topic in codebook]
    ends = np.cumsum([matches.shape[1] for matches in terms])
    anchors = [list(range(end - matches.shape[1], end)) for matches, end in zip(terms, ends, strict=True)]
    matrix = sparse.hstack([*terms, _other_words(sentences, codebook, words)], format="csr", dtype=np.float64)
    fit = SEEDED[backend].probabilities
    key = content_key(matrix.indices, matrix.indptr, anchors, seed)
    stored = cache.remember(backend, key, lambda: {"probabilities": fit(matrix, anchors, seed)})
    return torch.from_numpy(stored["probabilities"]).float()


def _other_words(sentences: Sentences, codebook: Codebook, kind: str) -> sparse.csr_matrix:
    """Whether each sentence has each of the commonest usable stems, outside the terms."""
    words = sentences.vocabulary
    usable = is_content_word(words, sentences.language) if kind == "content" else is_noun_or_adjective(words)
    in_term = covered_words(sentences, (term for topic in codebook for term in topic.terms))
    unused = len(sentences.stem_ids)
    columns = np.where(np.array(usable)[sentences.word_ids] & ~in_term, sentences.word_stems, unused)
    stems = sentences.presence(columns, unused + 1)[:, :unused]
    counts = np.asarray(stems.sum(axis=0))[0]
    commonest = np.argsort(-counts, kind="stable")[:_MOST_WORDS]
    return stems[:, commonest[counts[commonest] >= _FEWEST_USES]]
