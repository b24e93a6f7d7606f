"""Learning from checks. Each topic learns from its own answers alone, so they cannot harm another."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from seedtopics.checks.answers import UNCHECKED, Check, about_topics, answer_matrix, merge_checks, standing
from seedtopics.hashing import content_hash
from seedtopics.progress import OnProgress, Progress
from seedtopics.tagging.model import CheckedTexts, Model, SentenceBatch, pool_sentences, pooled_log_odds
from seedtopics.tagging.network import Correction, Features
from seedtopics.tagging.read_corpus import ReadCorpus
from seedtopics.tagging.teaching.correction import Lesson, Prior, cautious_cut_off, fit_correction
from seedtopics.text.corpus import Corpus

FOLDS = 10
# All of a topic's yeses that were given in bulk count as this many answers at most, and so do its noes.
BULK_WORTH = 5
_MOST_BULK_TEXTS = 100


@dataclass(frozen=True)
class Teaching:
    """What checks taught, which holds for any γ and ω.

    `held_out` is, as (mentions, topics), what is added to μ by a correction that did not see the text's answer.
    """

    correction: Correction
    checked: Corpus
    answers: np.ndarray
    batch: SentenceBatch
    held_out: torch.Tensor

    def given_to(self, untaught: Model) -> Model:
        means = untaught.sentence_means(self.batch)[self.checked.mention_sentences] + self.held_out
        # Two texts that share a sentence may be in different folds.
        by_mention = replace(self.checked, mention_sentences=np.arange(len(means)))
        checked = CheckedTexts(self.checked.keys, self.answers, pool_sentences(by_mention, means.numpy())[0])
        return replace(untaught, network=untaught.network.corrected_by(self.correction), checked=checked)


class Teacher:
    """`default` is the untaught model at the preset's γ and ω. Fitted at chosen ones, a correction would cancel them.

    `fitted` are the features of the first sentences of `texts`.
    """

    def __init__(self, default: Model, texts: ReadCorpus, fitted: Features) -> None:
        self._default, self._texts, self._fitted = default, texts, fitted
        self._means = default.network.means(fitted)
        self._untaught_tags = (pooled_log_odds(texts.corpus, self._means) >= 0).sum(dim=0).tolist()
        centre = fitted.views.mean(dim=0)
        self._centre, self._spread = centre.numpy(), (fitted.views - centre).square().mean(dim=(0, 1)).sqrt().numpy()
        # By column: a hash of its last answers, and what they gave.
        self._learnt: dict[int, tuple[str, torch.Tensor]] = {}

    def teach(self, checks: Sequence[Check], on_progress: OnProgress) -> Teaching | None:
        ids, corpus = self._default.codebook.ids, self._texts.corpus
        given = about_topics(standing(checks), ids)
        if not (merged := sorted(merge_checks(given), key=lambda check: check.key)):
            return None
        texts = (check.text for check in merged)
        checked = Corpus.from_texts(texts, corpus.language, corpus.splits_run_ons, corpus.rules)
        answers, weights = answer_matrix(merged, ids), _weights(given, checked.keys, ids)
        batch = self._texts.batch_of(self._default, checked.sentences, on_progress)
        means, folds = self._default.sentence_means(batch).numpy(), checked.keys % FOLDS
        views, width = self._centre.shape[1], self._fitted.centred.shape[1]
        whole, held_out = torch.zeros(len(ids), 1 + views + width), torch.zeros(len(checked.mention_texts), len(ids))
        with threadpool_limits(1, "blas"):
            for column in np.flatnonzero(weights.any(axis=0)).tolist():
                on_progress(Progress("Learning from the checks", column, len(ids)))
                inputs, owners = _inputs(batch, column)[checked.mention_sentences], checked.mention_texts
                answered = weights[:, column] > 0
                key = content_hash(checked.keys[answered], answers[answered, column], weights[answered, column])
                if self._learnt.get(column, ("",))[0] != key:
                    mentioned = means[checked.mention_sentences, column]
                    lesson = Lesson(answers[:, column] == 1, weights[:, column], owners, mentioned, inputs.numpy())
                    self._learnt[column] = key, self._learn(column, lesson, folds)
                learnt = self._learnt[column][1]
                scorers = torch.from_numpy(np.where(answers[:, column] == UNCHECKED, FOLDS, folds)[owners])
                whole[column], held_out[:, column] = (
                    learnt[FOLDS],
                    (inputs @ learnt.T).gather(1, scorers[:, None])[:, 0],
                )
        correction = Correction(len(ids), views, width)
        bias, correction.view_weights, correction.directions = whole.split([1, views, width], dim=1)
        correction.bias = bias[:, 0]
        return Teaching(correction, checked, answers, batch, held_out)

    def _learn(self, column: int, lesson: Lesson, folds: np.ndarray) -> torch.Tensor:
        """The weights of the inputs: a row for each fold left out, and a last from all answers."""
        fitted, learnt = self._fitted, torch.zeros(FOLDS + 1, lesson.inputs.shape[1])
        inputs = torch.cat([torch.ones(len(fitted.hits), 1), fitted.views[:, column], fitted.centred], dim=1)
        view_weights = self._default.network.zero_shot.weights.numpy()
        prior = Prior.of(view_weights, self._centre[column], self._spread, fitted.centred.shape[1])
        for fold, row in enumerate(learnt):
            weights = lesson.weights * (folds != fold)
            if weights[lesson.owners].any():
                row[:] = torch.from_numpy(fit_correction(replace(lesson, weights=weights), prior))
                log_odds = pooled_log_odds(self._texts.corpus, (self._means[:, column] + inputs @ row)[:, None])[:, 0]
                row[0] -= cautious_cut_off(log_odds, self._untaught_tags[column], bool(weights @ lesson.answers))
        return learnt


def _inputs(batch: SentenceBatch, column: int) -> torch.Tensor:
    rows, features = batch.rows[:, column].clamp(min=0), batch.features
    inputs = torch.cat([torch.ones(len(rows), 1), features.views[rows, column], features.centred[rows]], dim=1)
    return inputs * batch.unruled[:, [column]]


def _weights(checks: Sequence[Check], keys: np.ndarray, topic_ids: list[str]) -> np.ndarray:
    """As (texts, topics), for the texts with these sorted keys. Of many answers in bulk, a sample stands for all."""
    answers, rows = answer_matrix(checks, topic_ids), np.searchsorted(keys, [check.key for check in checks])
    in_bulk, weights = np.array([check.in_bulk for check in checks]), np.zeros((len(keys), len(topic_ids)))
    for column, given in enumerate(answers.T):
        weights[rows[(given != UNCHECKED) & ~in_bulk], column] = 1
        for answer in (0, 1):
            if len(sample := np.sort(rows[(given == answer) & in_bulk])[:_MOST_BULK_TEXTS]):
                weights[sample, column] = min(1, BULK_WORTH / len(sample))
    return weights
