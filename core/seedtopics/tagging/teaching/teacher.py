"""Learning from checks. Each topic learns from its own answers alone, so they cannot harm another."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from seedtopics.checks.answers import UNCHECKED, Check, about_topics, answer_matrix, merge_checks, standing
from seedtopics.hashing import content_hash
from seedtopics.progress import OnProgress, Progress
from seedtopics.tagging.feature_store import FeatureStore
from seedtopics.tagging.model import CheckedTexts, Model, SentenceBatch
from seedtopics.tagging.network import Features
from seedtopics.tagging.pooling import pool_sentences, pooled_log_odds
from seedtopics.tagging.teaching.correction import Answered, Prior, cautious_cut_off, fit_correction
from seedtopics.text.corpus import Corpus

FOLDS = 10
# All of a topic's yeses that were given in bulk count as this many answers at most, and so do its noes.
BULK_WORTH = 5
_MOST_BULK_TEXTS = 100


@dataclass(frozen=True)
class _Learnt:
    """What checks taught, which holds for any γ and ω.

    `held_out` is, as (mentions, topics), what is added to μ by a correction that did not see the text's answer.
    """

    correction: torch.Tensor
    checked: Corpus
    answers: np.ndarray
    batch: SentenceBatch
    held_out: torch.Tensor

    def given_to(self, untaught: Model) -> Model:
        means = untaught.sentence_means(self.batch)[self.checked.mention_sentences] + self.held_out
        # Two texts that share a sentence may be in different folds.
        by_mention = replace(self.checked, mention_sentences=np.arange(len(means)))
        scores = pool_sentences(by_mention, means.numpy(), untaught.head.scales.pooling_softness)[0]
        checked = CheckedTexts(self.checked.keys, self.answers, np.where(self.answers == UNCHECKED, np.nan, scores))
        network = untaught.network.with_correction(untaught.network.correction.rows + self.correction)
        return replace(untaught, network=network, checked=checked)


class Teacher:
    """Learns a correction for each topic.

    `default` is the untaught model at the preset's γ and ω: fitted at chosen ones, a correction would cancel them.
    `fitted` are the features of the store's first sentences.
    """

    def __init__(self, default: Model, store: FeatureStore, fitted: Features) -> None:
        self._default, self._store, self._fitted = default, store, fitted
        self._means, self._softness = default.network.means(fitted), default.head.scales.pooling_softness
        self._untaught_tags = (pooled_log_odds(store.corpus, self._means, self._softness) >= 0).sum(dim=0).tolist()
        centre = fitted.views.mean(dim=0)
        self._centre, self._spread = centre.numpy(), (fitted.views - centre).square().mean(dim=(0, 1)).sqrt().numpy()
        # The last checks and what they gave; and by column, a hash of its last answers and what those gave.
        self._last: tuple[list[Check], _Learnt | None] = [], None
        self._by_column: dict[int, tuple[str, torch.Tensor]] = {}

    def teach(self, untaught: Model, checks: Sequence[Check], on_progress: OnProgress) -> Model:
        """Return a model of the same fit as the checks have taught it."""
        if list(checks) != self._last[0]:
            self._last = list(checks), self._learn(checks, on_progress)
        return learnt.given_to(untaught) if (learnt := self._last[1]) else untaught

    def _learn(self, checks: Sequence[Check], on_progress: OnProgress) -> _Learnt | None:
        default, ids = self._default, self._default.codebook.ids
        given = about_topics(standing(checks), ids)
        if not (merged := sorted(merge_checks(given), key=lambda check: check.key)):
            return None
        checked = default.settings.corpus(check.text for check in merged)
        answers, weights = answer_matrix(merged, ids), _weights(given, checked.keys, ids)
        batch, owners = self._store.batch_of(checked.sentences, on_progress), checked.mention_texts
        is_unruled = batch.settle(torch.full_like(batch.features.hits, torch.nan), default.head.scales).isnan()
        means, folds = default.sentence_means(batch).numpy(), checked.keys % FOLDS
        whole, held_out = torch.zeros_like(default.network.correction.rows), torch.zeros(len(owners), len(ids))
        with threadpool_limits(1, "blas"):
            for column in np.flatnonzero(weights.any(axis=0)).tolist():
                on_progress(Progress("Learning from the checks", column, len(ids)))
                inputs = _inputs(batch.features, column)[batch.rows[:, column].clamp(min=0)] * is_unruled[:, [column]]
                inputs, rows = inputs[checked.mention_sentences], weights[:, column] > 0
                key = content_hash(checked.keys[rows], answers[rows, column], weights[rows, column])
                if self._by_column.get(column, ("",))[0] != key:
                    mentioned = means[checked.mention_sentences, column]
                    answered = Answered(answers[:, column] == 1, weights[:, column], owners, mentioned, inputs.numpy())
                    self._by_column[column] = key, self._learn_topic(column, answered, folds)
                by_fold = self._by_column[column][1]
                whole[column], held_out[:, column] = by_fold[FOLDS], (inputs * by_fold[folds[owners]]).sum(dim=1)
        return _Learnt(whole, checked, answers, batch, held_out)

    def _learn_topic(self, column: int, answered: Answered, folds: np.ndarray) -> torch.Tensor:
        """Return the weights of the inputs: a row for each fold left out, and a last from all answers."""
        inputs, by_fold = _inputs(self._fitted, column), torch.zeros(FOLDS + 1, answered.inputs.shape[1])
        view_weights = self._default.network.zero_shot.weights.numpy()
        prior = Prior.of(view_weights, self._centre[column], self._spread, self._fitted.centred.shape[1])
        for fold, row in enumerate(by_fold):
            weights = np.where(folds == fold, 0, answered.weights)
            if weights[answered.owners].any():
                row[:] = torch.from_numpy(fit_correction(replace(answered, weights=weights), prior, self._softness))
                means = self._means[:, column] + inputs @ row
                log_odds = pooled_log_odds(self._store.corpus, means[:, None], self._softness)[:, 0]
                row[0] -= cautious_cut_off(log_odds, self._untaught_tags[column], bool(weights @ answered.answers))
        return by_fold


def _inputs(features: Features, column: int) -> torch.Tensor:
    """Return what one topic's correction weighs, in the order of `Correction.rows`."""
    return torch.cat([torch.ones(len(features.hits), 1), features.views[:, column], features.centred], dim=1)


def _weights(checks: Sequence[Check], keys: np.ndarray, topic_ids: list[str]) -> np.ndarray:
    """Weigh the answers of the texts with these sorted keys, as (texts, topics). A sample stands for many in bulk."""
    answers, rows = answer_matrix(checks, topic_ids), np.searchsorted(keys, [check.key for check in checks])
    in_bulk, weights = np.array([check.in_bulk for check in checks]), np.zeros((len(keys), len(topic_ids)))
    for column, given in enumerate(answers.T):
        weights[rows[(given != UNCHECKED) & ~in_bulk], column] = 1
        for answer in (0, 1):
            if len(sample := np.sort(rows[(given == answer) & in_bulk])[:_MOST_BULK_TEXTS]):
                weights[sample, column] = min(1, BULK_WORTH / len(sample))
    return weights
