"""Precision, recall and F1, each with a 95% interval."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from seedtopics.analysis.accuracy.truth import Truth
from seedtopics.analysis.intervals import Interval, mean_of, wilson

MEASURES = ("Precision", "Recall", "F1")


@dataclass(frozen=True)
class Estimates:
    """Counts of right, wrong and missed tags. Their last axis is the topics; any before it are alternatives."""

    right: np.ndarray
    wrong: np.ndarray
    missed: np.ndarray
    measurable: np.ndarray

    @classmethod
    def of(cls, truth: Truth, predicted: np.ndarray) -> Self:
        """`predicted` is (..., texts, topics), with the truth's texts."""
        right, wrong = (np.einsum("...nt,nt->...t", predicted, weights) for weights in (truth.yes, truth.no))
        return cls(right, wrong, truth.yes.sum(axis=0) - right, truth.measurable)

    def by_topic(self, measure: str) -> Interval:
        errors = {"Precision": self.wrong, "Recall": self.missed, "F1": self.wrong + self.missed}[measure]
        share = wilson(self.right, self.right + errors)
        # F1 rises with the share of right tags among the texts that are tagged or should be, which is a proportion.
        return Interval(*(2 * part / (1 + part) for part in share)) if measure == "F1" else share

    def overall(self, measure: str) -> Interval:
        """The mean over the measurable topics. One with no tags has a precision of 0, or silencing it would pay."""
        value, low, high = self.by_topic(measure)
        return mean_of(Interval(np.where(self.right == 0, 0, value), low, high), self.measurable)

    def for_topic(self, measure: str, column: int | None) -> Interval:
        return self.overall(measure) if column is None else self.by_topic(measure).at(..., column)
