"""A drafted codebook, which the analyst edits before adopting it. Pages read this, so it needs no torch."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from seedtopics.codebook.topics import Topic
from seedtopics.errors import SeedtopicsError


@dataclass(frozen=True)
class DraftTopic:
    """`tagged` has the places of its texts in the trial. `joins` is the id of the topic that it nearly repeats."""

    id: str
    name: str
    group: str
    description: str
    seeds: list[str]
    examples: list[str]
    tagged: list[int] = field(default_factory=list)
    joins: str | None = None
    is_kept: bool = True

    def topic(self, id: str | None = None) -> Topic:
        return Topic(self.name, self.seeds, id=id, group=self.group, description=self.description)


@dataclass(frozen=True)
class Draft:
    """It was tried on so many `texts`, of which the analyst's own topics `covered` those at these places."""

    topics: list[DraftTopic]
    texts: int = 0
    covered: list[int] = field(default_factory=list)

    @property
    def new(self) -> list[DraftTopic]:
        return [topic for topic in self.topics if not topic.joins]

    @property
    def kept(self) -> list[DraftTopic]:
        return [topic for topic in self.new if topic.is_kept]

    @property
    def share_without_topic(self) -> float:
        return 1 - len(set(self.covered).union(*(topic.tagged for topic in self.kept))) / max(1, self.texts)

    def keeping(self, id: str, is_kept: bool) -> Self:
        return self._replacing(id, [replace(self._topic(id), is_kept=is_kept)])

    def renaming(self, id: str, name: str) -> Self:
        """A name that no topic could have is refused."""
        return self._replacing(id, [replace(self._topic(id), name=Topic(name, self._topic(id).seeds).name)])

    def merging(self, id: str, other_id: str) -> Self:
        topic, other = self._topic(id), self._topic(other_id)
        seeds, tagged = list(dict.fromkeys(topic.seeds + other.seeds)), sorted({*topic.tagged, *other.tagged})
        # Neither description is true of the whole.
        merged = replace(
            topic, seeds=seeds, tagged=tagged, examples=topic.examples[:1] + other.examples, description=""
        )
        return self._replacing(id, [merged])._replacing(other_id, [])

    def splitting(self, id: str, seeds: Collection[str]) -> Self:
        """These seeds become a topic of their own. Which of the two the trial's texts would go to is not known."""
        topic = self._topic(id)
        moved, left = ([seed for seed in topic.seeds if (seed in seeds) == moves] for moves in (True, False))
        if not moved or not left:
            raise SeedtopicsError("Choose some of the seeds for the new topic, and leave some for this one.")
        examples = [text for text in topic.examples if any(seed in text.lower() for seed in moved)]
        new = replace(
            topic, id=f"{id} {moved[0]}", name=capitalised(moved[0]), seeds=moved, examples=examples, description=""
        )
        return self._replacing(
            id, [replace(topic, seeds=left, examples=[t for t in topic.examples if t not in examples]), new]
        )

    def _topic(self, id: str) -> DraftTopic:
        if topic := next((topic for topic in self.topics if topic.id == id), None):
            return topic
        raise SeedtopicsError("That topic has been merged with another, in another tab.")

    def _replacing(self, id: str, others: Sequence[DraftTopic]) -> Self:
        return replace(self, topics=[each for topic in self.topics for each in (others if topic.id == id else [topic])])


def capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]
