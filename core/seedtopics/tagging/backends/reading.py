"""Similarity picks the likely pairs of sentence and topic, and an entailment model reads each of them."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

from seedtopics.tagging.backends.protocol import Fitting, Read, ZeroShotBackend
from seedtopics.tagging.backends.similarity import SimilarityAlone

if TYPE_CHECKING:
    from torch import Tensor

    from seedtopics.codebook.topics import Codebook, Topic

# benchmarks/fit_weights.py fits these, and scores them on sets left out.
_WEIGHTS = {
    "constant": -0.8,
    "hit": 1.6,
    "miss": -1.4,
    "prior": 2.8,
    "word lead of a miss": 3.8,
    "verdict": 2.0,
    "side": 0.4,
    "praise": -0.8,
    "verdict on a side": 2.7,
    "rival's lead": -3.6,
    "name share": -3.8,
    "likeness": 4.3,
    "likeness margin": 2.2,
}
# The large model's verdicts on a side run lower, and deserve more trust. docs/benchmarks.md says how these were set.
_CLOSE_WEIGHTS = _WEIGHTS | {
    "side": 4.5,
    "verdict on a side": 3.7,
    "rival's lead": -7.0,
    "likeness on a side": -2.0,
    "denied hit": -4.0,
}
# The prior is `fast`'s log-odds, from these views. Saved models hold their weights in this order.
_PRIOR_VIEWS = (
    "constant", "hit", "name hit", "hit in a small file", "miss", "miss among few topics", "usage", "probe",
    "probe of a hit", "name margin of a miss", "usage margin of a miss", "name share", "word lead",
)  # fmt: skip
# Attention rises from 0 to 1 over this much of the prior. Besides its hits, a sentence is read for so many topics.
_FADE, _MOST_TOPICS_READ = 0.5, 6
# The polarity, in log-odds, at which a statement starts to take a side, and at which it wholly does.
_SLIGHT_POLARITY, _FULL_POLARITY = 1.5, 3.5
_PRIOR_HIT_LOG_ODDS = 2.0
# A verdict below this starts to deny a hit, and does so wholly at twice this.
_DOUBT = -3.0
# A sentence that the reader agrees with counts half towards likeness at this prior.
_HALF_CONFIRMING_PRIOR = -2
_RIDGE_PENALTY, _BIAS_INPUT = 3.0, 3.0
# Confirmed sentences have a likeness of 1. While a topic has hardly any, their raw figure is taken to be this.
_USUAL_LIKENESS = 0.3
# Log-odds to a unit of the views. A surer yes than one unit says little more.
_VERDICT_UNIT, _PRIOR_UNIT = 4.0, 3.0


class Reading(ZeroShotBackend):
    title = "Reading the likely pairs"
    weights = _WEIGHTS
    stand_in = "similarity"
    reads_new_texts = True
    # The prior at which reading starts, for a plain subject and for a topic that takes a side.
    _plain_bar, _sided_bar = -3.5, -4.0
    # Measured pairs a sentence, over the square root of the number of topics.
    _breadth = 0.8

    def statements(self, topic: Topic) -> list[str]:
        """A small model's verdict depends much on the wording, and the mean of two less."""
        return list(dict.fromkeys([topic.statement, topic.name_statement]))

    def pairs(self, sentences: int, codebook: Codebook) -> int:
        wordings = sum(len(self.statements(topic)) for topic in codebook) / max(1, len(codebook))
        return round(sentences * wordings * min(_MOST_TOPICS_READ, self._breadth * math.sqrt(len(codebook))))

    def saves(self, topics: int, width: int) -> Mapping[str, tuple[int, ...]]:
        by_topic = dict.fromkeys(("bars", "praise"), (topics,))
        return {"prior": (len(_PRIOR_VIEWS),), **by_topic, "rivalry": (topics, topics), "heads": (topics, width + 1)}

    def fit(self, fitting: Fitting) -> Mapping[str, Tensor]:
        import torch

        from seedtopics.tagging.backends.reader import agreement_with_hits

        polarities = fitting.read.polarities()
        sides = ((polarities.abs() - _SLIGHT_POLARITY) / (_FULL_POLARITY - _SLIGHT_POLARITY)).clamp(0, 1)
        saved = {
            "prior": torch.tensor([SimilarityAlone.weights[name] for name in _PRIOR_VIEWS]),
            "bars": self._plain_bar + sides * (self._sided_bar - self._plain_bar),
            "praise": sides * polarities.sign(),
            "rivalry": fitting.closeness.clamp(min=0).fill_diagonal_(0),
        }
        prior, attention = _attend(saved, fitting.views)
        agreement = agreement_with_hits(fitting.read(attention), fitting.views["hit"] > 0, _PRIOR_HIT_LOG_ODDS)
        confirmed = attention * agreement * (prior - _HALF_CONFIRMING_PRIOR).sigmoid()
        return saved | {"heads": _fit_likeness(fitting.centred, confirmed)}

    def views(
        self, saved: Mapping[str, Tensor], views: Mapping[str, Tensor], centred: Tensor, read: Read
    ) -> dict[str, Tensor]:
        from seedtopics.tagging.backends.reader import UNREAD
        from seedtopics.tagging.similarity.views import margin

        prior, attention = _attend(saved, views)
        verdict = read(attention).clamp(UNREAD, _VERDICT_UNIT) / _VERDICT_UNIT
        praise, likeness = saved["praise"].expand_as(prior), _with_bias(centred) @ saved["heads"].T
        # A subject that the sentence names is there, whatever else is.
        named = views["name hit"] * (1 - praise.abs())
        return {
            # Bounded, so that the reader can overrule any seed.
            "prior": (prior / _PRIOR_UNIT).tanh(),
            "word lead of a miss": (1 - views["hit"]) * views["word lead"],
            "verdict": verdict,
            "side": praise.abs(),
            # Complaints are worded more obliquely than praise, and get lower verdicts.
            "praise": praise,
            "verdict on a side": praise.abs() * verdict,
            "rival's lead": (1 - named) * _rivals_lead(verdict, saved["rivalry"]),
            "likeness": likeness.tanh(),
            "denied hit": (1 - named) * views["hit"] * (_VERDICT_UNIT * verdict / _DOUBT - 1).clamp(0, 1),
            "likeness on a side": praise.abs() * likeness.tanh(),
            "likeness margin": (1 - named) * margin(likeness),
        }


