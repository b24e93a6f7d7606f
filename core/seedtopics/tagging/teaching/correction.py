"""Fitting one topic's correction to its answers, and its cut-off."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import torch
from scipy.optimize import minimize
from scipy.special import expit

from seedtopics.tagging.pooling import pool

# What a correction starts from. The weak labels' mixture flattens both ends of μ, so part of the zero-shot log-odds is
# added back. And a tag needs a probability of well under a half, so μ overstates the log-odds.
_SLOPE_MEAN, _BIAS_MEAN = 0.2, -0.7
# Standard deviations of the weights' normal priors, in log-odds. A view's is for one standard deviation of the view.
_SLOPE_PRIOR, _BIAS_PRIOR, _VIEW_PRIOR, _EMBEDDING_PRIOR = 0.2, 1.4, 0.1, 3.1
# The share of answers that are taken to be slips, so that one which nothing else supports moves little.
_SLIPS = 0.1
# A topic that no text seems to have would otherwise get a cut-off so low that chance passes it.
_LOWEST_CUT_OFF = 0.1
_MOST_UNCONFIRMED_GROWTH = 2


@dataclass(frozen=True)
class Answered:
    """The texts that were answered for one topic.

    `answers` and `weights` are by text, and the rest by mention of a sentence.
    `inputs` are a 1, the views and the embedding, or all 0 where a rule has settled μ.
    """

    answers: np.ndarray
    weights: np.ndarray
    owners: np.ndarray
    means: np.ndarray
    inputs: np.ndarray


class Prior(NamedTuple):
    """A normal prior: the inputs' weights are `mean + basis @ standard`, where `standard` is standard normal."""

    mean: np.ndarray
    basis: np.ndarray

    @classmethod
    def of(cls, zero_shot_weights: np.ndarray, view_centre: np.ndarray, view_spread: np.ndarray, width: int) -> Self:
        scales = _VIEW_PRIOR * (view_spread > 1e-4) / view_spread.clip(min=1e-4)
        basis = np.diag(np.r_[_BIAS_PRIOR, scales, np.full(width, _EMBEDDING_PRIOR)])
        # A view's weight leaves a typical sentence where it was.
        basis[0, 1 : 1 + len(scales)] = -scales * view_centre
        slope = np.r_[0, zero_shot_weights, np.zeros(width)]
        return cls(np.r_[_BIAS_MEAN, _SLOPE_MEAN * slope[1:]], np.c_[basis, _SLOPE_PRIOR * slope])


def fit_correction(answered: Answered, prior: Prior, softness: float) -> np.ndarray:
    """Return the likeliest weights of the inputs. A text with no weight has no say."""
    kept = answered.weights[answered.owners] > 0
    texts, owners, mentions = np.unique(answered.owners[kept], return_inverse=True, return_counts=True)
    inputs, means = answered.inputs[kept].astype(float), answered.means[kept]
    signs, weights = np.where(answered.answers[texts], 1, -1), answered.weights[texts]
    texts_of_mentions = torch.from_numpy(owners), torch.from_numpy(mentions)

    def loss(standard: np.ndarray) -> tuple[float, np.ndarray]:
        """Return the loss and its gradient."""
        corrected = means + inputs @ (prior.mean + prior.basis @ standard)
        log_odds = pool(torch.from_numpy(corrected[:, None]), *texts_of_mentions, softness).numpy()[:, 0]
        agrees = expit(signs * log_odds)
        chances = _SLIPS + (1 - 2 * _SLIPS) * agrees
        by_text = -weights * signs * (1 - 2 * _SLIPS) * agrees * (1 - agrees) / chances
        # Each sentence's part in its text's μ. By hand, since autograd would take most of the time.
        log_parts = (corrected - log_odds[owners]) / softness - np.log(mentions[owners])
        by_mention = by_text[owners] * np.exp(log_parts.clip(max=0))
        return standard @ standard / 2 - weights @ np.log(chances), standard + by_mention @ inputs @ prior.basis

    found = minimize(loss, np.zeros(prior.basis.shape[1]), jac=True, method="L-BFGS-B", tol=1e-6)
    return prior.mean + prior.basis @ found.x


def best_cut_offs(log_odds: torch.Tensor) -> torch.Tensor:
    """Return for each column the log-odds above which tags have the best expected F1, if scores are probabilities.

    That is at half the best F1. It uses every text, not only the checked ones.
    """
    probabilities = log_odds.sigmoid().sort(dim=0, descending=True).values
    tagged = torch.arange(1, len(probabilities) + 1)[:, None]
    f1 = 2 * probabilities.cumsum(dim=0) / (tagged + probabilities.sum(dim=0))
    return (f1.amax(dim=0) / 2).logit(eps=_LOWEST_CUT_OFF)


def cautious_cut_off(log_odds: torch.Tensor, untaught_tags: int, is_confirmed: bool) -> float:
    """Return the best cut-off, except that a topic which no answer confirms may only double its untaught tags.

    Its scores are not yet probabilities: if it is very rare, its best cut-off would let in mostly noise.
    """
    cut_off, most_tags = float(best_cut_offs(log_odds[:, None])), _MOST_UNCONFIRMED_GROWTH * untaught_tags
    if is_confirmed or most_tags >= len(log_odds):
        return cut_off
    return max(cut_off, float(log_odds.sort(descending=True).values[most_tags]) + 1e-3)
