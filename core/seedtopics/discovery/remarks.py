"""The texts as remarks, which are clauses: what each means, which side it takes, and the phrases in it."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from seedtopics.codebook.matching import find_phrase
from seedtopics.hashing import fingerprint
from seedtopics.text.clauses import join_pieces, split_clauses, split_run_on
from seedtopics.text.corpus import Sentences
from seedtopics.text.sample import TextSample
from seedtopics.text.stop_words import is_content_word
from seedtopics.text.word_kinds import are_reviewed_or_kin

Embed = Callable[[Sequence[str]], np.ndarray]

_MOST_PHRASES = 4000
# Longer ones are cut, so that reading takes a bounded time.
_MOST_WORDS, _MOST_CHARACTERS = 40, 300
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
_ADVICE = ("I recommend it.", "I will come back.", "Never again.", "This place is great.")
_THE_SAME_VERDICT = 0.75
# TextBlob's polarity, from which a remark is as sided as any.
_CLEAR_OPINION = 0.3


@dataclass(frozen=True)
class Remarks:
    """The distinct remarks of a sample. `owners` is (texts, remarks), with 1 where the text makes the remark."""

    words: Sentences
    owners: sparse.csr_matrix
    sample: TextSample
    embed: Embed

    @classmethod
    def of(cls, sample: TextSample, embed: Embed) -> "Remarks":
        by_sentence = [_remarks_in(sentence, sample.language) for sentence in sample.corpus.sentences]
        texts = sorted({remark for remarks in by_sentence for remark in remarks}, key=fingerprint)
        places = {remark: place for place, remark in enumerate(texts)}
        columns = [places[remark] for remarks in by_sentence for remark in remarks]
        starts = np.cumsum([0, *map(len, by_sentence)])
        parts = sparse.csr_matrix((np.ones(len(columns)), columns, starts), (len(by_sentence), len(texts)))
        words = Sentences.index(texts, sample.language, whole_words=True)
        return cls(words, (sample.corpus.mentions @ parts).sign(), sample, embed)

    def __len__(self) -> int:
        return len(self.words)

    @property
    def texts(self) -> list[str]:
        return self.words.texts

    @cached_property
    def split(self) -> list[list[str]]:
        """Each remark's words."""
        words = np.array(self.words.vocabulary, dtype=object)[self.words.word_ids]
        return [remark.tolist() for remark in self.words.by_sentence(words)]

    @cached_property
    def times(self) -> np.ndarray:
        """How many rows make each remark."""
        return self.owners.T @ self.sample.repeats

    def texts_with(self, remarks: np.ndarray) -> np.ndarray:
        """Return whether each of the sample's texts makes any of the remarks that are marked."""
        return self.owners @ remarks.astype(float) > 0

    def having(self, phrases: Iterable[str]) -> np.ndarray:
        """Return whether each remark has any of these phrases, as a seed would find it."""
        has = np.zeros(len(self), dtype=bool)
        for phrase in phrases:
            has[self.words.word_sentences[find_phrase(self.words, phrase)[:, 0]]] = True
        return has

    @cached_property
    def embeddings(self) -> np.ndarray:
        return self.embed(self.texts)

    @cached_property
    def vectors(self) -> np.ndarray:
        """The embeddings, centred and of length 1."""
        return normalize(self.embeddings - self.embeddings.mean(axis=0))

    @cached_property
    def polarities(self) -> np.ndarray:
        """In standard deviations, with praise above 0. An entailment model would take minutes over them."""
        return self.polarity_of(self.embeddings)

    def is_a_bare_verdict(self, statement: str) -> bool:
        """Return whether a statement, in any language, says no more than "It was great" does."""
        own, *verdicts = self.embed([statement, *_PRAISE, *_BLAME, *_ADVICE])
        return bool((np.array(verdicts) @ own).max() >= _THE_SAME_VERDICT)

    def polarity_of(self, embeddings: np.ndarray) -> np.ndarray:
        direction, offset = self._towards_praise
        return embeddings @ direction + offset

    @cached_property
    def _towards_praise(self) -> tuple[np.ndarray, float]:
        praise, blame = (self.embed(each).mean(axis=0) for each in (_PRAISE, _BLAME))
        lines = [np.r_[praise - blame, (blame @ blame - praise @ praise) / 2]]
        if self.words.language == "en":
            from textblob.en import sentiment

            with warnings.catch_warnings(action="ignore", category=ResourceWarning):
                by_lexicon = np.clip([sentiment(remark)[0] / _CLEAR_OPINION for remark in self.texts], -1, 1)
            # Through the embeddings, the lexicon's verdicts reach the remarks that have none of its words.
            fit = Ridge().fit(self.embeddings, by_lexicon)
            lines.append(np.r_[fit.coef_, fit.intercept_ - by_lexicon.mean() / 2])
        line = np.mean([each / ((self.embeddings @ each[:-1]).std() or 1) for each in lines], axis=0)
        return line[:-1], float(line[-1])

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


def _remarks_in(sentence: str, language: str) -> list[str]:
    turns = (turn for part in split_run_on(sentence, language) for turn in split_clauses(part))
    return [" ".join(join_pieces(turn).split()[:_MOST_WORDS])[:_MOST_CHARACTERS] for turn in turns]
