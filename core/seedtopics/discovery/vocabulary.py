"""BART-TL's preprocessing, with its thresholds scaled to the texts."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from seedtopics.text.sample import TextSample
from seedtopics.text.stop_words import is_content_word

# The paper's, for corpora of about 80,000 long posts.
FEWEST_WORDS = 20
_FEWEST_USES = 10
_MOST_USES_A_TEXT = 50_000 / 80_000
_TEXTS_FOR_EACH_USE = 450
# In fewer texts, a word that most of them have may just be the subject of a few.
_TEXTS_TO_JUDGE_COMMON_WORDS = 100


@dataclass(frozen=True)
class Vocabulary:
    """The words that a model is fitted on, and their counts by sentence and by text."""

    words: list[str]
    sentences: sparse.csr_matrix
    texts: sparse.csr_matrix

    @property
    def lengths(self) -> np.ndarray:
        return np.asarray(self.texts.sum(axis=1))[:, 0]


def content_words(sample: TextSample) -> Vocabulary:
    """All but stop words and numbers."""
    words = sample.sentences.vocabulary
    lettered = [len(word) > 1 or not word.isascii() for word in words]
    return _kept(sample, np.array(is_content_word(words, sample.language), dtype=bool) & lettered, 10_000)


def subject_words(sample: TextSample) -> Vocabulary:
    """Nouns, and adjectives that are no opinion. With the others, reviews fall into praise and complaint."""
    return _kept(sample, sample.kinds.nouns | sample.kinds.adjectives, 2_000)


def _kept(sample: TextSample, usable: np.ndarray, most: int) -> Vocabulary:
    texts, uses = len(sample.texts), np.asarray(sample.text_counts.sum(axis=0))[0]
    usable = usable & (uses >= np.clip(texts // _TEXTS_FOR_EACH_USE, 1 + (texts >= 50), _FEWEST_USES))
    if texts >= _TEXTS_TO_JUDGE_COMMON_WORDS:
        # Long texts repeat their words, so there the bar is higher.
        length = sample.text_counts.sum() / texts
        usable &= uses <= _MOST_USES_A_TEXT * texts * max(1, length / 100)
    ids = np.flatnonzero(usable)
    ids = ids[np.argsort(-uses[ids], kind="stable")[:most]]
    words = [sample.sentences.vocabulary[id] for id in ids]
    return Vocabulary(words, sample.sentence_counts[:, ids], sample.text_counts[:, ids])
