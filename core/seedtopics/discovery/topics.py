"""What discovery finds. Pages read this, so it needs neither torch nor gensim."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from seedtopics.naming.topic_terms import TopicTerms

if TYPE_CHECKING:
    from seedtopics.tables.reader import Table

LEAST_COHERENCE = 0.3
MOST_TOPICS = 100
INPUTS = ("auto", "texts", "neighbourhoods")


@dataclass(frozen=True, kw_only=True)
class FoundTopic(TopicTerms):
    """`size` is the share of texts whose main topic this is. `coherence` is None if it can't be worked out."""

    coherence: float | None
    size: float
    examples: list[str]
    distinctive: list[str]
    set_aside: bool


@dataclass(frozen=True)
class Found:
    """The largest topic comes first. `tried` has the mean coherence of each number of topics that was considered."""

    topics: list[FoundTopic]
    notes: list[str]
    tried: list[tuple[int, float]]

    @property
    def kept(self) -> list[FoundTopic]:
        return [topic for topic in self.topics if not topic.set_aside]

    @property
    def aside(self) -> list[FoundTopic]:
        return [topic for topic in self.topics if topic.set_aside]


def topics_table(topics: Sequence[FoundTopic], names: Mapping[str, str]) -> "Table":
    from seedtopics.tables.reader import table_of

    rows = [
        (
            topic.id,
            " ".join(topic.terms),
            " ".join(f"{weight:.5f}" for weight in topic.weights or ()),
            "" if topic.coherence is None else topic.coherence,
            names[topic.id],
        )
        for topic in topics
    ]
    return table_of(rows, ["topic_id", "terms", "weights", "coherence", "label"])
