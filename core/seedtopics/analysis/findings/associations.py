"""Which topics occur together, and how texts with a topic are rated."""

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
    from scipy.stats import t

    rated = ~np.isnan(ratings)
    ratings, tagged = ratings[rated], tagged[rated]
    sides = []
    for side in (tagged, ~tagged):
        count = np.where(side.sum(axis=0) >= _FEWEST_RATED, side.sum(axis=0), np.nan)
        mean = ratings @ side / count
        sides.append((count, mean, (ratings**2 @ side / count - mean**2).clip(min=1e-12) / (count - 1)))
    counts, means, variances = map(np.array, zip(*sides, strict=True))
    freedom = variances.sum(axis=0) ** 2 / (variances**2 / (counts - 1)).sum(axis=0)
    gap, reach = means[0] - means[1], t.isf(0.025, freedom) * np.sqrt(variances.sum(axis=0))
    return RatingGaps(tagged.sum(axis=0), means[0], means[1], Interval(gap, gap - reach, gap + reach))
