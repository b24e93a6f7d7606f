"""How the rating moves with each topic when the others are held equal, allowing for the tagger's mistakes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seedtopics.analysis.findings.differences import FALSE_ALARMS
from seedtopics.analysis.findings.shares import FEWEST_CHECKS
from seedtopics.analysis.intervals import Interval, Z, effective_size, rates_by_side

FEWEST_RATED = 10
_FEWEST_AUDITED_TAGS = 5
# Confusions between tags are undone in steps. Where they are large or poorly known, further steps add only noise.
_STEPS, _MOST_CONFUSION = 6, 0.5


@dataclass(frozen=True)
class Effects:
    """In points of the rating. `is_clear` allows for the number of effects, which the 95% intervals do not.

    One that `is_corrected` is the topic's own effect, and any other is that of its tags. `explained` is the part of
    the ratings' variance that the tags account for.
    """

    effect: Interval
    is_clear: np.ndarray
    is_corrected: np.ndarray
    explained: float

    def first(self, count: int) -> "Effects":
        return Effects(self.effect.at(slice(count)), self.is_clear[:count], self.is_corrected[:count], self.explained)


class Audited(NamedTuple):
    """Audited texts as (texts, drivers): their tags, and their truth or NaN. `weights` make them stand for all."""

    has: np.ndarray
    truth: np.ndarray
    weights: np.ndarray


class _Fit(NamedTuple):
    """A least-squares fit, without its constant but for `inverse`, that of the tags' mean products."""

    slopes: np.ndarray
    variances: np.ndarray
    inverse: np.ndarray
    is_known: np.ndarray
    size: float
    explained: float


def rating_effects(
    ratings: np.ndarray, has: np.ndarray, weights: np.ndarray, audited: Audited | None = None
) -> Effects:
    """Return the effects of (texts, drivers), by weighted least squares and, with an audit, regression calibration.

    An effect is NaN if too few rated texts have the driver or lack it, or if the others fix which do.
    """
    from scipy.special import stdtrit

    rated = ~np.isnan(ratings) & (weights > 0)
    ratings, has, weights = ratings[rated], has[rated], weights[rated]
    figures, flags = np.full((3, has.shape[1]), np.nan), np.zeros((2, has.shape[1]), dtype=bool)
    columns = np.flatnonzero(np.minimum(has.sum(axis=0), (~has).sum(axis=0)) >= FEWEST_RATED)
    if not len(columns) or len(ratings) < len(columns) + FEWEST_RATED or not np.ptp(ratings):
        return Effects(Interval(*figures), flags[0], flags[1], explained=0)
    fit = _least_squares(ratings, has[:, columns], weights / weights.sum())
    gaps, variances = fit.slopes, fit.variances
    dilution, dilution_variances = np.ones(len(columns)), np.zeros(len(columns))
    if audited and len(audited.weights):
        audited = Audited(audited.has[:, columns], audited.truth[:, columns], audited.weights)
        gaps, variances, dilution, dilution_variances = _calibrated(fit, audited)
    freedom = max(1, fit.size - len(columns) - 1)
    found = _ratio(gaps, variances, dilution, dilution_variances, stdtrit(freedom, 0.975))
    figures[:, columns] = np.where(fit.is_known, found, np.nan)
    bar = stdtrit(freedom, 1 - FALSE_ALARMS / 2 / len(columns))
    # A perfect fit leaves effects of rounding error, with errors as small.
    flags[:, columns] = fit.is_known & (abs(gaps) > bar * np.sqrt(variances) + 1e-6), dilution_variances > 0
    return Effects(Interval(*figures), flags[0], flags[1], explained=fit.explained)


