"""Who a share is a share of."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from seedtopics.analysis.findings.shares import Audit, corrected_shares
from seedtopics.analysis.intervals import Interval, effective_size, weighted_shares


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
        """From (rows, topics)."""
        return weighted_shares(has[self.members], self.weights[self.members])

    def corrected(self, scores: np.ndarray, audit: Audit) -> Interval:
        """An audit is of the answers alone."""
        part = self.weights[self.answered].sum() / max(self.weights[self.members].sum(), 1e-300)
        return Interval(*(part * end for end in corrected_shares(scores, self.answered, audit, self.weights)))
