"""A random audit: the topics that it asks about, the text that it asks next, and whether it has enough."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from seedtopics.analysis.findings.shares import FEWEST_CHECKS
from seedtopics.analysis.intervals import wilson
from seedtopics.analysis.queues import first_unseen
from seedtopics.checks.answers import AUDIT, Check, in_queue, skipped
from seedtopics.rows.shares import Shares
from seedtopics.rows.tagged import TaggedRows

# Each of so many has a digit key, and can be judged at a glance.
FEW_TOPICS = 10
# An audit has enough at this many texts, once each share is known to this margin either way.
FEWEST_TEXTS, MARGIN = 100, 0.05
# A small file's own margin is wider than that, and an audit need only come this near it.
_NEAR = 1.5
STEP = 10


def topics_so_far(checks: Sequence[Check], topic_ids: Sequence[str]) -> list[str]:
    """Return those of these topics that the audit has asked about."""
    asked = {id for check in checks if check.queue == AUDIT for id in check.answers}
    return [id for id in topic_ids if id in asked]


def audited_keys(checks: Sequence[Check], topic_ids: Sequence[str]) -> set[int]:
    """Return the keys of the texts that the audit has answers about for all these topics."""
    return {check.key for check in in_queue(checks, AUDIT) if check.answers.keys() >= set(topic_ids)}


def next_row(rows: TaggedRows, checks: Sequence[Check], topic_ids: Sequence[str]) -> int | None:
    """Return the row to audit, if any is left. A text comes up again when it is unchecked for one of these topics.

    A text that teaching has seen is asked too, since leaving those out would spoil the sample.
    """
    return first_unseen(rows.audit_order, rows.tags.keys, audited_keys(checks, topic_ids) | skipped(checks, AUDIT))


def answers_about(checks: Sequence[Check], key: int) -> dict[str, bool]:
    return {id: yes for check in checks if check.key == key for id, yes in check.answers.items()}


@dataclass(frozen=True)
class AuditGoal:
    """About how many audited `texts` some topics need in all, and whether the audit `has_enough`.

    `margin` is half the widest of their corrected shares' intervals, or None until all are corrected in every file.
    """

    texts: int
    has_enough: bool
    margin: float | None

    @classmethod
    def of(cls, rows: TaggedRows, checks: Sequence[Check], topic_ids: Sequence[str]) -> Self:
        keys, shares = np.unique(rows.tags.keys[~rows.blank]), Shares(rows, checks, rows.base)
        done = int(np.isin(keys, list(audited_keys(checks, topic_ids))).sum())
        possible = len(keys) - int(np.isin(keys, list(skipped(checks, AUDIT))).sum())
        columns = np.flatnonzero(np.isin(rows.tags.codebook.ids, topic_ids))
        needed, margin = float(done + FEWEST_CHECKS if done >= FEWEST_TEXTS else FEWEST_TEXTS), None
        if len(columns) and shares.is_corrected[columns].all() and shares.covered.size == rows.base.size:
            corrected, size = shares.corrected.at(columns), rows.base.effective_size
            margins, floors = corrected.width / 2, wilson(corrected.value * size, np.array(size)).width / 2
            # What a margin's square has beyond that of a whole audit shrinks in proportion to the checks.
            growth = (margins**2 - floors**2) / (np.maximum(MARGIN, _NEAR * floors) ** 2 - floors**2)
            needed, margin = max(FEWEST_TEXTS, done * growth.max()), float(margins.max())
        return cls(min(possible, STEP * math.ceil(needed / STEP)), done >= min(possible, needed), margin)
