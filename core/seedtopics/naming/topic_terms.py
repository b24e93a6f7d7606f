"""A topic as a topic model gives it, and where its terms are in some texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from seedtopics.text.words import normalise_word

if TYPE_CHECKING:
    from seedtopics.text.sample import TextSample

# So many of a topic's terms stand for it, before a ranker and before a rater.
SHOWN_TERMS = 10
# A text's topics are shares of its words plus this many, so that three telling words don't outrank a paragraph.
_PADDING = 6
_PASSAGE_CHARACTERS = 300


@dataclass(frozen=True)
class TopicTerms:
    """The most important term comes first. `weights` are their probabilities, if known."""

    id: str
    terms: list[str]
    weights: list[float] | None = None

    @property
    def probabilities(self) -> np.ndarray:
        """Without weights, they fall with rank as words' frequencies do."""
        weights = np.array(self.weights) if self.weights else 1 / np.arange(3, len(self.terms) + 3)
        return weights / weights.sum()

    def top(self, count: int) -> list[str]:
        """As words: other tools join a phrase's with underscores."""
        return [term.replace("_", " ") for term in self.terms[:count]]


def term_matrix(topics: Sequence[TopicTerms], sample: "TextSample", most: int | None = None) -> np.ndarray:
    """(vocabulary, topics): the probabilities of each topic's first terms."""
    matrix = np.zeros((len(sample.sentences.vocabulary), len(topics)))
    for column, topic in enumerate(topics):
        for term, probability in zip(topic.terms[:most], topic.probabilities, strict=False):
            if (row := sample.usual_ids.get(normalise_word(term, sample.language))) is not None:
                matrix[row, column] += probability
    return matrix


def topic_shares(topics: Sequence[TopicTerms], sample: "TextSample", by_sentence: bool = False) -> np.ndarray:
    """(texts or sentences, topics). Each term is shared among the topics that have it."""
    terms, counts = term_matrix(topics, sample), sample.sentence_counts if by_sentence else sample.text_counts
    found = counts @ (terms / terms.sum(axis=1, keepdims=True).clip(min=1e-12))
    return found / (found.sum(axis=1, keepdims=True) + _PADDING)


def typical_texts(topics: Sequence[TopicTerms], sample: "TextSample", count: int) -> list[list[str]]:
    """For each topic, texts that are mostly about it and have several of its chief terms. Long ones are cut."""
    chief = sample.text_counts.sign() @ np.sqrt(term_matrix(topics, sample))
    merits = topic_shares(topics, sample) * chief / np.sqrt(sample.text_counts.getnnz(axis=1) + 20)[:, None]
    return [
        [_cut(sample.texts[row]) for row in np.argsort(-merit, kind="stable")[:count] if merit[row] > 0]
        for merit in merits.T
    ]


def _cut(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _PASSAGE_CHARACTERS else text[:_PASSAGE_CHARACTERS].rsplit(" ", 1)[0] + "…"
