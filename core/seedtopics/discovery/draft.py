"""A drafted codebook, which the analyst edits before adopting it. Pages read this, so it needs no torch."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.errors import SeedtopicsError
from seedtopics.naming.names import name_stems

SIDE_WORDS = {-1: "Complaint", 0: "Either side", 1: "Praise"}


@dataclass(frozen=True)
class DraftTopic:
    """`tagged` has the places of its texts among those that were read. `side` is +1 for praise, -1 or 0.

    One that was merged names the topic that it is `part_of`. One that `is_reworded` has the analyst's description.
    """

    id: str
    name: str
    group: str
    description: str
    seeds: list[str]
    examples: list[str]
    tagged: list[int] = field(default_factory=list)
    is_kept: bool = True
    side: int = 0
    exclude: list[str] = field(default_factory=list)
    part_of: str | None = None
    is_reworded: bool = False

    def topic(self, id: str | None = None) -> Topic:
        return Topic(self.name, self.seeds, self.exclude, id, group=self.group, description=self.description)


class Reason(NamedTuple):
    """Something specific that about so many `texts` of a topic say."""

    topic: DraftTopic
    texts: int


@dataclass(frozen=True)
class Draft:
    """It read so many different `texts`, each with its `repeats`. The analyst's own topics have the `covered`."""

    topics: list[DraftTopic]
    texts: int = 0
    covered: list[int] = field(default_factory=list)
    repeats: list[int] = field(default_factory=list)

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        """Read a stored draft. A topic that it set aside, as one that `joins` the analyst's own, is unticked."""
        topics = []
        for stored in record["topics"]:
            topic = DraftTopic(**{name: value for name, value in stored.items() if name != "joins"})
            topics.append(replace(topic, is_kept=False) if stored.get("joins") else topic)
        return cls(**{**record, "topics": topics})

    @cached_property
    def shown(self) -> list[DraftTopic]:
        """The topics, each with those that were merged into it."""
        return [_merged(topic, self.parts(topic.id)) for topic in self.topics if not topic.part_of]

    @property
    def kept(self) -> list[DraftTopic]:
        return [topic for topic in self.shown if topic.is_kept]

    def parts(self, id: str) -> list[DraftTopic]:
        return [topic for topic in self.topics if topic.part_of == id]

    def share(self, places: Iterable[int]) -> float:
        repeats = self.repeats or [1] * self.texts
        return sum(repeats[place] for place in places) / max(1, sum(repeats))

    @property
    def share_without_topic(self) -> float:
        return 1 - self.share(set(self.covered).union(*(topic.tagged for topic in self.kept)))

    def reasons(self, texts: int) -> list[Reason]:
        """Return a draft of a topic's evidence as that topic's reasons, given how many texts have the topic."""
        return [Reason(topic, max(1, round(texts * self.share(topic.tagged)))) for topic in self.topics]

    def keeping(self, id: str, is_kept: bool) -> Self:
        return self._changing(id, is_kept=is_kept)

    def renaming(self, id: str, name: str) -> Self:
        """Return it with a new name. Our description goes if the name is about something else."""
        topic = self._topic(id)
        name = Topic(name, topic.seeds).name
        Codebook([Topic(name, topic.seeds), *(each.topic() for each in self.topics if each.id != id)])
        is_in_its_words = name_stems(name) <= name_stems(" ".join([topic.name, topic.description, *topic.seeds]))
        return self._changing(
            id, name=name, description=topic.description if is_in_its_words or topic.is_reworded else ""
        )

    def regrouping(self, id: str, group: str) -> Self:
        return self._changing(id, group=" ".join(group.split()))

    def describing(self, id: str, description: str) -> Self:
        return self._changing(id, description=" ".join(description.split()), is_reworded=True)

    def merging(self, id: str, other_id: str) -> Self:
        """Return it with the other topic, and any that are part of that, as parts of this one."""
        if self._topic(id).part_of:
            raise SeedtopicsError("That topic has been merged with another, in another tab.")
        moved = (replace(each, part_of=id) if other_id in (each.id, each.part_of) else each for each in self.topics)
        return replace(self, topics=list(moved))

    def unmerging(self, part_id: str) -> Self:
        return self._changing(part_id, part_of=None)

    def _topic(self, id: str) -> DraftTopic:
        return next(topic for topic in self.topics if topic.id == id)

    def _changing(self, id: str, **changes: Any) -> Self:
        return replace(self, topics=[replace(each, **changes) if each.id == id else each for each in self.topics])


def _merged(topic: DraftTopic, parts: list[DraftTopic]) -> DraftTopic:
    if not parts:
        return topic
    whole = [topic, *parts]
    claims = [each.description.rstrip(".") for each in whole]
    either = ", or ".join([claims[0], *(claim[:1].lower() + claim[1:] for claim in claims[1:])]) + "."
    return replace(
        topic,
        description=topic.description if topic.is_reworded else either if all(claims) else "",
        seeds=list(dict.fromkeys(seed for each in whole for seed in each.seeds)),
        exclude=list(dict.fromkeys(phrase for each in whole for phrase in each.exclude)),
        examples=[example for each in whole for example in each.examples[:1]],
        tagged=sorted({place for each in whole for place in each.tagged}),
        side=topic.side if len({each.side for each in whole}) == 1 else 0,
    )


def capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]
