"""Which topics occur together, and how texts with a topic are rated."""

from dataclasses import dataclass

import numpy as np

from seedtopics.analysis.intervals import Interval, effective_size

_FEWEST_RATED = 5


@dataclass(frozen=True)
class Pairs:
    """(topics, topics): how many texts have both, and how many would if topics were independent."""

    both: np.ndarray
    by_chance: np.ndarray

    @property
    def lift(self) -> np.ndarray:
        return self.both / np.where(self.by_chance > 0, self.by_chance, np.nan)


def pairs(tagged: np.ndarray, weights: np.ndarray | None = None) -> Pairs:
    """Weighted counts add up to the number of texts."""
    both = (tagged.T * (1.0 if weights is None else weights / max(weights.mean(), 1e-300))) @ tagged
    both = both.astype(int) if weights is None else both
    return Pairs(both, np.outer(both.diagonal(), both.diagonal()) / len(tagged))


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
    """And its variance."""
    mean = np.average(values, weights=weights)
    return mean, ((weights * (values - mean)) ** 2).sum() / weights.sum() ** 2
