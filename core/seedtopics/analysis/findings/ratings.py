"""The mean rating, the Net Promoter Score, and how texts with a topic are rated."""

from dataclasses import dataclass

import numpy as np

from seedtopics.analysis.intervals import Interval, Z, effective_size
from seedtopics.analysis.variables import NET_PROMOTER

_FEWEST_RATED = 5


def mean_rating(ratings: np.ndarray, weights: np.ndarray, ends: tuple[float, float]) -> Interval:
    """Return the mean of those that are not NaN, with an interval that stays between the scale's ends.

    The interval counts one more rating at each end, since a few texts that agree do not show that all would.
    """
    if not (rated := ~np.isnan(ratings) & (weights > 0)).any():
        return Interval(*np.full(3, np.nan))
    ratings, weights = ratings[rated], weights[rated]
    usual, mean = weights @ weights / weights.sum(), np.average(ratings, weights=weights)
    padded, variance = _mean(np.r_[ratings, ends], np.r_[weights, usual, usual])
    margin = Z * np.sqrt(variance * (1 + 2 / effective_size(weights)))
    return Interval(
        mean, np.maximum(min(mean, padded - margin), ends[0]), np.minimum(max(mean, padded + margin), ends[1])
    )


def net_promoter_score(ratings: np.ndarray, weights: np.ndarray) -> Interval:
    bands = np.searchsorted(NET_PROMOTER.cuts, ratings, side="right") - 1
    return mean_rating(np.where(np.isnan(ratings), np.nan, 100 * bands), weights, (-100, 100))


@dataclass(frozen=True)
class RatingGaps:
    """For each topic: its rated texts, their mean, the other texts' mean, and the gap. NaN if either side is small."""

    texts: np.ndarray
    with_topic: np.ndarray
    without: np.ndarray
    gap: Interval


def rating_gaps(ratings: np.ndarray, tagged: np.ndarray, weights: np.ndarray) -> RatingGaps:
    """The interval is Welch's, with each side's variance by Taylor linearisation."""
    from scipy.stats import t

    rated = ~np.isnan(ratings) & (weights > 0)
    ratings, tagged, weights = ratings[rated], tagged[rated], weights[rated]
    figures = np.full((3, tagged.shape[1]), np.nan)
    for column, has in enumerate(tagged.T):
        if min(sizes := np.array([effective_size(weights[side]) for side in (has, ~has)])) > _FEWEST_RATED - 0.5:
            means, variances = np.transpose([_mean(ratings[side], weights[side]) for side in (has, ~has)])
            variances = variances * sizes / (sizes - 1) + 1e-150
            freedom = variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum()
            figures[:, column] = [*means, t.ppf(0.975, freedom) * np.sqrt(variances.sum())]
    with_topic, without, margin = figures
    gap = with_topic - without
    return RatingGaps(tagged.sum(axis=0), with_topic, without, Interval(gap, gap - margin, gap + margin))


def _mean(values: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """Return the mean and its variance."""
    mean = np.average(values, weights=weights)
    return mean, ((weights * (values - mean)) ** 2).sum() / weights.sum() ** 2
