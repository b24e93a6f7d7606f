"""A corpus with its sentences' features, kept in memory for the many models that one fit gives."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import chain

from seedtopics.cache import Cache
from seedtopics.pretrained.encoder import CHUNK_TEXTS
from seedtopics.progress import OnProgress
from seedtopics.tagging.model import Model, SentenceBatch
from seedtopics.tagging.tags import Tags
from seedtopics.text.corpus import Corpus

# About 200,000 sentences with 30 topics. A larger corpus is read from the cache again for each model.
MOST_HELD_BYTES = 10**9


class ReadCorpus:
    """Every model that it is given must come from the same fit."""

    def __init__(self, corpus: Corpus, cache: Cache) -> None:
        self.corpus, self._cache = corpus, cache
        self._batches: list[SentenceBatch] | None = None

    def can_hold(self, model: Model) -> bool:
        (topics, views), width = model.network.correction.view_weights.shape, model.network.calibration.width
        return 4 * len(self.corpus.sentences) * (2 * width + topics * (views + 4)) <= MOST_HELD_BYTES

    def hold(self, model: Model, on_progress: OnProgress) -> None:
        if self._batches is None and self.can_hold(model):
            self._batches = list(model.batches_of(self.corpus, self._cache, on_progress))

    def tag(self, model: Model, on_progress: OnProgress) -> Tags:
        self.hold(model, on_progress)
        return model.tag_batches(self.corpus, self._batches or model.batches_of(self.corpus, self._cache, on_progress))

    def batch_of(self, model: Model, sentences: Sequence[str], on_progress: OnProgress) -> SentenceBatch:
        """Any sentences. Only those that are not held are read."""
        if not self._batches or not sentences:
            return model.batch_of(sentences, self._cache, on_progress)
        by_chunk: dict[int, list[str]] = defaultdict(list)
        for sentence in sentences:
            by_chunk[self._places.get(sentence, -1) // CHUNK_TEXTS].append(sentence)
        parts = [
            self._batches[chunk].take([self._places[sentence] % CHUNK_TEXTS for sentence in wanted])
            if chunk >= 0
            else model.batch_of(wanted, self._cache, on_progress)
            for chunk, wanted in by_chunk.items()
        ]
        places = {sentence: place for place, sentence in enumerate(chain.from_iterable(by_chunk.values()))}
        return SentenceBatch.joined(parts).take([places[sentence] for sentence in sentences])

    @cached_property
    def _places(self) -> dict[str, int]:
        return {sentence: place for place, sentence in enumerate(self.corpus.sentences)}
