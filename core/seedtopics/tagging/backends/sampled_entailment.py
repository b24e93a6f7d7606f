"""An entailment model reads a sample of sentences, and a ridge regression carries its verdicts to all the others."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from seedtopics.hashing import fingerprint
from seedtopics.tagging.backends.protocol import Fitting, Read, ZeroShotBackend

if TYPE_CHECKING:
    from torch import Tensor

    from seedtopics.codebook.topics import Codebook

# benchmarks/fit_weights.py fits these, and scores them on sets left out.
_WEIGHTS = {
    "constant": -4.2,
    "hit": 0.1,
    "hit in a small file": 1.0,
    "miss": -3.6,
    "usage": 2.2,
    "probe": 3.0,
    "probe of a hit": -2.4,
    "name margin": 1.4,
    "usage margin": 4.2,
    "word lead": 8.1,
    "entailment": 4.6,
    "entailment lead": 2.7,
}
# A topic's sample is a share of the sentences and of the most pairs in all, within these bounds.
_FEWEST_A_TOPIC, _MOST_A_TOPIC = 60, 450
_MOST_PAIRS = 3200
_SENTENCES_FOR_EACH_ASKED = 5
# Sentences are drawn about evenly from the top of a topic's ranking, and ever more thinly below it.
# That plateau is the share that a topic is taken to have, if all together cover this much.
_SHARE_OF_ALL_TOPICS = 0.35
_NARROWEST_PLATEAU, _WIDEST_PLATEAU = 0.004, 0.05
_THINNING_POWER = 1.5
_LOTS = 2**20
# The log-odds that a hit is taken to get while a topic has few.
_PRIOR_HIT_LOG_ODDS = 3.0
_RIDGE_PENALTY = 0.3
# The regression's views are scaled up, so that its penalty falls mostly on the embedding's many dimensions.
_REGRESSED_VIEWS, _VIEW_SCALE = 4, 5


class SampledEntailment(ZeroShotBackend):
    title = "Entailment on a sample"
    weights = _WEIGHTS
    stand_in = "similarity"

    def pairs(self, sentences: int, codebook: Codebook) -> int:
        return len(codebook) * _sample_size(sentences, len(codebook))

    def saves(self, topics: int, width: int) -> Mapping[str, tuple[int, ...]]:
        return {"heads": (topics, _REGRESSED_VIEWS + width)}

    def fit(self, fitting: Fitting) -> Mapping[str, Tensor]:
        import torch

        from seedtopics.tagging.backends.reader import agreement_with_hits
        from seedtopics.tagging.similarity.views import ridge

        sentences, topics, views = fitting.sentences, len(fitting.codebook), fitting.views
        fingerprints, size = np.array(list(map(fingerprint, sentences))), _sample_size(len(sentences), topics)
        plateau = max(_NARROWEST_PLATEAU, min(_WIDEST_PLATEAU, _SHARE_OF_ALL_TOPICS / topics))
        nearness, regressed, heads = _nearness(views).numpy(), _regressed(views), []
        asked = torch.zeros(len(sentences), topics, dtype=torch.bool)
        for column in range(topics):
            asked[_choose(nearness[:, column], fingerprints, size, plateau), column] = True
        verdicts = fitting.read(asked.float())
        agreement = agreement_with_hits(verdicts, asked & (views["hit"] > 0), _PRIOR_HIT_LOG_ODDS)
        for column, rows in enumerate(asked.T):
            inputs = torch.cat([regressed[rows, column], fitting.centred[rows]], dim=1)
            heads.append(ridge(inputs, agreement[rows, column, None], _RIDGE_PENALTY)[:, 0])
        return {"heads": torch.stack(heads)}

    def views(
        self, saved: Mapping[str, Tensor], views: Mapping[str, Tensor], centred: Tensor, read: Read
    ) -> dict[str, Tensor]:
        from seedtopics.tagging.similarity.lexicon import lead_over_rivals

        heads = saved["heads"]
        from_views = (_regressed(views) * heads[:, :_REGRESSED_VIEWS]).sum(dim=2)
        entailment = from_views + centred @ heads[:, _REGRESSED_VIEWS:].T
        return {"entailment": entailment, "entailment lead": lead_over_rivals(entailment)}


def _sample_size(sentences: int, topics: int) -> int:
    wanted = min(_MOST_A_TOPIC, _MOST_PAIRS // topics, sentences // _SENTENCES_FOR_EACH_ASKED)
    return min(sentences, max(_FEWEST_A_TOPIC, wanted))


def _nearness(views: Mapping[str, Tensor]) -> Tensor:
    """0 for a typical sentence and 1 for a typical seed hit. One topic's does not depend on another's seeds."""
    return (views["usage"] + views["probe"]) / 2


def _regressed(views: Mapping[str, Tensor]) -> Tensor:
    import torch

    return _VIEW_SCALE * torch.stack([views["constant"], views["hit"], views["name margin"], _nearness(views)], dim=2)


def _choose(nearness: np.ndarray, fingerprints: np.ndarray, size: int, plateau: float) -> np.ndarray:
    """Each sentence's random number is its hash, so that an edited topic mostly asks what it asked before."""
    ranks = np.argsort(np.argsort(-nearness, kind="stable"))
    uniform = (fingerprints % _LOTS + 0.5) / _LOTS
    return np.sort(np.argsort(-np.log(uniform) * (ranks + plateau * len(ranks)) ** _THINNING_POWER)[:size])
