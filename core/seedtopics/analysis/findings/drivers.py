"""How the rating moves with each topic when the others are held equal, and what that costs."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seedtopics.analysis.findings.differences import FALSE_ALARMS
from seedtopics.analysis.intervals import Interval

FEWEST_RATED = 10


class Driver(NamedTuple):
    """A topic, or those of its mentions that have one sentiment."""

    column: int
    sentiment: int | None = None


@dataclass(frozen=True)
class Effects:
    """In points of the rating. `is_clear` allows for the number of effects, which the 95% intervals do not.

    `explained` is the part of the ratings' variance that the topics account for.
    """

    effect: Interval
    is_clear: np.ndarray
    explained: float


def rating_effects(ratings: np.ndarray, has: np.ndarray, weights: np.ndarray) -> Effects:
    """Weighted least squares on (texts, drivers), with errors that allow for weights and unequal spread (HC3).

    An effect is NaN if too few rated texts have the driver or lack it, or if the others fix which do.
    """
    from statsmodels.regression.linear_model import WLS

    rated = ~np.isnan(ratings) & (weights > 0)
    ratings, has, weights = ratings[rated], has[rated], weights[rated]
    figures, is_clear = np.full((3, has.shape[1]), np.nan), np.zeros(has.shape[1], dtype=bool)
    columns = np.flatnonzero(np.minimum(has.sum(axis=0), (~has).sum(axis=0)) >= FEWEST_RATED)
    if not len(columns) or len(ratings) < len(columns) + FEWEST_RATED or not np.ptp(ratings):
        return Effects(Interval(*figures), is_clear, 0)
    design = np.c_[np.ones(len(ratings)), has[:, columns]]
    values, vectors = np.linalg.eigh(design.T @ design)
    is_fixed = (abs(vectors[1:, values < 1e-9 * values.max()]) > 1e-6).any(axis=1)
    with np.errstate(invalid="ignore", divide="ignore"):
        fit = WLS(ratings, design, weights / weights.mean(), hasconst=True).fit(cov_type="HC3", use_t=True)
        found = np.c_[fit.params, fit.conf_int()][1:].T
        known = ~is_fixed & np.isfinite(found).all(axis=0)
        figures[:, columns] = np.where(known, found, np.nan)
        # A perfect fit leaves effects of rounding error, with errors as small.
        is_clear[columns] = known & (fit.pvalues[1:] < FALSE_ALARMS / len(columns)) & (abs(found[0]) > 1e-6)
    return Effects(Interval(*figures), is_clear, float(fit.rsquared))


def product(first: Interval, second: Interval) -> Interval:
    """Of two independent estimates, by the delta method."""
    value = first.value * second.value
    margin = np.hypot(first.width * second.value, second.width * first.value) / 2
    return Interval(value, value - margin, value + margin)
