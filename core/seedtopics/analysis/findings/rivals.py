"""Whether a difference or a change is only that of something else, such as the texts' length or the mix of sites."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

# What is left of a gap within strata, as a part of the whole gap.
_UNAFFECTED, _EXPLAINED = 0.8, 0.5
# Strata that tell this much of what is compared, as two waves do of time, leave nothing to compare.
_SAME_THING = 0.7
# Length is a rival only where the other topics are commoner too, by this much. A topic itself makes a text longer.
_ALL_COMMONER = 0.15
# Each band of length is this much longer than the last. The padding keeps a few letters from making a band.
_LONGER, _PADDING = 1.2, 30


class Rival(NamedTuple):
    """A division of the texts that might explain a gap. `variable` is empty for their length."""

    variable: str
    strata: np.ndarray


class Explanation(NamedTuple):
    """The rival that explains a gap, wholly or in part. `within` is the sign of a clear gap within its strata, or 0."""

    variable: str
    is_whole: bool
    within: int


def by_length(lengths: np.ndarray) -> Rival:
    return Rival("", np.emath.logn(_LONGER, lengths + _PADDING).astype(int))


def explanation(
    tagged: np.ndarray, column: int, along: np.ndarray, weights: np.ndarray, rivals: Iterable[Rival], bar: float
) -> Explanation | None:
    """Return what explains a topic's gap `along` a number for each text, such as its date, if anything does.

    Texts with a weight of 0 are not compared. A gap stands if it is `bar` standard errors wide within strata too.
    """
    kept = weights > 0
    has, along, weights = tagged[kept, column].astype(float), along[kept].astype(float), weights[kept]
    along -= np.average(along, weights=weights)
    whole = _slope(has, along, weights, np.zeros(len(has), dtype=int))[0]
    for variable, strata in rivals:
        if not variable:
            bands = np.sign(whole) * np.ptp(along) * (weights * along) @ strata[kept] / (weights @ along**2)
            if bands < 1 or np.sign(whole) * _others_rise(tagged[kept], column, along, weights) < _ALL_COMMONER:
                continue
        slope, error, left = _slope(has, along, weights, strata[kept])
        part = slope / whole if whole else 1
        is_other_thing = left > 1 - _SAME_THING or not variable
        if is_other_thing and part < _UNAFFECTED and np.sign(whole) * slope < bar * error:
            return Explanation(variable, part < _EXPLAINED, int(np.sign(slope)) if abs(slope) > 2 * error else 0)
    return None


def _others_rise(tagged: np.ndarray, column: int, along: np.ndarray, weights: np.ndarray) -> float:
    """Return by what part of its share the typical other topic rises from one end to the other."""
    counts = weights @ tagged
    others = (counts > 0) & (np.arange(len(counts)) != column)
    slopes = (weights * along) @ tagged[:, others] / (weights @ along**2)
    return float(np.median(slopes * np.ptp(along) * weights.sum() / counts[others])) if others.any() else 0.0


def _slope(has: np.ndarray, along: np.ndarray, weights: np.ndarray, strata: np.ndarray) -> tuple[float, float, float]:
    """Return the slope within strata, its standard error, and the part of the variance of `along` that is left."""
    totals = np.bincount(strata, weights).clip(min=1e-300)
    x, y = (each - (np.bincount(strata, weights * each) / totals)[strata] for each in (along, has))
    spread = max(weights @ x**2, 1e-300)
    return (weights * x) @ y / spread, np.sqrt(((weights * x * y) ** 2).sum()) / spread, spread / (weights @ along**2)
