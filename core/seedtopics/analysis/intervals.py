"""95% intervals for proportions."""

from typing import NamedTuple

import numpy as np

Z = 1.959964


class Interval(NamedTuple):
    """Three arrays of one shape."""

    value: np.ndarray
    low: np.ndarray
    high: np.ndarray

    @property
    def width(self) -> np.ndarray:
        return self.high - self.low

    def at(self, *index: object) -> "Interval":
        return Interval(*(part[index] for part in self))  # type: ignore[index]


def wilson(successes: np.ndarray, trials: np.ndarray) -> Interval:
    """Wilson's score interval; counts need not be whole. With no trials it is NaN, from 0 to 1."""
    with np.errstate(invalid="ignore", divide="ignore"):
        share = np.true_divide(successes, trials)
    spread = Z * np.sqrt(np.nan_to_num(successes * (1 - share)).clip(min=0) + Z**2 / 4)
    low, high = ((successes + Z**2 / 2 + sign * spread) / (trials + Z**2) for sign in (-1, 1))
    return Interval(share, low.clip(0, 1), high.clip(0, 1))


def effective_size(weights: np.ndarray) -> float:
    """Kish's: how large a sample of equal weights would be as precise."""
    return float(weights.sum() ** 2 / (weights @ weights)) if weights.any() else 0.0


def weighted_shares(has: np.ndarray, weights: np.ndarray) -> Interval:
    """Return the shares of (texts, topics). The interval is Wilson's, for a plain sample that would be as precise."""
    share, size = shares_and_sizes(has, weights)
    return wilson(np.nan_to_num(share) * size, size)


def shares_and_sizes(has: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each topic's share, and the size of a plain sample that would be as precise.

    That is Kish's size, or less for a topic whose texts have the heavier weights (Taylor linearisation).
    """
    with np.errstate(invalid="ignore", divide="ignore"):
        (on_topic, squares), total = np.array([weights, weights**2]) @ has, weights.sum()
        share = on_topic / total
        variance = (squares * (1 - share) ** 2 + (weights @ weights - squares) * share**2) / total**2
        return share, np.fmin(
            effective_size(weights), np.where(variance > 1e-15, share * (1 - share) / variance, np.nan)
        )


def mean_of(parts: Interval, included: np.ndarray) -> Interval:
    """The mean over the last axis, with each side's distance added in quadrature (the MOVER method)."""
    included = included & ~np.isnan(parts.value)
    count = np.where(included.any(axis=-1), included.sum(axis=-1), np.nan)
    value = np.where(included, parts.value, 0).sum(axis=-1) / count
    below, above = (np.sqrt(np.where(included, (end - parts.value) ** 2, 0).sum(axis=-1)) / count for end in parts[1:])
    return Interval(value, value - below, value + above)


def rates_by_side(has: np.ndarray, sides: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return two sides' rates and effective sizes, and the variance of the gap between the rates.

    `sides` are weights, as (2, texts, topics). The variance is Agresti and Caffo's, which luck cannot bring to 0.
    """
    with np.errstate(invalid="ignore", divide="ignore"):
        sizes = np.nan_to_num(sides.sum(axis=1) ** 2 / (sides**2).sum(axis=1))
        rates = np.nan_to_num((sides * has).sum(axis=1) / sides.sum(axis=1))
    padded = (rates * sizes + 1) / (sizes + 2)
    return rates, sizes, (padded * (1 - padded) / (sizes + 2)).sum(axis=0)
