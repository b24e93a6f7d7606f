"""What a study asks: its topics, each method's labels, and the shape of a survey."""

import unicodedata
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

from seedtopics.errors import SeedtopicsError
from seedtopics.naming.names import TopicName
from seedtopics.naming.topic_terms import TopicTerms

PASSAGES = 2
RATINGS_NEEDED = 2
SCALE = {
    0: "Unrelated, or nonsense",
    1: "Related, but a poor name",
    2: "A reasonable name",
    3: "A very good name",
}


def rated_as(label: str) -> str:
    """Return the key under which labels that differ only in case, spacing or a closing full stop are rated once."""
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split()).rstrip(".")


@dataclass(frozen=True, kw_only=True)
class StudyTopic(TopicTerms):
    """A study's topic. `seeds` and `codebook_id` are what it has, or would get, in the project's codebook."""

    subject: str = ""
    passages: list[str] = field(default_factory=list)
    included: bool = True
    seeds: list[str] = field(default_factory=list)
    codebook_id: str = ""

    @property
    def passage_cells(self) -> list[str]:
        return (self.passages + [""] * PASSAGES)[:PASSAGES]


@dataclass(frozen=True)
class Design:
    """What a study asks, chosen from all the `topics` and `labels` that were offered. The defaults are the paper's."""

    topics: list[StudyTopic]
    labels: list[TopicName]
    methods: list[str]
    language: str = "en"
    depth: int = 10
    questions: int = 7
    labels_a_question: int = 9

    @cached_property
    def asked_labels(self) -> list[TopicName]:
        """The first `depth` of each chosen method and topic."""
        ids, seen, asked = {topic.id for topic in self.topics if topic.included}, set(), []
        counts: Counter[tuple[str, str]] = Counter()
        for name in sorted(self.labels, key=lambda name: name.rank):
            ranking, key = (name.topic_id, name.method), rated_as(name.label)
            wanted = name.topic_id in ids and name.method in self.methods and counts[ranking] < self.depth
            if wanted and key and (ranking, key) not in seen:
                seen.add((ranking, key))
                counts[ranking] += 1
                asked.append(name)
        return sorted(asked, key=lambda name: (self.methods.index(name.method), name.topic_id))

    @cached_property
    def asked_topics(self) -> dict[str, StudyTopic]:
        """By id, those that have a label to rate. A subject is spelled as it first was."""
        ids = {name.topic_id for name in self.asked_labels}
        subjects = {rated_as(topic.subject): topic.subject for topic in reversed(self.topics)}
        return {
            topic.id: replace(topic, subject=subjects[rated_as(topic.subject)])
            for topic in self.topics
            if topic.id in ids
        }

    def check_askable(self) -> None:
        if not self.asked_labels:
            raise SeedtopicsError("There is nothing to rate; choose a method, and a topic that it has labels for.")
