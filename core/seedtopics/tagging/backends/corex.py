"""The seeded backends: anchored CorEx, and guided LDA."""

import numpy as np
import torch
from scipy import sparse

from seedtopics.cache import Cache, content_key
from seedtopics.codebook.matching import covered_words, match_terms
from seedtopics.codebook.topics import Codebook
from seedtopics.tagging.presets import Stages
from seedtopics.text.corpus import Sentences
from seedtopics.text.words import is_content_word, is_noun_or_adjective

ANCHOR_STRENGTH = 4
_COREX_ITERATIONS = 20
_MOST_WORDS = 2000
_FEWEST_USES = 3
_LDA_PASSES = 10
_LDA_WORD_PRIOR = 0.01
# A seed counts as this share of the sentences' worth of sightings in its topic, before any is read.
_LDA_SEED_PRIOR = 0.1


def seeded_probabilities(
    sentences: Sentences, codebook: Codebook, stages: Stages, seed: int, cache: Cache
) -> torch.Tensor:
    """(sentences, topics). Each term is one column of the model's input, so phrases and exclusions count."""
    terms = [sparse.csr_matrix(match_terms(sentences, topic)) for topic in codebook]
    ends = np.cumsum([matches.shape[1] for matches in terms])
    anchors = [list(range(end - matches.shape[1], end)) for matches, end in zip(terms, ends, strict=True)]
    matrix = sparse.hstack([*terms, _other_words(sentences, codebook, stages)], format="csr", dtype=np.float64)
    fit = {"corex": _corex, "guided_lda": _guided_lda}[stages.seeded]
    key = content_key(matrix.indices, matrix.indptr, anchors, seed)
    stored = cache.remember(stages.seeded, key, lambda: {"probabilities": fit(matrix, anchors, seed)})
    return torch.from_numpy(stored["probabilities"]).float()


def _other_words(sentences: Sentences, codebook: Codebook, stages: Stages) -> sparse.csr_matrix:
    """Whether each sentence has each of the commonest usable stems, outside the terms."""
    words = sentences.vocabulary
    usable = (
        is_content_word(words, sentences.language) if stages.seeded_words == "content" else is_noun_or_adjective(words)
    )
    in_term = covered_words(sentences, (term for topic in codebook for term in topic.terms))
    unused = len(sentences.stem_ids)
    columns = np.where(np.array(usable)[sentences.word_ids] & ~in_term, sentences.word_stems, unused)
    stems = sentences.presence(columns, unused + 1)[:, :unused]
    counts = np.asarray(stems.sum(axis=0))[0]
    commonest = np.argsort(-counts, kind="stable")[:_MOST_WORDS]
    return stems[:, commonest[counts[commonest] >= _FEWEST_USES]]


def _corex(matrix: sparse.csr_matrix, anchors: list[list[int]], seed: int) -> np.ndarray:
    from corextopic.corextopic import Corex

    # CorEx prints a warning about a column that is always or never set; these two rows rule both out.
    columns = np.arange(matrix.shape[1])
    padded = sparse.vstack([matrix, columns < 0, columns <= anchors[-1][-1]], format="csr", dtype=np.float64)
    # It also seeds numpy's global generator and changes its error handling.
    generator = np.random.get_state()
    try:
        with np.errstate():
            model = Corex(n_hidden=len(anchors), max_iter=_COREX_ITERATIONS, seed=seed)
            model.fit(padded, anchors=anchors, anchor_strength=ANCHOR_STRENGTH)
    finally:
        np.random.set_state(generator)
    probabilities = model.p_y_given_x[:-2]
    hits = np.stack([matrix[:, anchor_columns].getnnz(axis=1) > 0 for anchor_columns in anchors], axis=1)
    # A CorEx topic can come out as the absence of its anchors.
    means_presence = ((probabilities - probabilities.mean(axis=0)) * hits).sum(axis=0) >= 0
    return np.where(means_presence, probabilities, 1 - probabilities)


def _guided_lda(matrix: sparse.csr_matrix, anchors: list[list[int]], seed: int) -> np.ndarray:
    from gensim.matutils import Sparse2Corpus
    from gensim.models import LdaModel

    # A lone topic would have every sentence, so it gets an unseeded rival.
    prior = np.full((max(2, len(anchors)), matrix.shape[1]), _LDA_WORD_PRIOR)
    for topic, anchor_columns in enumerate(anchors):
        prior[topic, anchor_columns] += _LDA_SEED_PRIOR * matrix.shape[0]
    documents = list(Sparse2Corpus(matrix, documents_columns=False))
    words = {column: str(column) for column in range(matrix.shape[1])}
    model = LdaModel(
        documents, len(prior), words, eta=prior, passes=_LDA_PASSES, update_every=0, eval_every=None, random_state=seed
    )
    weights = model.inference(documents)[0]
    has_word = matrix.getnnz(axis=1)[:, None] > 0
    return (has_word * weights / weights.sum(axis=1, keepdims=True))[:, : len(anchors)]
