"""Who a share is a share of, and correcting shares by a random audit: prediction-powered inference."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from seedtopics.analysis.accuracy.truth import audit_truth
from seedtopics.analysis.intervals import Interval, effective_size, shares_and_sizes, weighted_shares, wilson
from seedtopics.checks.answers import UNCHECKED, Check, locate

# A group, a period or a later file is corrected once this many of its texts are audited.
FEWEST_CHECKS = 30
_STEEPEST_SLOPE = 2.0


@dataclass(frozen=True)
class Audit:
    """The rows whose text was audited, and their `answers` as (rows, topics).

    `draws` is how many random draws a row stands for, which is under 1 where rows share a text.
    `emphasis` is greater in a file that was sampled more thinly than the others.
    """

    rows: np.ndarray
    answers: np.ndarray
    draws: np.ndarray
    emphasis: np.ndarray

    @classmethod
    def of(cls, checks: Sequence[Check], topic_ids: list[str], keys: np.ndarray, population: np.ndarray) -> Self:
        """Return the audit of the rows for which `population` is true, from which it was drawn."""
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
        """How many draws were checked for each topic."""
        return (self.draws @ (self.answers != UNCHECKED)).round().astype(int)

    def within(self, population: np.ndarray) -> Self:
        return type(self)(*(part[population[self.rows]] for part in vars(self).values()))


def audit_of_files(
    checks: Sequence[Check],
    topic_ids: list[str],
    keys: np.ndarray,
    population: np.ndarray,
    files: np.ndarray,
    frames: np.ndarray,
) -> tuple[Audit, np.ndarray]:
    """Return the audit, and the part of the population that it speaks for.

    `files` numbers each row's file, and `frames` has, as (frames, files), each set that checks were drawn from.
    Files that were always drawn from together are a stratum. One joins when it has enough checks, weighted by its size.
    """
    if not frames.any():
        return Audit.of([], topic_ids, keys, population), population
    histories, strata = np.unique(frames.T, axis=0, return_inverse=True)
    strata, rows = strata[files], np.flatnonzero(population)
    # A text that an earlier file has too is not asked again, so it says nothing of how far a later one is audited.
    distinct, firsts = np.unique(keys[rows], return_index=True)
    owners, audited = strata[rows[firsts]], np.isin(distinct, audit_truth(checks, topic_ids, distinct).keys)
    sizes, counts = (np.bincount(owners, weights, len(histories)) for weights in (None, audited))
    rate = (counts / sizes.clip(min=1))[counts >= min(FEWEST_CHECKS, counts.max())].max()
    joined = np.flatnonzero(histories.any(axis=1) & (counts >= np.minimum(FEWEST_CHECKS, rate * sizes // 2)))
    parts = []
    for stratum in joined:
        part = Audit.of(checks, topic_ids, keys, members := population & (strata == stratum))
        parts.append(replace(part, emphasis=part.emphasis * members.sum() / max(1, part.draws.sum())))
    if not parts:
        return Audit.of([], topic_ids, keys, population), population
    audit = Audit(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))
    return audit, population & np.isin(strata, joined)


def corrected_shares(
    scores: np.ndarray, population: np.ndarray, audit: Audit, weights: np.ndarray | None = None
) -> Interval:
    """Return the audit's share, moved by how far its scores lie from the population's, or NaN for an unchecked topic.

    The interval is Wilson's, for a plain sample that would be as precise. A normal one fails on rare topics.
    `weights` are the survey's, for all rows.
    """
    weights = np.ones(len(population)) if weights is None else weights
    audit = audit.within(population := population & (weights > 0))
    checked, emphasis = audit.answers != UNCHECKED, (audit.emphasis * weights[audit.rows])[:, None]
    counts = checked * audit.draws[:, None] * emphasis
    total = np.where(checked.any(axis=0), counts.sum(axis=0), np.nan)

    def mean(values: np.ndarray) -> np.ndarray:
        return (counts * values).sum(axis=0) / total

    answer_mean, score_mean = mean(audit.answers == 1), mean(scores[audit.rows])
    answers, sampled = (audit.answers == 1) - answer_mean, scores[audit.rows] - score_mean
    slope = (mean(answers * sampled) / (mean(sampled**2) + 1e-9)).clip(0, _STEEPEST_SLOPE)
    everyones = weights[population] @ scores[population] / max(weights[population].sum(), 1e-300)
    share = (answer_mean + slope * (everyones - score_mean)).clip(0, 1)
    # Kish's size, for unequal weights. Errors count for more where they fall on the heavier rows.
    size, errors = total / mean(emphasis), (answers - slope * sampled) ** 2
    error = np.maximum(mean(errors), mean(emphasis * errors) / mean(emphasis))
    # The texts are a sample too, so even the part that their scores foretell is uncertain.
    error += (mean(answers**2) - error).clip(min=0) * (
        size / shares_and_sizes(scores[population] >= 0.5, weights[population])[1].clip(min=1)
    ).clip(max=1)
    # The added 1 keeps a few lucky checks from looking like a perfect tagger.
    effective = np.nan_to_num(size * (size * mean(answers**2) + 1) / (size * error + 1))
    return wilson(np.nan_to_num(share) * effective, effective)


@dataclass(frozen=True)
class Base:
    """Each array is by row. Of the `members`, those that have not `answered` gave a non-answer, and have no topic."""

    members: np.ndarray
    answered: np.ndarray
    weights: np.ndarray

    @property
    def size(self) -> int:
        return int(self.members.sum())

    @property
    def effective_size(self) -> float:
        return effective_size(self.weights[self.members])

    def within(self, rows: np.ndarray) -> Self:
        return replace(self, members=self.members & rows, answered=self.answered & rows)

    def counted(self, has: np.ndarray) -> Interval:
        """Return the members' weighted shares, from tags as (rows, topics)."""
        return weighted_shares(has[self.members], self.weights[self.members])

    def corrected(self, scores: np.ndarray, audit: Audit) -> Interval:
        """Return the corrected shares. An audit is of the answers alone, so they are scaled to all members."""
        part = self.weights[self.answered].sum() / max(self.weights[self.members].sum(), 1e-300)
        return Interval(*(part * end for end in corrected_shares(scores, self.answered, audit, self.weights)))
