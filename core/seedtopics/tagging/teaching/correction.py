"""Fitting the correction that checks add to μ, and each topic's cut-off."""

from collections.abc import Callable

import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from seedtopics.checks.answers import UNCHECKED
from seedtopics.pretrained.training import one_thread
from seedtopics.tagging.network import Correction, Features

# Standard deviations of the weights' normal priors, in log-odds. A view's is for one standard deviation of the view.
_BIAS_PRIOR = 0.6
_VIEW_PRIOR = 0.15
_EMBEDDING_PRIOR = 2.0
_ITERATIONS = 60
# A topic that no text seems to have would otherwise get a cut-off so low that chance passes it.
_LOWEST_CUT_OFF = 0.1
_MOST_UNCONFIRMED_GROWTH = 2


@one_thread()
def fit_correction(
    log_odds_with: Callable[[Correction], torch.Tensor], answers: torch.Tensor, typical: Features
) -> Correction:
    """The likeliest correction, given the checked texts' answers and their log-odds under any correction.

    Bias and views have a part that all topics share, through which common topics teach rare ones.
    """
    (_, topics, views), width = typical.views.shape, typical.centred.shape[1]
    centre = typical.views.mean(dim=0)
    spread = (typical.views - centre).square().mean(dim=(0, 1)).sqrt()
    scale = torch.where(spread > 1e-4, _VIEW_PRIOR / spread, 0)
    shapes = [(topics, views), (views,), (topics,), (1,), (topics, width)]
    standard = [torch.zeros(shape, requires_grad=True) for shape in shapes]
    correction, checked = Correction(topics, views, width), answers != UNCHECKED

    def set_weights() -> None:
        topic_views, shared_views, topic_bias, shared_bias, directions = standard
        correction.view_weights = (topic_views + shared_views) * scale
        correction.bias = _BIAS_PRIOR * (topic_bias + shared_bias) - (correction.view_weights * centre).sum(dim=1)
        correction.directions = _EMBEDDING_PRIOR * directions

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        set_weights()
        log_odds = log_odds_with(correction)[checked]
        misfit = binary_cross_entropy_with_logits(log_odds, answers[checked].to(log_odds.dtype), reduction="sum")
        total = misfit + sum(weights.square().sum() for weights in standard) / 2
        total.backward()
        return total

    optimiser = torch.optim.LBFGS(
        standard, max_iter=_ITERATIONS, tolerance_change=1e-4, history_size=10, line_search_fn="strong_wolfe"
    )
    optimiser.step(loss)
    with torch.no_grad():
        set_weights()
    return correction


def best_cut_offs(log_odds: torch.Tensor) -> torch.Tensor:
    """For each topic, the log-odds above which tagging has the best expected F1, if the scores are probabilities.

    That is at half the best F1. It uses every text, not only the checked ones.
    """
    probabilities = log_odds.sigmoid().sort(dim=0, descending=True).values
    tagged = torch.arange(1, len(probabilities) + 1)[:, None]
    f1 = 2 * probabilities.cumsum(dim=0) / (tagged + probabilities.sum(dim=0))
    return (f1.amax(dim=0) / 2).logit(eps=_LOWEST_CUT_OFF)


def cautious_cut_offs(log_odds: torch.Tensor, untaught: torch.Tensor, answers: torch.Tensor) -> torch.Tensor:
    """The best cut-offs, except that a topic which no check confirms may only double its untaught tags.

    Its scores are not yet probabilities: if it is very rare, its best cut-off would let in mostly noise.
    """
    cut_offs = best_cut_offs(log_odds)
    most_tags = _MOST_UNCONFIRMED_GROWTH * (untaught >= 0).sum(dim=0)
    for topic in torch.nonzero(~(answers == 1).any(dim=0) & (most_tags < len(log_odds)))[:, 0]:
        first_left_out = log_odds[:, topic].sort(descending=True).values[most_tags[topic]]
        cut_offs[topic] = max(cut_offs[topic], first_left_out + 1e-3)
    return cut_offs
