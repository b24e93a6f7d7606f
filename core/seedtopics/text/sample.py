"""Texts as discovery and labelling read them: a bounded sample. Markup and links are quoted, but give no words."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from scipy import sparse

from seedtopics.text.corpus import Corpus, Sentences, is_blank, text_key
from seedtopics.text.markup import readable
from seedtopics.text.word_kinds import WordKinds

MOST_TEXTS = 20_000
_LINK = re.compile(r"https?://\S+|www\.\S+")


class TextSample:
    """Distinct texts, in an order of their own. `total` counts them all, and `repeats` each one's rows."""

    def __init__(self, texts: Iterable[str], language: str, most_characters: float = math.inf) -> None:
        keyed = [(text_key(text), text) for text in texts if not is_blank(text)]
        distinct, rows = dict(keyed), Counter(key for key, _ in keyed)
        self.total, self.language = len(distinct), language
        texts = [distinct[key] for key in sorted(distinct)[:MOST_TEXTS]]
        self.texts = texts[: 1 + np.searchsorted(np.cumsum([len(text) for text in texts]), most_characters)]
        self.repeats = np.array([rows[key] for key in sorted(distinct)[: len(self.texts)]], dtype=int)
        self.corpus = Corpus.from_texts([_LINK.sub(" ", readable(text)) for text in self.texts], language)
        self.sentences = Sentences.index(self.corpus.sentences, language, whole_words=True)

    @cached_property
    def kinds(self) -> WordKinds:
        return WordKinds.of(self.sentences)

    @cached_property
    def usual_ids(self) -> dict[str, int]:
        return dict(zip(self.sentences.vocabulary, self.kinds.usual_forms.tolist(), strict=True))

    @cached_property
    def sentence_counts(self) -> sparse.csr_matrix:
        """(sentences, vocabulary), with each word counted under its usual form."""
        words, shape = self.sentences, (len(self.sentences), len(self.sentences.vocabulary))
        places = words.word_sentences, self.kinds.usual_forms[words.word_ids]
        return sparse.csr_matrix((np.ones(len(words.word_ids)), places), shape)

    @cached_property
    def text_counts(self) -> sparse.csr_matrix:
        return self.corpus.mentions @ self.sentence_counts
