"""Which topics occur together, and how texts with a topic are rated."""

import warnings
from dataclasses import dataclass

import numpy as np

from seedtopics.analysis.intervals import Interval

_FEWEST_RATED = 5


@dataclass(frozen=True)
class Pairs:
    """(topics, topics): how many texts have both, and how many would if topics were independent."""

    both: np.ndarray
    by_chance: np.ndarray

    @property
    def lift(self) -> np.ndarray:
        return self.both / np.where(self.by_chance > 0, self.by_chance, np.nan)


def pairs(tagged: np.ndarray) -> Pairs:
    both = (tagged.T.astype(float) @ tagged).astype(int)
    return Pairs(both, np.outer(both.diagonal(), both.diagonal()) / len(tagged))


@dataclass(frozen=True)
class RatingGaps:
    """For each topic: its rated texts, their mean, the other texts' mean, and the gap. NaN if either side is small."""

    texts: np.ndarray
    with_topic: np.ndarray
    without: np.ndarray
    gap: Interval


def rating_gaps(ratings: np.ndarray, tagged: np.ndarray) -> RatingGaps:
    """The interval is Welch's."""
    from scipy.stats import ttest_ind

    rated = ~np.isnan(ratings)
    ratings, tagged = ratings[rated], tagged[rated]
    figures = np.full((4, tagged.shape[1]), np.nan)
    for column, has_topic in enumerate(tagged.T):
        sides = ratings[has_topic], ratings[~has_topic]
        if min(map(len, sides)) >= _FEWEST_RATED:
            # SciPy warns of a side whose ratings are all the same, and still gives the right interval.
            with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
                ends = ttest_ind(*sides, equal_var=False).confidence_interval()
            figures[:, column] = [sides[0].mean(), sides[1].mean(), *ends]
    with_topic, without, low, high = figures
    return RatingGaps(tagged.sum(axis=0), with_topic, without, Interval(with_topic - without, low, high))
