"""Scoring the same texts under many values of γ and ω, which repeats only the VAE."""

from collections.abc import Sequence

import numpy as np
import torch

from seedtopics.cache import Cache
from seedtopics.checks.answers import Check
from seedtopics.codebook.topics import Codebook
from seedtopics.progress import OnProgress
from seedtopics.tagging.model import SentenceBatch
from seedtopics.tagging.pipeline import prepare
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.teaching.teacher import Teacher
from seedtopics.text.corpus import Corpus

_BINS = 20


class Sweep:
    """Models are fitted to `corpus` exactly as in a run, and score `shown`. Topics are in the codebook's order."""

    def __init__(
        self,
        corpus: Corpus,
        shown: Corpus,
        codebook: Codebook,
        settings: Settings,
        checks: Sequence[Check],
        cache: Cache,
        on_progress: OnProgress,
    ) -> None:
        self._shown, self._codebook, self._cache = shown, codebook, cache
        self._guidance = prepare(corpus, codebook, settings, cache, on_progress)
        self._teacher = Teacher(self._guidance, corpus, checks, cache, on_progress)
        self._batches: list[SentenceBatch] | None = None

    def scores(self, gamma: float, omega: float, on_progress: OnProgress) -> np.ndarray:
        model = self._teacher.train(gamma, omega, on_progress)
        if self._batches is None:
            self._batches = list(model.batches_of(self._shown, self._cache, on_progress))
        return model.tag_batches(self._shown, self._batches).in_order_of(self._codebook).scores

    def backend_histograms(self) -> np.ndarray:
        """The fitted sentences by score: (zero-shot and seeded, topics, bins)."""
        columns = [self._guidance.codebook.ids.index(id) for id in self._codebook.ids]
        backends = (self._guidance.zero_shot_targets, self._guidance.seeded_targets)
        return np.array(
            [[torch.histc(scores[:, c], _BINS, 0, 1).numpy() for c in columns] for scores in backends], np.int32
        )
