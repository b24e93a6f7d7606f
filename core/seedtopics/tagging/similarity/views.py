"""The zero-shot backend: several views of how near a sentence is to a topic, and their weighted sum."""

from collections.abc import Mapping

import torch
from torch import nn
from torch.nn.functional import normalize

from seedtopics.tagging.similarity.lexicon import Evidence, lead_over_rivals

# Log-odds per unit of each view, without entailment and with it. docs/method.md describes the views.
# benchmarks/fit_weights.py fits the weights, and scores them on sets left out.
WEIGHTS = {
    "constant": (-4.1, -4.2),
    "hit": (1.7, 0.1),
    "miss": (-2.4, -3.6),
    "usage": (2.8, 2.2),
    "probe": (4.1, 3.0),
    "probe of a hit": (-3.7, -2.4),
    "name margin": (4.2, 1.4),
    "usage margin": (3.4, 4.2),
    "word lead": (13.2, 8.1),
    "entailment": (0.0, 4.6),
    "entailment lead": (0.0, 2.7),
}

_PROBE_PENALTY = 5.0
_HEAD_PENALTY = 0.3
# A topic that nearly every sentence mentions has little spread to scale by.
_SMALLEST_SPAN = 0.05
_HEAD_FEATURES = 4
# Log-odds for a hit, over the number of sentences: a handful can't show how words are used, so there the seeds decide.
_HIT_BONUS = 50.0


