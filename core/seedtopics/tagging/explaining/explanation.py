"""Why a text has its score for one topic. Pages read this, so it needs no torch."""

import json
import math
from dataclasses import asdict, dataclass
from typing import Self


@dataclass(frozen=True)
class ExplainedSentence:
    """A sentence, without the topic's exclusions if it `is_cut`, and its `words`' attributions if worked out."""

    text: str
    is_cut: bool
    log_odds: float
    words: list[float] | None


@dataclass(frozen=True)
class Explanation:
    """A text's score in `parts`, which are those of the sentence at `best` and add up to the text's log-odds.

    `seeds` are the terms that it matches. `converged` is whether every sentence's attributions add up as they must.
    `scores` are the text's for every topic, by id.
    A chat model's has no parts but its `reply`: "yes", "no" or "unread", with its `quote` if the text has that.
    """

    topic_id: str
    scores: dict[str, float]
    sentences: list[ExplainedSentence]
    best: int
    seeds: list[str]
    parts: dict[str, float]
    converged: bool
    reply: str | None = None
    quote: str = ""

    @property
    def score(self) -> float:
        return to_score(sum(self.parts.values()))

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, stored: str | bytes) -> Self:
        fields = json.loads(stored)
        return cls(**fields | {"sentences": [ExplainedSentence(**sentence) for sentence in fields["sentences"]]})


def to_score(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2
