"""The texts as remarks, which are clauses: what each means, which side it takes, and the phrases in it."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from seedtopics.hashing import fingerprint
from seedtopics.text.clauses import join_pieces, split_clauses, split_run_on
from seedtopics.text.corpus import Sentences
from seedtopics.text.sample import TextSample
from seedtopics.text.stop_words import is_content_word
from seedtopics.text.word_kinds import are_reviewed_or_kin

Embed = Callable[[Sequence[str]], np.ndarray]

_MOST_REMARKS, _MOST_PHRASES = 12_000, 4000
_REMARKS_FOR_A_THIRD_USE = 300
_MODIFIERS = ("too", "not", "no", "never")
# A multilingual encoder puts these beside their translations.
_PRAISE = (
    "It was great.", "I loved it.", "Very good.", "Excellent, thank you.", "Really nice and pleasant.",
    "I am very happy with it.", "It works perfectly.", "They were wonderful.",
)  # fmt: skip
_BLAME = (
    "It was terrible.", "I hated it.", "Very bad.", "Poor, a disappointment.", "Really nasty and unpleasant.",
    "I am not happy with it.", "It does not work.", "They were awful.", "It was not good.",
)  # fmt: skip
# TextBlob's polarity, from which a remark is as sided as any.
_CLEAR_OPINION = 0.3


@dataclass(frozen=True)
class Remarks:
    words: Sentences
    embed: Embed

    @classmethod
    def of(cls, sample: TextSample, embed: Embed) -> "Remarks":
        parts = (part for sentence in sample.corpus.sentences for part in split_run_on(sentence, sample.language))
        remarks = sorted({join_pieces(turn) for part in parts for turn in split_clauses(part)}, key=fingerprint)
        return cls(Sentences.index(remarks[:_MOST_REMARKS], sample.language, whole_words=True), embed)

    @cached_property
    def vectors(self) -> np.ndarray:
        """Centred, and of length 1."""
        vectors = self.embed(self.words.texts)
        return normalize(vectors - vectors.mean(axis=0))

    @cached_property
    def polarities(self) -> np.ndarray:
        """In standard deviations, with praise above 0. An entailment model would take minutes over them."""
        readings = [self.vectors @ (self.embed(_PRAISE).mean(axis=0) - self.embed(_BLAME).mean(axis=0))]
        if self.words.language == "en":
            from textblob.en import sentiment

            with warnings.catch_warnings(action="ignore", category=ResourceWarning):
                by_lexicon = np.clip([sentiment(remark)[0] / _CLEAR_OPINION for remark in self.words.texts], -1, 1)
            # Through the embeddings, the lexicon's verdicts reach the remarks that have none of its words.
            readings.append(Ridge().fit(self.vectors, by_lexicon).predict(self.vectors))
        return np.mean([reading / (reading.std() or 1) for reading in readings], axis=0)

    @property
    def phrases(self) -> list[str]:
        """The commonest content words and pairs of words, each in its commonest spelling."""
        return self._phrases[0]

    @property
    def presence(self) -> sparse.csc_matrix:
        """(remarks, phrases)."""
        return self._phrases[1]

    @cached_property
    def _phrases(self) -> tuple[list[str], sparse.csc_matrix]:
        words, ids = self.words, self.words.word_ids
        vocabulary, stems = np.array(words.vocabulary, dtype=object), words.word_stems.astype(np.int64)
        usable = np.array([len(word) > 1 or not word.isascii() for word in vocabulary], dtype=bool)
        usable &= np.array(is_content_word(words.vocabulary, words.language), dtype=bool) & ~are_reviewed_or_kin(words)
        leads = (usable | np.isin(vocabulary, _MODIFIERS))[ids]
        singles, owners = np.flatnonzero(usable[ids]), words.word_sentences
        pairs = np.flatnonzero(leads[:-1] & usable[ids[1:]] & (owners[:-1] == owners[1:]))
        texts = [text.lower().replace("-", " ") for text in words.texts]
        # With no comma between them.
        pairs = pairs[[f"{vocabulary[ids[p]]} {vocabulary[ids[p + 1]]}" in texts[owners[p]] for p in pairs.tolist()]]
        uses = pd.DataFrame(
            {
                "key": np.r_[stems[singles], (stems[pairs] + 1) * len(vocabulary) + stems[pairs + 1]],
                "remark": owners[np.r_[singles, pairs]],
                "text": np.r_[vocabulary[ids[singles]], vocabulary[ids[pairs]] + " " + vocabulary[ids[pairs + 1]]],
            }
        ).drop_duplicates(["key", "remark"])
        counts = uses["key"].value_counts()[:_MOST_PHRASES]
        keys = counts.index[counts >= 2 + (len(words) >= _REMARKS_FOR_A_THIRD_USE)]
        uses = uses[uses["key"].isin(keys)]
        spellings = uses[["key", "text"]].value_counts().reset_index().drop_duplicates("key").set_index("key")["text"]
        places = uses["remark"].to_numpy(), keys.get_indexer(uses["key"])
        return spellings[keys].tolist(), sparse.csc_matrix((np.ones(len(uses)), places), (len(words), len(keys)))
