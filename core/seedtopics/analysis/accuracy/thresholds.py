"""Precision and recall as a topic's threshold moves, and choosing one."""

import numpy as np

from seedtopics.analysis.accuracy.estimates import Estimates
from seedtopics.analysis.accuracy.truth import Truth
from seedtopics.tables.tagged import THRESHOLD

THRESHOLDS = np.arange(1, 100) / 100


def sweep(truth: Truth, scores: np.ndarray) -> Estimates:
    """Estimates at each of THRESHOLDS, as (thresholds, topics). `scores` are those of the truth's texts."""
    passed = np.searchsorted(THRESHOLDS, scores, side="right")

    def at_or_above(weights: np.ndarray) -> np.ndarray:
        counts = [
            np.bincount(steps, weight, len(THRESHOLDS) + 1) for steps, weight in zip(passed.T, weights.T, strict=True)
        ]
        return np.cumsum(np.array(counts).T[::-1], axis=0)[::-1]

    yes, no = at_or_above(truth.yes), at_or_above(truth.no)
    return Estimates(yes[1:], no[1:], yes[0] - yes[1:], truth.measurable)


def for_best_f1(swept: Estimates) -> dict[int, float]:
    """By column, for the measurable topics."""
    f1 = swept.by_topic("F1").value
    return {int(column): _nearest_default(f1[:, column]) for column in np.flatnonzero(swept.measurable)}


def for_precision(swept: Estimates, least: float) -> dict[int, float]:
    """The most recall at this precision or more, by column, for the measurable topics that can reach it."""
    reached = swept.by_topic("Precision").value >= least - 1e-9
    # Between thresholds of equal recall, the one with fewer wrong tags wins.
    merit = np.where(reached, swept.right - swept.wrong / (swept.wrong.max() + 1) / 2, -np.inf)
    columns = np.flatnonzero(swept.measurable & reached.any(axis=0))
    return {int(column): _nearest_default(merit[:, column]) for column in columns}


def _nearest_default(merit: np.ndarray) -> float:
    best = THRESHOLDS[merit >= merit.max() - 1e-9]
    return float(best[np.argmin(abs(best - THRESHOLD))])
