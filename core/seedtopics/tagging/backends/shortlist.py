"""Similarity picks the likely pairs of sentence and topic, and a reader gives a verdict on each of them."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

from seedtopics.tagging.backends.protocol import Ask, Sample, Tensors, ZeroShotBackend
from seedtopics.tagging.heads import Head, Shortlist, head_path, shipped_head

if TYPE_CHECKING:
    from torch import Tensor

    from seedtopics.codebook.topics import Codebook

# These act only in a fit, whose result a model keeps. The head's typical hit counts as so many real ones.
_TYPICAL_HITS = 5
# Verdicts are softened by the first, and a typical hit's agreement then has the log-odds of the second.
_TEMPERATURE, _TYPICAL_AGREEMENT = 1.5, 1
# A sentence that the reader agrees with counts half towards likeness at this prior.
_HALF_CONFIRMING_PRIOR = -2
_RIDGE_PENALTY = 3.0
# Confirmed sentences have a likeness of 1. While a topic has hardly any, their raw figure is taken to be this.
_USUAL_LIKENESS = 0.3


class ShortlistReading(ZeroShotBackend):
    """Weighs the reader's verdicts beside similarity. A reader with no head of its own gets the usual reader's."""

    stand_in = "similarity"
    reads_new_texts = True

    def __init__(self, title: str, usual_reader: str) -> None:
        self.title, self._usual_reader = title, usual_reader

    def head(self, reader: str | None) -> Head:
        usual = shipped_head(self._usual_reader)
        own = shipped_head(reader) if reader and head_path(reader).is_file() else usual
        return own if own.backend == usual.backend else usual

    def pairs(self, head: Head, sentences: int, codebook: Codebook) -> int:
        shortlist = _shortlist(head)
        wordings = sum(len(head.claim(topic).statements) for topic in codebook) / max(1, len(codebook))
        return round(sentences * wordings * min(shortlist.most_topics, shortlist.breadth * math.sqrt(len(codebook))))

    def saves(self, topics: int, width: int) -> Mapping[str, tuple[int, ...]]:
        return {"bars": (topics,), "praise": (topics,), "rivalry": (topics, topics), "likeness": (topics, width + 1)}

    def fit(self, head: Head, sample: Sample) -> Tensors:
        shortlist, polarities = _shortlist(head), sample.inquiry.polarities()
        span = shortlist.full_polarity - shortlist.slight_polarity
        sides = ((polarities.abs() - shortlist.slight_polarity) / span).clamp(0, 1)
        bars = shortlist.plain_bar + sides * (shortlist.sided_bar - shortlist.plain_bar)
        prior, attention = _attend(shortlist, bars, sample.views)
        agreement = _agreement(sample.inquiry(attention), sample.views["hit"] > 0, shortlist.typical_hit)
        confirmed = attention * agreement * (prior - _HALF_CONFIRMING_PRIOR).sigmoid()
        return {
            "bars": bars,
            "praise": sides * polarities.sign(),
            "rivalry": sample.closeness.clamp(min=0).fill_diagonal_(0),
            "likeness": _fit_likeness(_with_bias(shortlist, sample.centred), confirmed),
        }

    def views(self, head: Head, saved: Tensors, views: Tensors, centred: Tensor, ask: Ask) -> dict[str, Tensor]:
        from seedtopics.tagging.similarity.views import margin

        shortlist = _shortlist(head)
        prior, attention = _attend(shortlist, saved["bars"], views)
        verdict = ask(attention).clamp(head.scales.unread, shortlist.verdict_unit) / shortlist.verdict_unit
        praise, likeness = saved["praise"].expand_as(prior), _with_bias(shortlist, centred) @ saved["likeness"].T
        denial = (shortlist.verdict_unit * verdict / shortlist.doubt - 1).clamp(0, 1)
        # A subject that the sentence names is there, whatever else is.
        named = views["name hit"] * (1 - praise.abs())
        return {
            # Bounded, so that the reader can overrule any seed.
            "prior": (prior / shortlist.prior_unit).tanh(),
            "word lead of a miss": (1 - views["hit"]) * views["word lead"],
            "verdict": verdict,
            "side": praise.abs(),
            # Complaints are worded more obliquely than praise, and get lower verdicts.
            "praise": praise,
            "verdict on a side": praise.abs() * verdict,
            "rival's lead": (1 - named) * _rivals_lead(verdict, saved["rivalry"], shortlist.most_topics),
            "likeness": likeness.tanh(),
            "denied hit": (1 - named) * views["hit"] * denial,
            "likeness on a side": praise.abs() * likeness.tanh(),
            "likeness margin": (1 - named) * margin(likeness),
        }


def _shortlist(head: Head) -> Shortlist:
    if head.shortlist is None:
        raise ValueError("the head does not say which pairs to read")
    return head.shortlist


def _attend(shortlist: Shortlist, bars: Tensor, views: Tensors) -> tuple[Tensor, Tensor]:
    """Return the prior, and the attention that each pair gets."""
    import torch

    prior = torch.stack([views[name] for name in shortlist.prior], dim=2) @ torch.tensor([*shortlist.prior.values()])
    if prior.shape[1] > shortlist.most_topics:
        first_left_out = prior.topk(shortlist.most_topics + 1, dim=1).values[:, -1:]
        bars = torch.maximum(bars, first_left_out)
    return prior, torch.maximum(((prior - bars) / shortlist.fade).clamp(0, 1), views["hit"])


def _agreement(verdicts: Tensor, is_hit: Tensor, typical_hit: float) -> Tensor:
    """Scale verdicts from 0 to 1. A reader agrees far more readily with some wordings, so seed hits set the bar."""
    hits, median = is_hit.sum(dim=0), verdicts.where(is_hit, math.nan).nanquantile(0.5, dim=0).nan_to_num()
    bar = (median * hits + typical_hit * _TYPICAL_HITS) / (hits + _TYPICAL_HITS)
    return ((verdicts - bar) / _TEMPERATURE + _TYPICAL_AGREEMENT).sigmoid()


def _rivals_lead(verdicts: Tensor, rivalry: Tensor, most_topics: int) -> Tensor:
    """Return how much surer the reader is of another topic, times its closeness: "Runs large" against "Runs small"."""
    surest, rivals = verdicts.topk(min(most_topics, verdicts.shape[1]), dim=1)
    return (rivalry[rivals] * (surest[:, :, None] - verdicts[:, None, :]).clamp(0, 2)).amax(dim=1)


def _fit_likeness(inputs: Tensor, confirmed: Tensor) -> Tensor:
    """Return for each topic the direction of the sentences that both similarity and the reader give it."""
    from seedtopics.tagging.similarity.views import ridge

    directions = ridge(inputs, confirmed, _RIDGE_PENALTY)
    typical = ((inputs @ directions * confirmed).sum(dim=0) + _USUAL_LIKENESS) / (confirmed.sum(dim=0) + 1)
    return (directions / typical).T


def _with_bias(shortlist: Shortlist, centred: Tensor) -> Tensor:
    from torch.nn.functional import pad

    return pad(centred, (0, 1), value=shortlist.likeness_bias)
