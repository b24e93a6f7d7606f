"""The slow part of a run, from which a model for any γ, ω, thresholds and checks comes in moments."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from seedtopics.cache import Cache
from seedtopics.checks.answers import Check
from seedtopics.codebook.topics import Codebook
from seedtopics.progress import OnProgress
from seedtopics.tagging.model import Model
from seedtopics.tagging.pipeline import prepare, train
from seedtopics.tagging.presets import PRESETS
from seedtopics.tagging.read_corpus import ReadCorpus
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.teaching.teacher import Teacher, Teaching
from seedtopics.text.corpus import Corpus

_BINS = 20


class Fit:
    def __init__(
        self, corpus: Corpus, codebook: Codebook, settings: Settings, cache: Cache, on_progress: OnProgress
    ) -> None:
        self.texts, self._codebook, self._cache = ReadCorpus(corpus, cache), codebook, cache
        self._guidance = prepare(corpus, codebook, settings, cache, on_progress)
        self._teacher: Teacher | None = None
        self._taught: tuple[list[Check], Teaching | None] = [], None

    def model(self, settings: Settings, checks: Sequence[Check], on_progress: OnProgress) -> Model:
        """Of `settings`, only γ, ω and thresholds may differ from the fit's."""
        model = train(self._guidance, settings.gamma, settings.omega_used, self._cache, on_progress)
        model = replace(model, settings=replace(model.settings, thresholds=settings.thresholds))
        teaching = self._teaching(list(checks), on_progress) if checks else None
        return teaching.given_to(model) if teaching else model

    def backend_histograms(self) -> np.ndarray:
        """The fitted sentences by score: (zero-shot and seeded, topics in the codebook's order, bins)."""
        columns = [self._guidance.codebook.ids.index(id) for id in self._codebook.ids]
        backends = (self._guidance.zero_shot_targets, self._guidance.seeded_targets)
        return np.array(
            [[torch.histc(scores[:, c], _BINS, 0, 1).numpy() for c in columns] for scores in backends], np.int32
        )

    def _teaching(self, checks: list[Check], on_progress: OnProgress) -> Teaching | None:
        guidance = self._guidance
        if self._teacher is None:
            default = train(guidance, 1.0, PRESETS[guidance.settings.preset].omega, self._cache, on_progress)
            self._teacher = Teacher(default, self.texts, guidance.features)
        if checks != self._taught[0]:
            self._taught = checks, self._teacher.teach(checks, on_progress)
        return self._taught[1]
