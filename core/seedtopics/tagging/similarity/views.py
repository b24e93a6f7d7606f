"""Several views of how near a sentence is to a topic. docs/method.md describes them."""

import torch
from torch import nn
from torch.nn.functional import normalize, pad

from seedtopics.tagging.heads import Scales
from seedtopics.tagging.similarity.lexicon import SentenceInputs, lead_over_rivals

_PROBE_PENALTY = 5.0
# A topic that nearly every sentence mentions has little spread to scale by.
_SMALLEST_SPAN = 0.05
# Log-odds for a hit, over the number of sentences: a handful can't show how words are used, so there the seeds decide.
_HIT_BONUS = 50.0
# A topic none of whose seeds is in the file is probably absent, so its probe starts this much lower.
_DOUBT_OF_ABSENT_SEEDS = 0.6


class Similarity(nn.Module):
    """Where the topics lie among a file's sentences. Shapes are (sentences, topics) unless stated."""

    centre: torch.Tensor
    word_centre: torch.Tensor
    prototypes: torch.Tensor
    names: torch.Tensor
    probes: torch.Tensor
    floors: torch.Tensor
    spans: torch.Tensor
    coverage: torch.Tensor
    foreign_coverage: torch.Tensor
    hit_bonus: torch.Tensor

    def __init__(self, topics: int, dimensions: int) -> None:
        super().__init__()
        for name in ("centre", "word_centre"):
            self.register_buffer(name, torch.zeros(dimensions))
        for name in ("prototypes", "names", "probes"):
            self.register_buffer(name, torch.zeros(topics, dimensions))
        self.register_buffer("floors", torch.zeros(topics, 2))
        self.register_buffer("spans", torch.ones(topics, 2))
        for name in ("coverage", "foreign_coverage", "hit_bonus"):
            self.register_buffer(name, torch.zeros(1))

    def place_topics(
        self, vectors: torch.Tensor, words: torch.Tensor, terms: list[torch.Tensor], names: torch.Tensor
    ) -> None:
        self.centre, self.word_centre = (self._last_layer(rows).mean(dim=0) for rows in (vectors, words))
        centred_terms = [normalize(self._last_layer(topic_terms) - self.word_centre) for topic_terms in terms]
        self.prototypes = normalize(torch.stack([topic_terms.mean(dim=0) for topic_terms in centred_terms]))
        self.names = normalize(self._last_layer(names) - self.word_centre)

    def describe(self, column: int, vector: torch.Tensor, words: int) -> None:
        """Add a topic's description, which counts as much as its name, and half as much as its terms together."""
        centred = self.centred(vector[None], torch.tensor([words]))[0]
        self.names[column] = normalize(self.names[column] + centred, dim=0)
        self.prototypes[column] = normalize(self.prototypes[column] + centred / 2, dim=0)

    def fit_probes(self, inputs: SentenceInputs, sentences: int) -> None:
        """Learn the direction in which seed hits lie, and scale views from typical sentence (0) to hit (1).

        The rows after the first `sentences` are the terms themselves.
        """
        centred, hits = self.centred(inputs.vectors, inputs.word_counts), inputs.hits
        penalty = _PROBE_PENALTY * len(centred) / centred.shape[1]
        self.probes = normalize(ridge(centred, hits - hits.mean(dim=0), penalty).T)
        raw = self._scalable_views(centred, inputs)
        self.floors = raw.quantile(0.2, dim=0)
        # A bare term is nearer to its topic than any real hit, so a topic's terms count as one hit together.
        weights = torch.cat([hits[:sentences], normalize(hits[sentences:], p=1, dim=0)])
        typical_hit = (raw * weights[..., None]).sum(dim=0) / weights.sum(dim=0)[:, None]
        self.spans = (typical_hit - self.floors).clamp(min=_SMALLEST_SPAN)
        has_seeds = (hits - inputs.name_hits)[sentences:].any(dim=0)
        self.floors[:, 1] += _DOUBT_OF_ABSENT_SEEDS * self.spans[:, 1] * (has_seeds & ~hits[:sentences].any(dim=0))
        has_hit, is_foreign = hits[:sentences].amax(dim=1), inputs.is_foreign[:sentences]
        self.coverage, self.foreign_coverage = (
            has_hit[part].mean().nan_to_num()[None] for part in (~is_foreign, is_foreign)
        )
        self.hit_bonus = torch.tensor([_HIT_BONUS / sentences])

    def centred(self, vectors: torch.Tensor, word_counts: torch.Tensor) -> torch.Tensor:
        """Centre the vectors. Lone words lie apart from sentences, so a short sentence is centred more as a word."""
        centre = torch.lerp(self.centre, self.word_centre, 1 / word_counts[:, None] ** 2)
        return normalize(self._last_layer(vectors) - centre)

    def cosines(self, vectors: torch.Tensor, word_counts: torch.Tensor) -> torch.Tensor:
        return self.centred(vectors, word_counts) @ self.prototypes.T

    def views(self, inputs: SentenceInputs, centred: torch.Tensor, scales: Scales) -> dict[str, torch.Tensor]:
        """Return the views by name. A saved model names those that it weighs, so none may change its meaning."""
        hits = inputs.hits
        raw = self._scalable_views(centred, inputs)
        usage, probe = ((raw - self.floors) / self.spans).unbind(dim=2)
        to_names = centred @ self.names.T
        name_margin, usage_margin = margin(to_names), margin(raw[..., 0])
        shares = (scales.name_sharpness * pad(to_names, (0, 1), value=scales.no_topic_cosine)).softmax(dim=1)
        return {
            "constant": torch.ones_like(hits),
            "hit": hits,
            "name hit": inputs.name_hits,
            "hit in a small file": self.hit_bonus * hits,
            # The more sentences in its language the seeds reach, the more it says that they missed this one.
            "miss": (1 - hits) * self.coverage.where(~inputs.is_foreign, self.foreign_coverage)[:, None],
            # With hardly any rivals, no other topic claims the sentences that are only vaguely near.
            "miss among few topics": (1 - hits) * min(1, max(0, (scales.enough_topics - hits.shape[1]) / 2)),
            "usage": usage,
            "probe": probe,
            # The probe was fitted to the hits, so it says less about them.
            "probe of a hit": hits * probe,
            "name margin": name_margin,
            "usage margin": usage_margin,
            # A sentence may name several topics, and then none of them should count against another.
            "name margin of a miss": (1 - hits) * name_margin,
            "usage margin of a miss": (1 - hits) * usage_margin,
            "name share": shares[:, :-1],
            "word lead": torch.maximum(inputs.lead, lead_over_rivals(self._new_word_usage(centred, inputs))),
        }

    def _last_layer(self, vectors: torch.Tensor) -> torch.Tensor:
        return normalize(vectors[:, -len(self.centre) :])

    def _scalable_views(self, centred: torch.Tensor, inputs: SentenceInputs) -> torch.Tensor:
        usage = torch.maximum(inputs.usage, self._new_word_usage(centred, inputs))
        return torch.stack([usage, centred @ self.probes.T], dim=2)

    def _new_word_usage(self, centred: torch.Tensor, inputs: SentenceInputs) -> torch.Tensor:
        """Return the usage that a new word would have had, seen once in this sentence."""
        return inputs.has_new_word[:, None] * (centred @ self.prototypes.T) / 2


def margin(scores: torch.Tensor) -> torch.Tensor:
    """Return how far each topic is behind the sentence's best, or behind no topic at all."""
    return scores - scores.amax(dim=1, keepdim=True).clamp(min=0)


def ridge(inputs: torch.Tensor, targets: torch.Tensor, penalty: float) -> torch.Tensor:
    gram = inputs.T @ inputs + penalty * torch.eye(inputs.shape[1])
    return torch.linalg.solve(gram.double(), (inputs.T @ targets).double()).float()
