"""A chat model's stored answers. They are kept by topic, so that an edit to one leaves the others' standing."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from seedtopics.cache import PAID_FOR, Cache
from seedtopics.chat.briefing import Briefing
from seedtopics.chat.coding import UNASKED, UNREAD, parts_of
from seedtopics.codebook.matching import find_phrase
from seedtopics.codebook.topics import Topic
from seedtopics.hashing import content_hash, fingerprint
from seedtopics.text.corpus import Sentences


class Pace(NamedTuple):
    """What a text cost when a model was last asked about all its topics, with several requests under way."""

    seconds: float
    tokens: float


class Answers:
    """The `spans` of these distinct texts, as (texts, topics, 2). Only numbers are stored, and no word of a text."""

    def __init__(
        self, briefing: Briefing, texts: Sequence[str], topics: Sequence[Topic], language: str, cache: Cache
    ) -> None:
        self.texts, self.topics, self._cache, self._model = texts, topics, cache, briefing.model
        self._keys = [briefing.key(topic) for topic in topics]
        self._ids = np.array([fingerprint(text) for text in texts], np.int64)[:, None].repeat(len(topics), axis=1)
        self.spans = np.zeros((len(texts), len(topics), 2), np.int32)
        words = Sentences.index(texts if any(topic.exclude for topic in topics) else [], language)
        for column, (topic, key) in enumerate(zip(topics, self._keys, strict=True)):
            # An exclusion can change only the texts that have it.
            for phrase in topic.exclude:
                rows = np.unique(words.word_sentences[find_phrase(words, phrase)[:, 0]])
                self._ids[rows, column] ^= fingerprint(phrase)
            ids = self._ids[:, column]
            starts, lengths = cache.look_up(PAID_FOR, key, np.r_[ids, ~ids]).reshape(2, -1)
            self.spans[:, column] = np.c_[np.nan_to_num(starts, nan=UNASKED), np.nan_to_num(lengths)]

    def open_questions(self, again: bool) -> np.ndarray:
        """Return what is still to ask, as (texts, topics). With `again`, that includes what came to nothing."""
        return self.spans[..., 0] <= (UNREAD if again else UNASKED)

    @property
    def requests_left(self) -> int:
        """How many requests a run would send, if none has to be repeated."""
        return sum(len(parts_of(text)) for text in compress(self.texts, map(np.any, self.open_questions(True))))

    @property
    def unread(self) -> np.ndarray:
        return (self.spans[..., 0] == UNREAD).any(axis=1)

    def store(self, rows: np.ndarray, asked: np.ndarray) -> None:
        """Store these rows' spans where they were `asked`, which is (rows, topics)."""
        for column in np.flatnonzero(asked.any(axis=0)):
            cells = rows[asked[:, column]], column
            ids, (starts, lengths) = self._ids[cells], self.spans[cells].T
            # A length has its id's complement, and goes first, so that a kill leaves no quote without it.
            ids, values = np.r_[~ids[lengths > 0], ids], np.r_[lengths[lengths > 0], starts]
            self._cache.append(PAID_FOR, self._keys[column], ids, values)

    @property
    def pace(self) -> Pace | None:
        stored = self._cache.get(PAID_FOR, content_hash(self._model))
        return Pace(*stored["pace"].tolist()) if stored else None

    def record(self, pace: Pace) -> None:
        self._cache.put(PAID_FOR, content_hash(self._model), {"pace": np.array(pace)})
