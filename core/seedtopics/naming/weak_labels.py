"""BART-TL's other weak labelers: n-grams, groups of sentences, and noun phrases."""

from collections.abc import Sequence

import numpy as np

from seedtopics.hashing import fingerprint
from seedtopics.naming.phrases import Phrases
from seedtopics.naming.topic_terms import TopicTerms, term_matrix, topic_shares
from seedtopics.text.sample import TextSample

INPUT_TERMS = 20
_NGRAMS = 5
_NGRAM_LENGTHS = {2: 0.1, 3: 0.6, 4: 0.3}
_SENTENCE_GROUPS = 5
_GROUP_CHARACTERS = 120
_NOUN_PHRASES = 10
_TOP_TEXTS = 1500
# The paper asks for 25 uses. A corpus of under this many words gets that in proportion.
_FEWEST_USES, _AT_WORDS = 25, 2_000_000


def ngrams(topic: TopicTerms, seed: int) -> list[str]:
    """Return runs of terms, drawn by their probability. They need not stand together in any text."""
    terms, weights = topic.top(INPUT_TERMS), topic.probabilities[:INPUT_TERMS] + 1e-12
    random = np.random.default_rng([seed, fingerprint(" ".join(terms))])
    lengths = random.choice(list(_NGRAM_LENGTHS), _NGRAMS, p=list(_NGRAM_LENGTHS.values()))
    return [" ".join(random.choice(terms, min(n, len(terms)), False, weights / weights.sum())) for n in lengths]


def sentence_groups(topics: Sequence[TopicTerms], sample: TextSample) -> list[list[str]]:
    """Return the sentences whose counts of the top ten terms are most like those terms' probabilities (COS10)."""
    groups = []
    for weights, inside in zip(term_matrix(topics, sample, 10).T, _in_top_texts(topics, sample).T, strict=True):
        counts = sample.sentence_counts[:, np.flatnonzero(weights)].toarray()
        likeness = inside * (counts @ weights[weights > 0]) / np.linalg.norm(counts, axis=1).clip(min=1)
        finished: list[str] = []
        group = ""
        for row in np.argsort(-likeness, kind="stable")[: np.count_nonzero(likeness)]:
            group = f"{group} {sample.sentences.texts[row]}".strip()
            if len(group) >= _GROUP_CHARACTERS:
                finished, group = [*finished, group], ""
            if len(finished) == _SENTENCE_GROUPS:
                break
        groups.append(finished or ([group] if group else []))
    return groups


def typical_phrases(topics: Sequence[TopicTerms], sample: TextSample, phrases: Phrases) -> list[list[str]]:
    """Return common phrases of two to four words from each topic's top texts, by its probability given the phrase."""
    fewest = np.clip(_FEWEST_USES * len(sample.sentences.word_ids) / _AT_WORDS, 2, _FEWEST_USES)
    common = [row for row in np.flatnonzero(phrases.uses >= fewest) if " " in phrases.texts[row]]
    sentences = phrases.sentences[common]
    masses = sentences @ topic_shares(topics, sample, by_sentence=True)
    chances = masses / (masses.sum(axis=1, keepdims=True) + 1) * (sentences @ _in_top_texts(topics, sample) > 0)
    best = np.argsort(-chances, axis=0, kind="stable")[:_NOUN_PHRASES]
    return [
        [phrases.texts[common[row]] for row in rows if chance[row] > 0]
        for rows, chance in zip(best.T, chances.T, strict=True)
    ]


def _in_top_texts(topics: Sequence[TopicTerms], sample: TextSample) -> np.ndarray:
    """Return whether each sentence is in one of each topic's top texts, as (sentences, topics)."""
    shares = topic_shares(topics, sample)
    top = (shares > 0) & (shares >= np.sort(shares, axis=0)[-_TOP_TEXTS:][:1])
    return (sample.corpus.mentions.T @ top > 0).astype(float)