class Similarity(nn.Module):
    """Scores sentences against topics. Shapes are (sentences, topics) unless stated."""

    centre: torch.Tensor
    word_centre: torch.Tensor
    prototypes: torch.Tensor
    names: torch.Tensor
    probes: torch.Tensor
    floors: torch.Tensor
    spans: torch.Tensor
    coverage: torch.Tensor
    hit_bonus: torch.Tensor
    heads: torch.Tensor
    weights: torch.Tensor

    def __init__(self, topics: int, dimensions: int) -> None:
        super().__init__()
        for name in ("centre", "word_centre"):
            self.register_buffer(name, torch.zeros(dimensions))
        for name in ("prototypes", "names", "probes"):
            self.register_buffer(name, torch.zeros(topics, dimensions))
        self.register_buffer("floors", torch.zeros(topics, 2))
        self.register_buffer("spans", torch.ones(topics, 2))
        for name in ("coverage", "hit_bonus"):
            self.register_buffer(name, torch.zeros(1))
        self.register_buffer("heads", torch.zeros(topics, _HEAD_FEATURES + dimensions))
        self.register_buffer("weights", torch.tensor([without for without, _ in WEIGHTS.values()]))

    def place_topics(
        self, vectors: torch.Tensor, words: torch.Tensor, terms: list[torch.Tensor], names: torch.Tensor
    ) -> None:
        self.centre, self.word_centre = (self._last_layer(rows).mean(dim=0) for rows in (vectors, words))
        centred_terms = [normalize(self._last_layer(topic_terms) - self.word_centre) for topic_terms in terms]
        self.prototypes = normalize(torch.stack([topic_terms.mean(dim=0) for topic_terms in centred_terms]))
        self.names = normalize(self._last_layer(names) - self.word_centre)

    def fit_probes(self, evidence: Evidence, sentences: int) -> None:
        """Learn the direction in which seed hits lie, and scale views from typical sentence (0) to hit (1).

        The rows after the first `sentences` are the terms themselves.
        """
        centred, hits = self.centred(evidence.vectors, evidence.word_counts), evidence.hits
        penalty = _PROBE_PENALTY * len(centred) / centred.shape[1]
        self.probes = normalize(_ridge(centred, hits - hits.mean(dim=0), penalty).T)
        raw = self._scalable_views(centred, evidence)
        self.floors = raw.quantile(0.2, dim=0)
        # A bare term is nearer to its topic than any real hit, so a topic's terms count as one hit together.
        weights = torch.cat([hits[:sentences], normalize(hits[sentences:], p=1, dim=0)])
        typical_hit = (raw * weights[..., None]).sum(dim=0) / weights.sum(dim=0)[:, None]
        self.spans = (typical_hit - self.floors).clamp(min=_SMALLEST_SPAN)
        self.coverage = hits[:sentences].amax(dim=1).mean()[None]
        self.hit_bonus = torch.tensor([_HIT_BONUS / sentences])

    def fit_heads(self, evidence: Evidence, verdicts: Mapping[int, tuple[torch.Tensor, torch.Tensor]]) -> None:
        """Carry each topic's entailment verdicts, as (rows, probabilities), over to all sentences."""
        centred, features = self.centred(evidence.vectors, evidence.word_counts), _head_features(self.views(evidence))
        for topic, (rows, probabilities) in verdicts.items():
            inputs = torch.cat([features[rows, topic], centred[rows]], dim=1)
            self.heads[topic] = _ridge(inputs, probabilities[:, None], _HEAD_PENALTY)[:, 0]
        self.weights = torch.tensor([with_it for _, with_it in WEIGHTS.values()])

    def centred(self, vectors: torch.Tensor, word_counts: torch.Tensor) -> torch.Tensor:
        """Lone words lie apart from sentences, so the shorter a sentence, the more it is centred as a word."""
        centre = torch.lerp(self.centre, self.word_centre, 1 / word_counts[:, None] ** 2)
        return normalize(self._last_layer(vectors) - centre)

    def cosines(self, vectors: torch.Tensor, word_counts: torch.Tensor) -> torch.Tensor:
        return self.centred(vectors, word_counts) @ self.prototypes.T

    def views(self, evidence: Evidence) -> dict[str, torch.Tensor]:
        """In the order of WEIGHTS."""
        centred, hits = self.centred(evidence.vectors, evidence.word_counts), evidence.hits
        raw = self._scalable_views(centred, evidence)
        usage, probe = ((raw - self.floors) / self.spans).unbind(dim=2)
        views = {
            "constant": torch.ones_like(hits),
            "hit": hits,
            # The more sentences the seeds reach, the more it says that they missed this one.
            "miss": (1 - hits) * self.coverage,
            "usage": usage,
            "probe": probe,
            # The probe was fitted to the hits, so it says less about them.
            "probe of a hit": hits * probe,
            "name margin": _margin(centred @ self.names.T),
            "usage margin": _margin(raw[..., 0]),
            "word lead": torch.maximum(evidence.lead, lead_over_rivals(self._new_word_usage(centred, evidence))),
        }
        entailment = (_head_features(views) * self.heads[:, :_HEAD_FEATURES]).sum(dim=2)
        entailment = entailment + centred @ self.heads[:, _HEAD_FEATURES:].T
        return views | {"entailment": entailment, "entailment lead": lead_over_rivals(entailment)}

    def forward(self, evidence: Evidence) -> torch.Tensor:
        """The probability that each sentence is about each topic."""
        return self.weigh(self.stacked_views(evidence), evidence.hits)

    def stacked_views(self, evidence: Evidence) -> torch.Tensor:
        return torch.stack(list(self.views(evidence).values()), dim=2)

    def weigh(self, views: torch.Tensor, hits: torch.Tensor) -> torch.Tensor:
        return torch.sigmoid(views @ self.weights + self.hit_bonus * hits)

    def _last_layer(self, vectors: torch.Tensor) -> torch.Tensor:
        return normalize(vectors[:, -len(self.centre) :])

    def _scalable_views(self, centred: torch.Tensor, evidence: Evidence) -> torch.Tensor:
        usage = torch.maximum(evidence.usage, self._new_word_usage(centred, evidence))
        return torch.stack([usage, centred @ self.probes.T], dim=2)

    def _new_word_usage(self, centred: torch.Tensor, evidence: Evidence) -> torch.Tensor:
        """A new word gets the usage that it would have had, seen once in this sentence."""
        return evidence.has_new_word[:, None] * (centred @ self.prototypes.T) / 2


def nearness(views: Mapping[str, torch.Tensor]) -> torch.Tensor:
    """0 for a typical sentence and 1 for a typical seed hit. One topic's does not depend on another's seeds."""
    return (views["usage"] + views["probe"]) / 2


def _head_features(views: Mapping[str, torch.Tensor]) -> torch.Tensor:
    # Scaled up so that the ridge penalty falls mostly on the embedding's many dimensions.
    return 5 * torch.stack([views["constant"], views["hit"], views["name margin"], nearness(views)], dim=2)


def _margin(scores: torch.Tensor) -> torch.Tensor:
    """How far each topic is behind the sentence's best, or behind no topic at all."""
    return scores - scores.amax(dim=1, keepdim=True).clamp(min=0)


def _ridge(inputs: torch.Tensor, targets: torch.Tensor, penalty: float) -> torch.Tensor:
    gram = inputs.T @ inputs + penalty * torch.eye(inputs.shape[1])
    return torch.linalg.solve(gram.double(), (inputs.T @ targets).double()).float()
