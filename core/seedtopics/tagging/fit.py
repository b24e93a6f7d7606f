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
from seedtopics.tagging.pipeline import guidance_of, prepare, train
from seedtopics.tagging.presets import PRESETS
from seedtopics.tagging.read_corpus import ReadCorpus
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.teaching.teacher import Teacher, Teaching
from seedtopics.text.corpus import Corpus

_BINS = 20


class Fit:
    """With a `kept` model nothing is fitted anew, and checks add to what it was taught."""

    def __init__(
        self,
        corpus: Corpus,
        codebook: Codebook,
        settings: Settings,
        cache: Cache,
        on_progress: OnProgress,
        kept: Model | None = None,
    ) -> None:
        self.texts, self._codebook, self._cache, self._kept = ReadCorpus(corpus, cache), codebook, cache, kept
        if kept:
            self._guidance = guidance_of(kept, corpus, cache, on_progress)
        else:
            self._guidance = prepare(corpus, codebook, settings, cache, on_progress)
        self._teacher: Teacher | None = None
        self._taught: tuple[list[Check], Teaching | None] = [], None

    def model(self, settings: Settings, checks: Sequence[Check], on_progress: OnProgress) -> Model:
        """Of `settings`, only γ, ω and thresholds may differ from the fit's."""
        model = self._untaught(settings.gamma, settings.omega_used, on_progress)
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

    def _untaught(self, gamma: float, omega: float, on_progress: OnProgress) -> Model:
        if (kept := self._kept) and (gamma, omega) == (kept.settings.gamma, kept.settings.omega_used):
            return kept
        model = train(self._guidance, gamma, omega, self._cache, on_progress)
        return replace(model, network=model.network.corrected_by(kept.network.correction)) if kept else model

    def _teaching(self, checks: list[Check], on_progress: OnProgress) -> Teaching | None:
        guidance = self._guidance
        if self._teacher is None:
            default = self._untaught(1.0, PRESETS[guidance.settings.preset].omega, on_progress)
            self._teacher = Teacher(default, self.texts, guidance.features)
        if checks != self._taught[0]:
            self._taught = checks, self._teacher.teach(checks, on_progress)
        return self._taught[1]
