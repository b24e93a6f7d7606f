"""Shares of texts that have each topic, corrected by a random audit: prediction-powered inference."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from seedtopics.analysis.accuracy.truth import audit_truth
from seedtopics.analysis.intervals import Interval, wilson
from seedtopics.checks.answers import UNCHECKED, Check, locate
from seedtopics.tables.tagged import THRESHOLD

# A group, a period or a later file is corrected once this many of its texts are audited.
FEWEST_CHECKS = 30
_STEEPEST_SLOPE = 2.0
# A file is short of checks if a random sample would give it so few with less than this chance.
_BY_CHANCE = 0.001


@dataclass(frozen=True)
class Audit:
    """The rows whose text was audited, and their `answers` as (rows, topics).

    `draws` is how many random draws a row stands for, which is under 1 where rows share a text.
    `emphasis` is over 1 in a file that was sampled more thinly than the others.
    """

    rows: np.ndarray
    answers: np.ndarray
    draws: np.ndarray
    emphasis: np.ndarray

    @classmethod
    def of(cls, checks: Sequence[Check], topic_ids: list[str], keys: np.ndarray, population: np.ndarray) -> Self:
        """`population` is true for the rows that the audit was drawn from."""
        truth = audit_truth(checks, topic_ids, keys[population])
        places = np.where(population, locate(keys, truth.keys), -1)
        rows = np.flatnonzero(places >= 0)
        texts = places[rows]
        return cls(rows, truth.answers[texts], truth.weights[texts] / np.bincount(texts)[texts], np.ones(len(rows)))

    @property
    def size(self) -> int:
        return round(self.draws.sum())

    @property
    def checks(self) -> np.ndarray:
        """For each topic, how many draws were checked for it."""
        return (self.draws @ (self.answers != UNCHECKED)).round().astype(int)

    def within(self, population: np.ndarray) -> Self:
        return type(self)(*(part[population[self.rows]] for part in vars(self).values()))


def audit_of_files(
    checks: Sequence[Check], topic_ids: list[str], keys: np.ndarray, population: np.ndarray, files: np.ndarray
) -> tuple[Audit, np.ndarray]:
    """The audit, and the part of the population that it speaks for. `files` numbers each row's file.

    A file that was added after most of the checking is left out until it has enough checks, and then weighted up.
    """
    from scipy.stats import binom

    audit, sizes = Audit.of(checks, topic_ids, keys, population), np.bincount(files, population)
    drawn = np.bincount(files[audit.rows], audit.draws, len(sizes)).round()
    short = binom.cdf(drawn, audit.size, sizes / max(sizes.sum(), 1)) < _BY_CHANCE
    covered = population & ~(short & (drawn < FEWEST_CHECKS))[files]
    if not short.any():
        return audit, covered
    audit, strata = Audit.of(checks, topic_ids, keys, covered), np.where(short[files], files + 1, 0)
    audited_strata = strata[audit.rows]
    emphasis = np.bincount(strata, covered)[audited_strata] / np.bincount(audited_strata, audit.draws)[audited_strata]
    return replace(audit, emphasis=emphasis * audit.size / covered.sum()), covered


def comparable_scores(scores: np.ndarray, taught: bool) -> np.ndarray:
    """What shares are corrected with: the scores, or if checks taught the model, only their side of the cut-off.

    Checked texts are then scored by other models than the rest, whose low scores lie at another level. Summed over
    all the texts without a topic, that would bias its share by more than a rare topic's interval allows.
    """
    return (scores >= THRESHOLD).astype(float) if taught else scores


def corrected_shares(scores: np.ndarray, population: np.ndarray, audit: Audit) -> Interval:
    """The audit's share, moved by how far its scores lie from the population's. An unchecked topic's is NaN.

    The interval is Wilson's, for a plain sample that would be as precise. A normal one fails on rare topics.
    """
    audit = audit.within(population)
    checked = audit.answers != UNCHECKED
    weights = checked * (audit.draws * audit.emphasis)[:, None]
    total = np.where(checked.any(axis=0), weights.sum(axis=0), np.nan)

    def mean(values: np.ndarray) -> np.ndarray:
        return (weights * values).sum(axis=0) / total

    answer_mean, score_mean = mean(audit.answers == 1), mean(scores[audit.rows])
    answers, sampled = (audit.answers == 1) - answer_mean, scores[audit.rows] - score_mean
    slope = (mean(answers * sampled) / (mean(sampled**2) + 1e-9)).clip(0, _STEEPEST_SLOPE)
    share = (answer_mean + slope * (scores[population].mean(axis=0) - score_mean)).clip(0, 1)
    # Kish's size, for unequal weights. The added 1 keeps a few lucky checks from looking like a perfect tagger.
    size = total / mean(audit.emphasis[:, None])
    effective = np.nan_to_num(
        size * (size * mean(answers**2) + 1) / (size * mean((answers - slope * sampled) ** 2) + 1)
    )
    return wilson(np.nan_to_num(share) * effective, effective)
