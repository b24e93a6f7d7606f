"""Counts at every threshold, and choosing one."""

import numpy as np

from seedtopics.analysis.accuracy.estimates import Estimates
from seedtopics.analysis.accuracy.truth import Truth
from seedtopics.tables.tagged import THRESHOLD

THRESHOLDS = np.arange(1, 100) / 100


def levels_of(scores: np.ndarray, thresholds: np.ndarray = THRESHOLDS) -> np.ndarray:
    """How many of the thresholds each score reaches, which is all that tuning needs of it."""
    return np.searchsorted(thresholds, scores, side="right").astype(np.uint8)


def reaching(levels: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """From (texts, topics) to the texts that reach each of THRESHOLDS, as (thresholds, topics)."""
    topics, steps = levels.shape[1], len(THRESHOLDS) + 1
    cells = (levels.astype(np.intp) * topics + np.arange(topics)).ravel()
    counts = np.bincount(cells, None if weights is None else weights.ravel(), steps * topics).reshape(steps, topics)
    return np.cumsum(counts[::-1], axis=0)[::-1][1:]


def sweep(truth: Truth, levels: np.ndarray) -> Estimates:
    """Estimates at each of THRESHOLDS, as (thresholds, topics). `levels` are those of the truth's texts."""
    right = reaching(levels, truth.yes)
    return Estimates(right, reaching(levels, truth.no), truth.yes.sum(axis=0) - right, truth.measurable)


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
