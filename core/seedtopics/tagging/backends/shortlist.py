"""Similarity picks the likely pairs of sentence and topic, and a reader gives a verdict on each of them."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from seedtopics.codebook.sides import states_a_side
from seedtopics.pretrained.adapters import adapter_folder
from seedtopics.pretrained.defaults import ENGLISH_READER
from seedtopics.tagging.backends.protocol import Ask, Sample, Tensors, ZeroShotBackend
from seedtopics.tagging.heads import Head, Shortlist, head_name, head_path, shipped_head

if TYPE_CHECKING:
    from torch import Tensor

    from seedtopics.codebook.topics import Codebook

# These act only in a fit, whose result a model keeps. So many of a plain subject's sure pairs are read as a trial.
# If the reader agrees with this share of them, the others are not read.
_TRIAL_PAIRS, _LEAST_AGREEMENT = 48, 0.85
# For time estimates, as measured on the benchmarks' sets.
_MORE_PAIRS_OF_A_SIDE = 0.55


class ShortlistReading(ZeroShotBackend):
    """Weighs the reader's verdicts beside similarity."""

    stand_in = "similarity"
    reads_new_texts = True

    def __init__(self, name: str, title: str) -> None:
        self.name, self.title = name, title

    def head(self, reader: str | None) -> Head:
        """Return the reader's own head. Without one, an adapter gets that of ours, and any other reader a plain one."""
        if reader and head_path(own := head_name(reader, self.name)).is_file():
            return shipped_head(own)
        return shipped_head(head_name(ENGLISH_READER, self.name) if reader and adapter_folder(reader) else "plain")

    def pairs(self, head: Head, sentences: int, codebook: Codebook) -> int:
        shortlist = shortlist_of(head)
        wordings = sum(len(head.claim(topic).statements) for topic in codebook) / max(1, len(codebook))
        sided = sum(map(states_a_side, codebook)) / max(1, len(codebook))
        breadth = shortlist.breadth * (1 + _MORE_PAIRS_OF_A_SIDE * sided)
        return round(sentences * wordings * min(shortlist.most_topics, breadth * math.sqrt(len(codebook))))

    def saves(self, topics: int, width: int) -> Mapping[str, tuple[int, ...]]:
        return {"bars": (topics,), "sure_verdicts": (topics,)}

    def fit(self, head: Head, sample: Sample) -> Tensors:
        """Return each topic's bar, and the verdict that stands for its sure pairs, or 0 if they must be read."""
        import torch

        shortlist, polarities = shortlist_of(head), sample.inquiry.polarities()
        span = shortlist.full_polarity - shortlist.slight_polarity
        # The reader hears a side in "Rude staff", and only the description shows that "Runs small" takes one.
        stated = torch.tensor([float(states_a_side(topic)) for topic in sample.codebook])
        sides = ((polarities.abs() - shortlist.slight_polarity) / span).clamp(0, 1).maximum(stated)
        bars = shortlist.plain_bar + sides * (shortlist.sided_bar - shortlist.plain_bar)
        is_sure = _sureness(shortlist, attend(shortlist, bars, sample.views)[0]) == 1
        # Only reading tells a claim from its opposite, however seldom a file has that.
        may_be_spared = (sides == 0) & (is_sure.sum(dim=0) > 2 * _TRIAL_PAIRS)
        on_trial = is_sure & (is_sure.cumsum(dim=0) <= _TRIAL_PAIRS) & may_be_spared
        verdicts = sample.inquiry.verdicts(on_trial).clamp(head.scales.unread, shortlist.verdict_unit)
        has_passed = (verdicts > 0).sum(dim=0) >= _LEAST_AGREEMENT * _TRIAL_PAIRS
        return {"bars": bars, "sure_verdicts": (has_passed * verdicts.sum(dim=0) / _TRIAL_PAIRS).clamp(min=0)}

    def views(self, head: Head, saved: Tensors, views: Tensors, centred: Tensor, ask: Ask) -> dict[str, Tensor]:
        shortlist = shortlist_of(head)
        prior, attention = attend(shortlist, saved["bars"], views)
        spared = _sureness(shortlist, prior) * (saved["sure_verdicts"] > 0)
        verdicts = ask(attention * (1 - spared)) + spared * (saved["sure_verdicts"] - head.scales.unread)
        many = prior.new_full(prior.shape, np.interp(prior.shape[1], shortlist.many_topics, [0, 1]))
        return {
            # Bounded, so that no likeness to the seeds outweighs the reader.
            "prior": (prior / shortlist.prior_unit).tanh(),
            "verdict": verdicts.clamp(head.scales.unread, shortlist.verdict_unit) / shortlist.verdict_unit,
            # The topics of a large codebook are finer and rarer, so a tag needs more, and their seeds say more.
            "many topics": many,
            "hit among many topics": many * views["hit"],
        }


def shortlist_of(head: Head) -> Shortlist:
    if head.shortlist is None:
        raise ValueError("the head does not say which pairs to read")
    return head.shortlist


def prior_of(shortlist: Shortlist, views: Tensors) -> Tensor:
    """Return the log-odds that similarity alone gives each pair."""
    import torch

    return torch.stack([views[name] for name in shortlist.prior], dim=2) @ torch.tensor([*shortlist.prior.values()])


def attend(shortlist: Shortlist, bars: Tensor, views: Tensors) -> tuple[Tensor, Tensor]:
    """Return the prior, and the attention that each pair gets."""
    import torch

    prior = prior_of(shortlist, views)
    if prior.shape[1] > shortlist.most_topics:
        first_left_out = prior.topk(shortlist.most_topics + 1, dim=1).values[:, -1:]
        bars = torch.maximum(bars, first_left_out)
    return prior, torch.maximum(((prior - bars) / shortlist.fade).clamp(0, 1), views["hit"])


def _sureness(shortlist: Shortlist, prior: Tensor) -> Tensor:
    """Return a share that rises to 1 at the sure bar. A step there would hide from gradients the words that pass it."""
    if shortlist.sure_bar is None:
        return prior.new_zeros(prior.shape)
    return (1 + (prior - shortlist.sure_bar) / shortlist.fade).clamp(0, 1)
