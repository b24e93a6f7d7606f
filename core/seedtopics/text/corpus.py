"""Texts as distinct sentences and words, in an order that the rows' order does not affect."""

import unicodedata
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from seedtopics.hashing import fingerprint
from seedtopics.tables.limits import check_text
from seedtopics.text.clauses import split_run_on
from seedtopics.text.forms import Forms
from seedtopics.text.languages import language_of, language_shares
from seedtopics.text.markup import readable_line
from seedtopics.text.sentences import split_sentences
from seedtopics.text.words import WORD, normalise_word, stem_words, word_spans

if TYPE_CHECKING:
    from scipy import sparse


@dataclass(frozen=True)
class Sentences:
    """Sentences and their words. The arrays of words run through all sentences, one after another.

    `whole_words` is for showing words to people. Seeds are better matched without it: see `word_spans`.
    """

    texts: list[str]
    language: str
    vocabulary: list[str]
    word_ids: np.ndarray
    word_sentences: np.ndarray
    before_hyphen: np.ndarray
    whole_words: bool
    may_be_mixed: bool = False

    @classmethod
    def index(cls, texts: Sequence[str], language: str, whole_words: bool = False) -> Self:
        vocabulary: dict[str, int] = {}
        ids_as_written: dict[str, int] = {}
        word_ids, before_hyphen, lengths = array("i"), array("b"), []
        for text in texts:
            before = len(word_ids)
            for start, end in word_spans(text, whole_words):
                word = text[start:end]
                if word not in ids_as_written:
                    ids_as_written[word] = vocabulary.setdefault(normalise_word(word, language), len(vocabulary))
                word_ids.append(ids_as_written[word])
                before_hyphen.append(text.startswith("-", end))
            lengths.append(len(word_ids) - before)
        owners = np.repeat(np.arange(len(texts), dtype=np.int32), lengths)
        hyphens = np.array(before_hyphen, dtype=bool)
        return cls(list(texts), language, list(vocabulary), np.array(word_ids), owners, hyphens, whole_words)

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def are_foreign(self) -> np.ndarray:
        """Whether each is clearly in another language than the given one. None is, unless they `may_be_mixed`."""
        told = map(language_of, self.texts) if self.may_be_mixed else [None] * len(self)
        return np.array([language not in (None, self.language) for language in told], dtype=bool)

    def presence(self, word_columns: np.ndarray, columns: int) -> "sparse.csr_matrix":
        """Return (sentences, columns), with 1 where the sentence has a word of that column."""
        from scipy import sparse

        ones = np.ones(len(word_columns), dtype=np.float32)
        return sparse.csr_matrix((ones, (self.word_sentences, word_columns)), shape=(len(self), columns)).sign()

    def by_sentence(self, values: np.ndarray) -> list[np.ndarray]:
        """Cut an array with a value for each word into one for each sentence."""
        return np.split(values, np.searchsorted(self.word_sentences, np.arange(1, len(self))))

    def places(self, ids: Sequence[int]) -> np.ndarray:
        """Return where these words of the vocabulary stand among all words, in order."""
        order, starts = self._by_word
        return np.sort(np.concatenate([order[:0], *(order[starts[id] : starts[id + 1]] for id in ids)]))

    @cached_property
    def _by_word(self) -> tuple[np.ndarray, np.ndarray]:
        counts = np.bincount(self.word_ids, minlength=len(self.vocabulary))
        return np.argsort(self.word_ids).astype(np.int32), np.concatenate([[0], counts.cumsum()])

    @cached_property
    def forms(self) -> Forms:
        return Forms(self.vocabulary, self.language)

    @cached_property
    def stem_ids(self) -> dict[str, int]:
        return {stem: index for index, stem in enumerate(dict.fromkeys(self._stems))}

    @cached_property
    def word_stems(self) -> np.ndarray:
        """The stem id of every word."""
        return np.array([self.stem_ids[stem] for stem in self._stems], dtype=np.int32)[self.word_ids]

    @cached_property
    def _stems(self) -> list[str]:
        return stem_words(self.vocabulary, self.language)


@dataclass(frozen=True)
class Corpus:
    """Each mention is one sentence of one text; mentions run in the order of the texts.

    The distinct sentences are sorted by a hash, so that any first part of them is a fair sample.
    """

    keys: np.ndarray
    language: str
    sentences: list[str]
    mention_texts: np.ndarray
    mention_sentences: np.ndarray

    @cached_property
    def language_shares(self) -> dict[str, float]:
        return language_shares(self.sentences)

    @property
    def foreign_share(self) -> float:
        """The share of the sentences that are in another language than the given one."""
        return sum(share for language, share in self.language_shares.items() if language != self.language)

    @classmethod
    def from_texts(cls, texts: Iterable[str], language: str, splits_run_ons: bool = False, whole: bool = False) -> Self:
        """Split texts into sentences.

        With `splits_run_ons`, each remark of a list or a run-on answer counts as one. With `whole`, each text does.
        """
        texts = list(texts)
        check_text(max(map(len, texts), default=0), "The input")
        if whole:
            split = [[line] if WORD.search(line) else [] for line in map(readable_line, texts)]
        else:
            split = [split_sentences(text, language) for text in texts]
        if splits_run_ons and not whole:
            split = [[remark for sentence in text for remark in split_run_on(sentence, language)] for text in split]
        sentences = sorted({sentence for text in split for sentence in text}, key=fingerprint)
        position = {sentence: index for index, sentence in enumerate(sentences)}
        return cls(
            keys=text_keys(texts),
            language=language,
            sentences=sentences,
            mention_texts=np.repeat(np.arange(len(split)), [len(text) for text in split]),
            mention_sentences=np.array([position[sentence] for text in split for sentence in text], dtype=np.int64),
        )

    @property
    def size(self) -> int:
        return len(self.keys)

    @cached_property
    def mentions(self) -> "sparse.csr_matrix":
        """(texts, sentences): how often each text has each sentence."""
        from scipy import sparse

        places = self.mention_texts, self.mention_sentences
        return sparse.csr_matrix((np.ones(len(places[0]), np.float32), places), (self.size, len(self.sentences)))


def text_key(text: str) -> int:
    """Return what a text is known by in any file, though a spreadsheet may change its spacing and line ends."""
    return fingerprint(unicodedata.normalize("NFC", " ".join(text.split())))


def text_keys(texts: Iterable[str]) -> np.ndarray:
    return np.fromiter(map(text_key, texts), dtype=np.int64)


def is_blank(text: str) -> bool:
    return not text.strip()


BLANK_KEY = text_key("")
