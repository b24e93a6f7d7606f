"""What a report counts, as down the side of a crosstab: each topic, each group of topics, and having no topic."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from seedtopics.analysis.findings.shares import Audit
from seedtopics.analysis.intervals import Interval
from seedtopics.checks.answers import UNCHECKED
from seedtopics.codebook.no_topic import no_topic_label
from seedtopics.codebook.topics import Codebook
from seedtopics.tables.tagged import GROUP_PREFIX

NO_TOPIC_NAME = "(no topic)"


@dataclass(frozen=True)
class Stubs:
    """The topics come first, so a topic's stub is its column. "No topic" comes last."""

    codebook: Codebook

    @cached_property
    def names(self) -> list[str]:
        named = [*self.codebook.names, *self.codebook.groups]
        return [*named, no_topic_label(named, NO_TOPIC_NAME)]

    @property
    def tidy_names(self) -> list[str]:
        """A group may have the name of one of its topics."""
        none = self.names[-1] if NO_TOPIC_NAME in self.codebook.names else NO_TOPIC_NAME
        return [*self.codebook.names, *(GROUP_PREFIX + group for group in self.codebook.groups), none]

    @cached_property
    def groups(self) -> dict[int, list[int]]:
        """Each group's topics."""
        return dict(enumerate(self.codebook.groups.values(), start=len(self.codebook)))

    @property
    def none(self) -> int:
        return len(self.names) - 1

    def is_heading(self, stub: int) -> bool:
        """Return whether an outline sets it apart. A topic in no group must not seem to be in the one above it."""
        return bool(self.groups) and (stub >= len(self.codebook) or not self.codebook.topics[stub].group)

    def of(self, by_topic: np.ndarray) -> np.ndarray:
        """From (texts, topics) of tags or scores to (texts, stubs)."""
        best = by_topic.max(axis=1)
        groups = (by_topic[:, columns].max(axis=1) for columns in self.groups.values())
        return np.column_stack([by_topic, *groups, ~best if best.dtype == bool else 1 - best])

    def with_whole_groups(self, shares: Interval) -> Interval:
        """Return shares, with stubs as their last axis, in which no group is smaller than one of its topics."""
        ends = np.array(shares)
        for group, columns in self.groups.items():
            ends[..., group] = np.fmax(ends[..., group], np.fmax.reduce(ends[..., columns], axis=-1))
        return Interval(*np.where(np.isnan(shares.value), shares, ends))

    def audit(self, audit: Audit) -> Audit:
        """A text that was checked for only some of a group's topics says nothing of the group."""
        unchecked = self.of(audit.answers == UNCHECKED)
        unchecked[:, -1] = ~unchecked[:, -1]
        return replace(audit, answers=np.where(unchecked, UNCHECKED, self.of(audit.answers == 1)))

    def outline(self, shares: np.ndarray, topics: list[int], most_groups: int | None = None) -> list[int]:
        """These topics under their groups, beside the largest other groups, all by size, and then "no topic"."""

        def by_size(stubs: list[int]) -> list[int]:
            return sorted(stubs, key=lambda stub: -shares[stub])

        members = {group: [topic for topic in topics if topic in columns] for group, columns in self.groups.items()}
        largest = by_size(list(members))[:most_groups]
        loose = [topic for topic in topics if not self.codebook.topics[topic].group]
        heads = by_size([group for group in members if members[group] or group in largest] + loose)
        return [*(stub for head in heads for stub in (head, *by_size(members.get(head, [])))), self.none]
