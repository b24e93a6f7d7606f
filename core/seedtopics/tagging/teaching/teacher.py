"""Learning from checks: a correction to μ, each topic's cut-off, and a VAE refitted with both."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from seedtopics.cache import Cache
from seedtopics.checks.answers import UNCHECKED, Check, answer_matrix, merge_checks
from seedtopics.progress import OnProgress, Progress
from seedtopics.tagging.model import CheckedTexts, Model, pool_sentences, pooled_log_odds
from seedtopics.tagging.network import Correction
from seedtopics.tagging.pipeline import Guidance, train
from seedtopics.tagging.presets import PRESETS
from seedtopics.tagging.teaching.correction import cautious_cut_offs, fit_correction
from seedtopics.tagging.vae.loss import TrainingData
from seedtopics.text.corpus import Corpus

FOLDS = 5


class Teacher:
    """Trains models for any γ and ω, with what the checks say. Without checks, they are the untaught ones.

    Corrections are fitted once, at the preset's γ and ω. Fitted at the chosen ones, they would cancel the choice.
    """

    def __init__(
        self, guidance: Guidance, corpus: Corpus, checks: Sequence[Check], cache: Cache, on_progress: OnProgress
    ) -> None:
        self._guidance = guidance
        ids = guidance.codebook.ids
        useful = sorted((c for c in merge_checks(checks) if c.answers.keys() & set(ids)), key=lambda check: check.key)
        self._answers = torch.from_numpy(answer_matrix(useful, ids))
        self._checked = Corpus.from_texts((check.text for check in useful), corpus.language, corpus.splits_run_ons)
        if useful:
            self._learn(corpus, cache, on_progress)

    def train(self, gamma: float, omega: float, on_progress: OnProgress) -> Model:
        if not self._checked.size:
            return train(self._guidance, gamma, omega, on_progress)
        model = train(self._guidance, gamma, omega, on_progress, self._training_data(omega))
        model.network.correction = self._correction
        at_default = (gamma, omega) == (self._default.settings.gamma, self._default.settings.omega)
        untaught = self._default if at_default else train(self._guidance, gamma, omega, on_progress)
        return replace(
            model, checked=CheckedTexts(self._checked.keys, self._answers.numpy(), self._cross_fit(untaught))
        )

    def _learn(self, corpus: Corpus, cache: Cache, on_progress: OnProgress) -> None:
        guidance = self._guidance
        self._default = train(guidance, 1.0, PRESETS[guidance.settings.preset].omega, on_progress)
        network = self._default.network
        self._fitted = guidance.features
        self._batch = self._default.batch_of(self._checked.sentences, cache, on_progress)
        checked_means, fitted_means = network.means(self._batch.features), network.means(self._fitted)
        untaught = pooled_log_odds(corpus, fitted_means)
        worded = torch.from_numpy(np.unique(self._checked.mention_texts))

        def checked_log_odds(correction: Correction) -> torch.Tensor:
            return pooled_log_odds(self._checked, self._batch.settle(checked_means + correction(self._batch.features)))

        def learn_without(left_out: torch.Tensor, done: int) -> Correction:
            on_progress(Progress("Learning from the checks", done, FOLDS + 1))
            answers = self._answers.masked_fill(left_out[:, None], UNCHECKED)[worded]
            correction = fit_correction(checked_log_odds, answers, self._fitted)
            corrected = pooled_log_odds(corpus, fitted_means + correction(self._fitted))
            correction.bias -= cautious_cut_offs(corrected, untaught, answers)
            return correction

        self._folds = torch.from_numpy(self._checked.keys % FOLDS)
        self._held_out = [learn_without(self._folds == fold, fold) for fold in range(FOLDS)]
        self._correction = learn_without(self._folds < 0, FOLDS)
        taught_means = self._batch.settle(checked_means + self._correction(self._batch.features))
        self._marks = self._mark_sentences(corpus, taught_means)

    def _mark_sentences(self, corpus: Corpus, means: torch.Tensor) -> torch.Tensor:
        """Answers for the fitted sentences: a no is for all of a text's sentences, and a yes for its best."""
        checked, answers = self._checked, self._answers.numpy()
        marks = np.full(means.shape, UNCHECKED)
        mentions, topics = np.nonzero(answers[checked.mention_texts] == 0)
        marks[checked.mention_sentences[mentions], topics] = 0
        best = pool_sentences(checked, means.numpy())[1]
        texts, topics = np.nonzero((answers == 1) & (best >= 0))
        marks[best[texts, topics], topics] = 1
        by_sentence, unmarked = dict(zip(checked.sentences, marks, strict=True)), np.full(marks.shape[1], UNCHECKED)
        fitted = corpus.sentences[: len(self._fitted.hits)]
        return torch.from_numpy(np.array([by_sentence.get(sentence, unmarked) for sentence in fitted]))

    def _training_data(self, omega: float) -> TrainingData:
        data, offsets = self._guidance.training_data(omega), self._correction(self._fitted)
        moved = (data.targets.logit(eps=1e-3) + offsets).sigmoid()
        return replace(data, targets=torch.where(self._marks == UNCHECKED, moved, self._marks), offsets=offsets)

    def _cross_fit(self, untaught: Model) -> np.ndarray:
        """Each checked text's scores, from the untaught VAE and the correction that the other folds gave."""
        features, scores = self._batch.features, np.zeros(self._answers.shape)
        means = untaught.network.means(features)
        for fold, correction in enumerate(self._held_out):
            in_fold = (self._folds == fold).numpy()
            scores[in_fold] = pool_sentences(self._checked, self._batch.settle(means + correction(features)).numpy())[
                0
            ][in_fold]
        return scores
