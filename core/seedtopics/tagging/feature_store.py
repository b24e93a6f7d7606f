"""The features of a corpus's sentences, kept in memory for the many models that one fit gives."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

from seedtopics.cache import Cache
from seedtopics.pretrained.encoder import CHUNK_TEXTS
from seedtopics.progress import OnProgress
from seedtopics.tagging.model import Model, SentenceBatch
from seedtopics.tagging.tags import Tags
from seedtopics.text.corpus import Corpus


class FeatureStore:
    """Holds the first sentences' features once they are worked out. The rest come from the cache for each model."""

    def __init__(self, model: Model, corpus: Corpus, cache: Cache) -> None:
        self.corpus, self._model, self._cache = corpus, model, cache
        self._held: list[SentenceBatch] = []

    @property
    def bytes_to_hold(self) -> int:
        network = self._model.network
        (topics, views), width = network.correction.view_weights.shape, network.calibration.width
        return 4 * len(self.corpus.sentences) * (2 * width + topics * (views + 4))

    def hold(self, on_progress: OnProgress, sentences: int | None = None) -> list[SentenceBatch]:
        """Hold and return the batches of so many sentences, which must be whole chunks, or else of all."""
        self._held += self._following(sentences, "Scoring the sentences", on_progress)
        return self._held[: sentences and sentences // CHUNK_TEXTS]

    def tag(self, model: Model, on_progress: OnProgress) -> Tags:
        """Tag the corpus with a model of the same fit."""
        return model.tag_batches(self.corpus, chain(self._held, self._following(None, "Tagging", on_progress)))

    def batch_of(self, sentences: Sequence[str], on_progress: OnProgress) -> SentenceBatch:
        """Return the features of any sentences, working out only those that are not held."""
        by_chunk: dict[int, list[str]] = defaultdict(list)
        for sentence in sentences:
            chunk = self._places.get(sentence, -1) // CHUNK_TEXTS
            by_chunk[chunk if chunk < len(self._held) else -1].append(sentence)
        parts = [
            self._held[chunk].take([self._places[sentence] % CHUNK_TEXTS for sentence in wanted])
            if chunk >= 0
            else self._model.batch_of(wanted, self._cache, on_progress)
            for chunk, wanted in (by_chunk or {-1: []}).items()
        ]
        places = {sentence: place for place, sentence in enumerate(chain.from_iterable(by_chunk.values()))}
        return SentenceBatch.joined(parts).take([places[sentence] for sentence in sentences])

    def _following(self, end: int | None, step: str, on_progress: OnProgress) -> Iterator[SentenceBatch]:
        if sentences := self.corpus.sentences[len(self._held) * CHUNK_TEXTS : end]:
            yield from self._model.batches_of(sentences, self._cache, on_progress, step)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {sentence: place for place, sentence in enumerate(self.corpus.sentences)}
