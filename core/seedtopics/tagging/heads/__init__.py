"""Heads: the weights and scales that turn a sentence's views into a score.

The files beside this one are named after the reader and backend that benchmarks/fit_weights.py has fitted them for. A
saved model carries a copy of its head, so changing a file changes only the models that are fitted afterwards.
"""

import json
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from string import Template
from typing import Any

from seedtopics.codebook.topics import Topic
from seedtopics.readers.protocol import Claim

_WORDED_SEEDS = 3


@dataclass(frozen=True)
class Scales:
    """The numbers, besides the weights, that every model's scores depend on."""

    # A text's μ is its best sentence's, less this times log(sentences) when no other sentence agrees.
    # Without that, a long text would be tagged by chance; a clear mention still outweighs it.
    pooling_softness: float = field(metadata={"gt": 0, "le": 1})
    # How far from 0.5 the weak labels may go, as a share of the whole way.
    weak_certainty: float = field(metadata={"gt": 0, "lt": 1})
    # The μ that a rule gives a sentence, in place of the network's.
    no_evidence: float
    bare_seed: float
    always: float
    # The verdict that stands for a pair which is not read: about as firm a no as the reader gives.
    unread: float
    # With fewer topics, a sentence that has no seed counts for more against one.
    enough_topics: int
    # Topics share a sentence by a softmax of their names' cosines, in which "no topic" has a cosine of its own.
    name_sharpness: float
    no_topic_cosine: float
    # Of the quick VAE's hidden layer. Tune trains 72 of them, and a wider one gains nothing.
    vae_width: int = field(metadata={"gt": 0, "le": 4096})


@dataclass(frozen=True)
class Shortlist:
    """Which pairs of sentence and topic a reader gets, and how its verdicts are scaled. Most are in log-odds."""

    # The weights of the similarity views that give the prior.
    prior: dict[str, float]
    # The prior at which reading starts, for a plain subject and for a topic that takes a side.
    plain_bar: float
    sided_bar: float
    # Attention rises from 0 to 1 over this much of the prior.
    fade: float
    # Besides its hits, a sentence is read for so many topics.
    most_topics: int
    # Measured pairs a sentence, over the square root of the number of topics.
    breadth: float
    # The polarity at which a statement starts to take a side, and at which it wholly does.
    slight_polarity: float
    full_polarity: float
    # One unit of the views. A surer yes than one unit says little more.
    verdict_unit: float
    prior_unit: float
    # Between these sizes, a codebook comes to count as one of many topics.
    many_topics: tuple[int, int] = (8, 12)
    # Above this prior, a plain subject's pairs may go unread. Without it, all are read.
    sure_bar: float | None = None


@dataclass(frozen=True)
class Head:
    """The log-odds for each unit of a backend's views, with their scales, and the wordings that its reader is asked."""

    backend: str
    weights: dict[str, float]
    scales: Scales
    shortlist: Shortlist | None = None
    wordings: tuple[str, ...] = ()
    most_wordings: int = 1

    def claim(self, topic: Topic) -> Claim:
        """Return what the reader is asked about a topic. A wording that it cannot fill gives way to the next."""
        statements = filter(None, (worded(wording, topic) for wording in self.wordings))
        return Claim(tuple(dict.fromkeys(statements))[: self.most_wordings], topic)


def worded(wording: str, topic: Topic) -> str:
    """Fill in a wording's $name, $description and $seeds, or return nothing if the topic lacks one that it needs."""
    seeds = ", ".join(seed.strip("*") for seed in topic.seeds[:_WORDED_SEEDS])
    fields, template = {"name": topic.name, "description": topic.description, "seeds": seeds}, Template(wording)
    return template.substitute(fields) if all(fields[name] for name in template.get_identifiers()) else ""


def checked_head(record: Any) -> Head:
    """Return the head that a JSON record describes, or raise a `ValueError`."""
    from pydantic import TypeAdapter

    json.dumps(record, allow_nan=False)
    return TypeAdapter(Head).validate_python(record)


def head_name(reader: str, backend: str) -> str:
    return f"{Path(reader).name}.{backend}"


def head_path(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.json")


@cache
def shipped_head(name: str) -> Head:
    return checked_head(json.loads(head_path(name).read_bytes()))
