"""A project's texts by their words, which shows what seeds match before any model runs."""

from collections.abc import Iterable
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy import sparse

from seedtopics.codebook.matching import match_terms
from seedtopics.codebook.topics import Topic
from seedtopics.text.corpus import Corpus, Sentences


class SeedMatches(NamedTuple):
    """How many texts have a term, and a few of its sentences."""

    term: str
    texts: int
    examples: list[str]


class SeedIndex:
    def __init__(self, texts: Iterable[str], language: str) -> None:
        self.corpus = Corpus.from_texts(texts, language, splits_run_ons=True)
        self.sentences = Sentences.index(self.corpus.sentences, language)

    @property
    def size(self) -> tuple[int, int]:
        """How many distinct sentences there are, and how many words they have."""
        return len(self.sentences), len(self.sentences.word_ids)

    def matches(self, topic: Topic, others: Iterable[Topic] = (), examples: int = 3) -> list[SeedMatches]:
        return [
            SeedMatches(term, self._count_texts(found), self._texts(found, examples))
            for term, found in zip(topic.terms, match_terms(self.sentences, topic, others).T, strict=True)
        ]

    def unmatched(self, topic: Topic, others: Iterable[Topic] = ()) -> list[str]:
        """The topic's terms that no text has."""
        return list(compress(topic.terms, match_terms(self.sentences, topic, others).sum(axis=0) == 0))

    def stem_matches(self, stem: int, examples_among: np.ndarray) -> SeedMatches:
        found = self.stems[:, stem].toarray()[:, 0] > 0
        return SeedMatches(self.stem_words[stem], self._count_texts(found), self._texts(found & examples_among, 1))

    def texts_of(self, by_sentence: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """From (sentences, columns) to whether any sentence of each of these texts has the column."""
        return self.corpus.mentions[rows] @ by_sentence.astype(np.float32) > 0

    def stems_in(self, keys: np.ndarray) -> np.ndarray:
        """How many of the texts with these keys have each stem."""
        rows = np.intersect1d(self.corpus.keys, keys, return_indices=True)[1]
        return (self.corpus.mentions[rows] @ self.stems).getnnz(axis=0)

    @cached_property
    def words(self) -> Sentences:
        """The sentences by the words that can be offered as seeds."""
        if self.corpus.language not in ("zh", "ja"):
            return self.sentences
        return Sentences.index(self.corpus.sentences, self.corpus.language, whole_words=True)

    @cached_property
    def stems(self) -> sparse.csc_matrix:
        """(sentences, stems): 1 where the sentence has the stem."""
        return self.words.presence(self.words.word_stems, len(self.words.stem_ids)).tocsc()

    @cached_property
    def stem_words(self) -> list[str]:
        """Each stem's commonest word."""
        ids, firsts, counts = np.unique(self.words.word_ids, return_index=True, return_counts=True)
        order = np.argsort(counts, kind="stable")
        commonest = dict(zip(self.words.word_stems[firsts[order]].tolist(), ids[order].tolist(), strict=True))
        return [self.words.vocabulary[commonest[stem]] for stem in range(len(commonest))]

    def _count_texts(self, found: np.ndarray) -> int:
        return len(np.unique(self.corpus.mention_texts[found[self.corpus.mention_sentences]]))

    def _texts(self, found: np.ndarray, most: int) -> list[str]:
        return [self.sentences.texts[index] for index in np.flatnonzero(found)[:most]]
