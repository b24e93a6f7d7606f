"""The engine behind `Tagger`, the commands and the app's jobs."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import reduce
from typing import Self

import numpy as np
import torch

from seedtopics.cache import Cache
from seedtopics.chat.briefing import Briefing
from seedtopics.chat.connection import current_model
from seedtopics.checks.answers import Check, about_topics
from seedtopics.codebook.topics import Codebook
from seedtopics.errors import SeedtopicsError
from seedtopics.progress import OnProgress
from seedtopics.tagging.feature_store import FeatureStore
from seedtopics.tagging.model import Model
from seedtopics.tagging.network import Features
from seedtopics.tagging.pipeline import WeakLabels, prepare, train
from seedtopics.tagging.presets import MOST_SENTENCES, PRESETS
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.tags import Tags
from seedtopics.tagging.teaching.teacher import Teacher
from seedtopics.tagging.tuning import Point, Tuning
from seedtopics.text.corpus import Corpus

# About 200,000 sentences with 30 topics. Those of a larger corpus are read from the cache again for each model.
MOST_HELD_BYTES = 10**9
_BINS = 20


class Fit:
    """The slow stages of a run, from which a model for any γ, ω, thresholds and checks comes in moments.

    `base` is the model that the others are made from: one that `of` has just fitted to the corpus, or a saved one.
    Checks add to whatever it was taught. `codebook` has its topics in the analyst's order.
    """

    def __init__(self, base: Model, codebook: Codebook, corpus: Corpus, cache: Cache) -> None:
        self.base, self.codebook, self._cache = base, codebook, cache
        self._sample, self._stores = _sample_of(corpus), [FeatureStore(base, corpus, cache)]
        self._features: Features | None = None
        self._weak: WeakLabels | None = None
        self._teacher: Teacher | None = None

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        codebook: Codebook,
        settings: Settings,
        cache: Cache,
        on_progress: OnProgress,
        checks: Sequence[Check] = (),
    ) -> Self:
        """Fit every stage to a corpus. `checks` only give a chat model its examples."""
        settings = settings.for_texts(corpus)
        briefing = Briefing.of(current_model(), codebook, checks) if settings.asks_chat_model else None
        base = replace(prepare(_sample_of(corpus), codebook, settings, cache, on_progress), briefing=briefing)
        if reader := base.reader:
            reader.read_ahead(corpus.sentences, cache, on_progress)
        fit = cls(base, codebook, corpus, cache)
        fit.base = train(fit.base, fit.weak_labels(on_progress), settings.tuning.point, cache, on_progress)
        return fit

    def add_texts(self, later: Corpus) -> None:
        """Have `tag` go on to texts that nothing is fitted on."""
        self._stores.append(FeatureStore(self.base, later, self._cache))

    def hold(self, on_progress: OnProgress) -> bool:
        """Keep all texts' features in memory, for tagging them many times. Return whether there is room."""
        if has_room := all(store.bytes_to_hold <= MOST_HELD_BYTES for store in self._stores):
            for store in self._stores:
                store.hold(on_progress)
        return has_room

    def model(self, tuning: Tuning, checks: Sequence[Check], on_progress: OnProgress) -> Model:
        return self._taught(self._untaught(tuning.point, on_progress), tuning, checks, on_progress)

    def revised(
        self, earlier: Model, kept: Collection[str], tuning: Tuning, checks: Sequence[Check], on_progress: OnProgress
    ) -> Model:
        """Return an earlier model of this fit, at its own γ and ω, with all but the `kept` topics taught anew."""
        untaught = self.base
        if tuning.point != untaught.settings.tuning.point:
            network = untaught.network.with_vae(earlier.network.vae, tuning.omega)
            untaught = replace(untaught, network=network, checked=untaught.checked.none(len(self.codebook)))
        others = about_topics(checks, set(self.codebook.ids) - set(kept))
        return self._taught(untaught, tuning, others, on_progress).keeping(earlier, kept)

    def tag(self, model: Model, on_progress: OnProgress) -> Tags:
        """Tag the texts with one of this fit's models."""
        parts = (store.tag(model, on_progress) for store in self._stores)
        return reduce(Tags.followed_by, parts).in_order_of(self.codebook)

    def weak_labels(self, on_progress: OnProgress) -> WeakLabels:
        if self._weak is None:
            features = self._sample_features(on_progress)
            self._weak = WeakLabels.of(self.base, self._sample, features, self._cache, on_progress)
        return self._weak

    def backend_histograms(self, on_progress: OnProgress) -> np.ndarray:
        """Count the fitted sentences by score, as (zero-shot and seeded, topics, bins)."""
        weak, columns = self.weak_labels(on_progress), list(map(self.base.codebook.ids.index, self.codebook.ids))
        backends = weak.zero_shot, weak.seeded
        return np.array([[each[:, c].histc(_BINS, 0, 1).numpy() for c in columns] for each in backends], np.int32)

    def _sample_features(self, on_progress: OnProgress) -> Features:
        if self._features is None:
            batches = self._stores[0].hold(on_progress, MOST_SENTENCES)
            whole = ([matrix[: len(batch.rows)] for matrix in batch.features] for batch in batches)
            self._features = Features(*map(torch.cat, zip(*whole, strict=True)))
        return self._features

    def _untaught(self, point: Point, on_progress: OnProgress) -> Model:
        if point == self.base.settings.tuning.point:
            return self.base
        return train(self.base, self.weak_labels(on_progress), point, self._cache, on_progress)

    def _taught(self, untaught: Model, tuning: Tuning, checks: Sequence[Check], on_progress: OnProgress) -> Model:
        model = replace(untaught, settings=untaught.settings.tuned(tuning))
        if not checks:
            return model
        if self._teacher is None:
            default = self._untaught(Point(1.0, PRESETS[model.settings.preset].omega), on_progress)
            self._teacher = Teacher(default, self._stores[0], self._sample_features(on_progress))
        return self._teacher.teach(model, checks, on_progress)


def _sample_of(corpus: Corpus) -> list[str]:
    if not corpus.sentences:
        raise SeedtopicsError("None of the texts has a word in it; check which column holds the text.")
    return corpus.sentences[:MOST_SENTENCES]