class CloseReading(Reading):
    """For a large model, which can find what similarity ranks low, and costs too much to ask twice."""

    title = "Close reading of the likely pairs"
    weights = _CLOSE_WEIGHTS
    _sided_bar = -5.0
    _breadth = 1.0

    def statements(self, topic: Topic) -> list[str]:
        return [topic.statement]


def _attend(saved: Mapping[str, Tensor], views: Mapping[str, Tensor]) -> tuple[Tensor, Tensor]:
    """The prior, and the attention that each pair gets."""
    import torch

    prior = torch.stack([views[name] for name in _PRIOR_VIEWS], dim=2) @ saved["prior"]
    bars = saved["bars"].expand_as(prior)
    if prior.shape[1] > _MOST_TOPICS_READ:
        first_left_out = prior.topk(_MOST_TOPICS_READ + 1, dim=1).values[:, -1:]
        bars = torch.maximum(bars, first_left_out)
    return prior, torch.maximum(((prior - bars) / _FADE).clamp(0, 1), views["hit"])


def _rivals_lead(verdicts: Tensor, rivalry: Tensor) -> Tensor:
    """How much surer the reader is of another topic, times how close that one is: "Runs large" against "Runs small"."""
    surest, rivals = verdicts.topk(min(_MOST_TOPICS_READ, verdicts.shape[1]), dim=1)
    return (rivalry[rivals] * (surest[:, :, None] - verdicts[:, None, :]).clamp(0, 2)).amax(dim=1)


def _fit_likeness(centred: Tensor, confirmed: Tensor) -> Tensor:
    """For each topic, the direction of the sentences that both similarity and the reader give it."""
    from seedtopics.tagging.similarity.views import ridge

    inputs = _with_bias(centred)
    heads = ridge(inputs, confirmed, _RIDGE_PENALTY)
    typical = ((inputs @ heads * confirmed).sum(dim=0) + _USUAL_LIKENESS) / (confirmed.sum(dim=0) + 1)
    return (heads / typical).T


def _with_bias(centred: Tensor) -> Tensor:
    from torch.nn.functional import pad

    return pad(centred, (0, 1), value=_BIAS_INPUT)
