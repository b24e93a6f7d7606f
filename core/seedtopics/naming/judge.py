"""What pretrained models make of a label: the default ranker's features."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from seedtopics.cache import Cache
from seedtopics.naming.rankers import trigram_cosines
from seedtopics.naming.topic_terms import SHOWN_TERMS, TopicTerms
from seedtopics.pretrained.encoder import load_encoder
from seedtopics.progress import OnProgress
from seedtopics.readers.protocol import Claim, Reader
from seedtopics.text.words import split_words

# Word pieces are numbered by frequency, after about this many control tokens and single characters.
_FIRST_WORD_PIECE = 2000
_ABOUT = "This text is about {}."


class Judge:
    """Works out labels' features. Without a reader, its verdict is left out."""

    def __init__(self, encoder: str, reader: Reader | None, cache: Cache, on_progress: OnProgress) -> None:
        self._reader = reader
        if reader:
            reader.load(on_progress)
        self._encoder, self._cache, self._on_progress = load_encoder(encoder, on_progress), cache, on_progress
        self._vectors: dict[str, np.ndarray] = {}

    def embed(self, phrases: Sequence[str], step: str = "Reading candidate names") -> np.ndarray:
        """Return unit vectors, of which each is worked out once."""
        new = [phrase for phrase in dict.fromkeys(phrases) if phrase not in self._vectors]
        vectors = self._encoder.embed(new, self._cache, step, self._on_progress).numpy()
        self._vectors |= zip(new, vectors, strict=True)
        return np.array([self._vectors[phrase] for phrase in phrases]).reshape(len(phrases), vectors.shape[1])

    def prepare(self, topics: Sequence[TopicTerms], labels: Sequence[Sequence[str]]) -> None:
        """Embed all that `quick_features` will need, which is quicker at once."""
        by_topic = ((*_probes(topic), *candidates) for topic, candidates in zip(topics, labels, strict=True))
        self.embed([phrase for phrases in by_topic for phrase in phrases])

    def quick_features(self, topic: TopicTerms, labels: Sequence[str]) -> pd.DataFrame:
        cosines = self.embed(labels) @ self.embed(_probes(topic)).T
        pieces = self._encoder.tokenize(labels)["input_ids"]
        features = {
            "cosine to ten terms": cosines[:, 0],
            "cosine to five terms": cosines[:, 1],
            "cosine to the nearest term": cosines[:, 2:].max(axis=1),
            "trigram cosine": trigram_cosines(topic, labels),
            "rarity": np.log([max(_FIRST_WORD_PIECE, *ids) for ids in pieces]),
            "words": [len(split_words(label)) for label in labels],
            "letters": np.log([max(1, len(label)) for label in labels]),
        }
        return pd.DataFrame(features)

    def features(self, topics: Sequence[TopicTerms], labels: Sequence[Sequence[str]]) -> list[pd.DataFrame]:
        """Return a table for each topic, with a row for each of its labels."""
        self.prepare(topics, labels)
        frames = [self.quick_features(topic, candidates) for topic, candidates in zip(topics, labels, strict=True)]
        if self._reader is None:
            return frames
        pairs = [
            (_probes(topic)[0], Claim((_ABOUT.format(label),)))
            for topic, candidates in zip(topics, labels, strict=True)
            for label in candidates
        ]
        answers = self._reader.verdicts(pairs, self._cache, "Ranking the names", self._on_progress)
        parts = np.split(answers, np.cumsum([len(candidates) for candidates in labels])[:-1])
        return [frame.assign(entailment=verdicts) for frame, verdicts in zip(frames, parts, strict=True)]


def _probes(topic: TopicTerms) -> list[str]:
    """Return a topic's first ten terms as a list, its first five, and each of the ten."""
    terms = topic.top(SHOWN_TERMS)
    return [", ".join(terms), ", ".join(terms[:5]), *terms]
