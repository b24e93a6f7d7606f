"""The zero-shot backend: several views of how near a sentence is to a topic, and their weighted sum."""

from collections.abc import Mapping

import torch
from torch import nn
from torch.nn.functional import normalize

from seedtopics.tagging.lexicon import Evidence

VIEWS = ("constant", "hit", "usage", "relative usage", "relative probe", "name margin", "usage margin", "entailment")

# Log-odds per unit of each view. benchmarks/fit_weights.py fits them, and scores them on sets left out.
WEIGHTS_WITHOUT_ENTAILMENT = (-3.6, 0.4, 7.9, 2.2, 3.5, 4.9, 5.1, 0.0)
WEIGHTS_WITH_ENTAILMENT = (-3.7, 0.2, 7.0, 1.0, 2.3, 2.9, 4.5, 4.9)

_PROBE_PENALTY = 5.0
# A topic that nearly every sentence mentions has little spread to scale by.
_SMALLEST_SPAN = 0.05
_HEAD_FEATURES = 4


class Similarity(nn.Module):
    """Scores sentences against topics. Shapes are (sentences, topics) unless stated."""

    centre: torch.Tensor
    word_centre: torch.Tensor
    prototypes: torch.Tensor
    names: torch.Tensor
    probes: torch.Tensor
    floors: torch.Tensor
    spans: torch.Tensor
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
        self.register_buffer("heads", torch.zeros(topics, _HEAD_FEATURES + dimensions))
        self.register_buffer("weights", torch.tensor(WEIGHTS_WITHOUT_ENTAILMENT))

    def place_topics(
        self, vectors: torch.Tensor, words: torch.Tensor, terms: list[torch.Tensor], names: torch.Tensor
    ) -> None:
        self.centre, self.word_centre = (self._last_layer(rows).mean(dim=0) for rows in (vectors, words))
        centred_terms = [normalize(self._last_layer(own) - self.word_centre) for own in terms]
        self.prototypes = normalize(torch.stack([own.mean(dim=0) for own in centred_terms]))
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

    def fit_heads(self, evidence: Evidence, verdicts: Mapping[int, tuple[torch.Tensor, torch.Tensor]]) -> None:
        """Carry each topic's entailment verdicts, as (rows, probabilities), over to all sentences."""
        centred, features = self.centred(evidence.vectors, evidence.word_counts), _head_features(self.views(evidence))
        for topic, (rows, probabilities) in verdicts.items():
            inputs = torch.cat([features[rows, topic], centred[rows]], dim=1)
            self.heads[topic] = _ridge(inputs, probabilities[:, None], 1.0)[:, 0]
        self.weights = torch.tensor(WEIGHTS_WITH_ENTAILMENT)

    def centred(self, vectors: torch.Tensor, word_counts: torch.Tensor) -> torch.Tensor:
        """Lone words lie apart from sentences, so the shorter a sentence, the more it is centred as a word."""
        centre = torch.lerp(self.centre, self.word_centre, 1 / word_counts[:, None] ** 2)
        return normalize(self._last_layer(vectors) - centre)

    def cosines(self, vectors: torch.Tensor, word_counts: torch.Tensor) -> torch.Tensor:
        return self.centred(vectors, word_counts) @ self.prototypes.T

    def views(self, evidence: Evidence) -> torch.Tensor:
        """(sentences, topics, views), in the order of VIEWS."""
        centred = self.centred(evidence.vectors, evidence.word_counts)
        raw = self._scalable_views(centred, evidence)
        usage, relative = raw[..., 0], (raw - self.floors) / self.spans
        views = torch.stack(
            [
                torch.ones_like(usage),
                evidence.hits,
                usage,
                *relative.unbind(dim=2),
                _margin(centred @ self.names.T),
                _margin(usage),
            ],
            dim=2,
        )
        entailment = (_head_features(views) * self.heads[:, :_HEAD_FEATURES]).sum(dim=2)
        entailment = entailment + centred @ self.heads[:, _HEAD_FEATURES:].T
        return torch.cat([views, entailment[..., None]], dim=2)

    def forward(self, evidence: Evidence) -> torch.Tensor:
        """The probability that each sentence is about each topic."""
        return torch.sigmoid(self.views(evidence) @ self.weights)

    def _last_layer(self, vectors: torch.Tensor) -> torch.Tensor:
        return normalize(vectors[:, -len(self.centre) :])

    def _scalable_views(self, centred: torch.Tensor, evidence: Evidence) -> torch.Tensor:
        # A new word gets the usage that it would have had, seen once in this sentence.
        new_word = evidence.has_new_word[:, None] * (centred @ self.prototypes.T) / 2
        return torch.stack([torch.maximum(evidence.usage, new_word), centred @ self.probes.T], dim=2)


def nearness(views: torch.Tensor) -> torch.Tensor:
    """0 for a typical sentence and 1 for a typical seed hit. One topic's does not depend on another's seeds."""
    return (views[..., VIEWS.index("relative usage")] + views[..., VIEWS.index("relative probe")]) / 2


def _head_features(views: torch.Tensor) -> torch.Tensor:
    own = [views[..., VIEWS.index(name)] for name in ("constant", "hit", "name margin")]
    # Scaled up so that the ridge penalty falls mostly on the embedding's many dimensions.
    return 5 * torch.stack([*own, nearness(views)], dim=2)


def _margin(scores: torch.Tensor) -> torch.Tensor:
    """How far each topic is behind the sentence's best, or behind no topic at all."""
    return scores - scores.amax(dim=1, keepdim=True).clamp(min=0)


def _ridge(inputs: torch.Tensor, targets: torch.Tensor, penalty: float) -> torch.Tensor:
    gram = inputs.T @ inputs + penalty * torch.eye(inputs.shape[1])
    return torch.linalg.solve(gram.double(), (inputs.T @ targets).double()).float()
