"""What discovery finds. Pages read this, so it needs neither torch nor gensim."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from seedtopics.discovery.draft import Draft
from seedtopics.errors import SeedtopicsError
from seedtopics.naming.topic_terms import TopicTerms

if TYPE_CHECKING:
    from seedtopics.tables.reader import Table
    from seedtopics.text.sample import TextSample

LEAST_COHERENCE = 0.3
MOST_TOPICS = 100
INPUTS = ("auto", "texts", "neighbourhoods")
# In place of one of those, which are LDA's.
DRAFT = "draft"
TOO_FEW_WORDS = "These texts have too few words to find topics in; add more, or check the text column."


@dataclass(frozen=True, kw_only=True)
class FoundTopic(TopicTerms):
    """A discovered topic. `size` is the share of texts whose main topic it is. `coherence` is None if unknown."""

    coherence: float | None
    size: float
    examples: list[str]
    distinctive: list[str]
    set_aside: bool


@dataclass(frozen=True)
class Found:
    """The largest topic comes first. `tried` has the mean coherence of each number of topics that was considered.

    If there is a `draft`, the topics are its own, as they were before any edit.
    """

    topics: list[FoundTopic]
    notes: list[str]
    tried: list[tuple[int, float]]
    draft: Draft | None = None

    @property
    def kept(self) -> list[FoundTopic]:
        return [topic for topic in self.topics if not topic.set_aside]

    @property
    def aside(self) -> list[FoundTopic]:
        return [topic for topic in self.topics if topic.set_aside]


def check_request(count: int | None, seed: int) -> None:
    if count is not None and not 1 <= count <= MOST_TOPICS:
        raise SeedtopicsError(f"Cannot look for {count} topics; choose a number from 1 to {MOST_TOPICS}.")
    if not 0 <= seed < 2**32:
        raise SeedtopicsError(f"The seed {seed} is out of range; choose one from 0 to {2**32 - 1}.")


def sampling_notes(sample: "TextSample") -> list[str]:
    read = len(sample.texts)
    return [f"Read a random {read:,} of the {sample.total:,} texts."] if sample.total > read else []


def as_edited(found: Found, names: Mapping[str, str]) -> tuple[list[FoundTopic], Mapping[str, str]]:
    """Return the topics to keep and their names, after any edits to the draft."""
    if found.draft is None:
        return found.kept, names
    edited = {topic.id: topic.name for topic in found.draft.kept}
    return [topic for topic in found.topics if topic.id in edited], edited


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