def _least_squares(ratings: np.ndarray, has: np.ndarray, weights: np.ndarray) -> _Fit:
    """Fit with weights that add up to 1.

    Each variance is the larger of the robust one (HC3), which is far too small where a few texts happen to share a
    rating, and the one for equal spread, which is too small where a topic's texts are rated more variously.
    """
    design = np.c_[np.ones(len(ratings)), has]
    values, vectors = np.linalg.eigh(design.T @ (design * weights[:, None]))
    is_free = values > 1e-10 * values.max()
    inverse = (vectors[:, is_free] / values[is_free]) @ vectors[:, is_free].T
    influence = design @ inverse * weights[:, None]
    slopes, leverage = ratings @ influence, np.einsum("ij,ij->i", influence, design).clip(max=0.99)
    errors, squares = ratings - design @ slopes, np.square(influence, out=influence)
    robust = (errors / (1 - leverage)) ** 2 @ squares
    plain = squares.sum(axis=0) * (weights @ errors**2) / (weights @ (1 - leverage))
    is_known = abs(vectors[1:, ~is_free]).sum(axis=1) < 1e-6
    explained = 1 - weights @ errors**2 / (weights @ (ratings - weights @ ratings) ** 2)
    return _Fit(slopes[1:], np.maximum(robust, plain)[1:], inverse, is_known, effective_size(weights), float(explained))


def _calibrated(fit: _Fit, audited: Audited) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return the slopes without what other topics lend them, how far each is diluted, and the variances of both.

    A tag's slope is its own topic's effect, diluted by its mistakes, plus the effects of the topics that it is mistaken
    for or goes with. The audit tells those parts, given that a mistake does not depend on the rating.
    """
    weights = audited.weights[:, None] * ~np.isnan(audited.truth)
    truth, tagged = np.nan_to_num(audited.truth), audited.has
    (right, missed), sizes, own_variances = rates_by_side(truth, np.array([weights * tagged, weights * ~tagged]))
    is_measured = (sizes.min(axis=0) >= _FEWEST_AUDITED_TAGS) & (sizes.sum(axis=0) >= FEWEST_CHECKS)
    is_measured &= right - missed > 1.5 * Z * np.sqrt(own_variances)
    dilution = np.where(is_measured, right - missed, 1)
    mistakes = (truth - missed - dilution * tagged) * is_measured * weights / weights.sum(axis=0).clip(min=1e-300)
    pull = (np.c_[np.ones(len(tagged)), tagged] @ fit.inverse)[:, 1:]
    lent = pull.T @ mistakes
    np.fill_diagonal(lent, 0)
    gaps = fit.slopes
    for _ in range(_STEPS if abs(np.linalg.eigvals(lent / dilution)).max() < _MOST_CONFUSION else 1):
        gaps = fit.slopes - lent @ (effects := gaps / dilution)
    of_others = (mistakes @ effects)[:, None] - mistakes * effects
    noise = np.maximum(((pull * of_others) ** 2).sum(axis=0), fit.inverse.diagonal()[1:] * (of_others**2).sum(axis=0))
    # The audited texts' mistakes are among those that the fit's own variance has.
    noise *= max(0, 1 - 2 * len(tagged) / fit.size)
    variances = (
        fit.variances
        + noise
        + lent**2 @ ((fit.variances + noise + effects**2 * own_variances * is_measured) / dilution**2)
    )
    return gaps, variances, dilution, own_variances * is_measured


def _ratio(
    top: np.ndarray, top_variance: np.ndarray, bottom: np.ndarray, bottom_variance: np.ndarray, z: float
) -> np.ndarray:
    """Return a ratio with Fieller's interval, which leaves out 0 exactly if that of `top` does."""
    scale = bottom**2 - z**2 * bottom_variance
    margin = z * np.sqrt(top**2 * bottom_variance + scale * top_variance)
    return np.array([top / bottom, (top * bottom - margin) / scale, (top * bottom + margin) / scale])


def product(first: Interval, second: Interval) -> Interval:
    """Return the product of two independent estimates. Each side's distances add in quadrature."""
    value = first.value * second.value
    moves = np.array(
        [[(end - one.value) * other.value for end in one[1:]] for one, other in ((first, second), (second, first))]
    )
    return Interval(value, value - np.hypot(*moves.min(axis=1)), value + np.hypot(*moves.max(axis=1)))
