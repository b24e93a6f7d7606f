"""What differs between two codebooks, and between their tags."""

from dataclasses import dataclass

import numpy as np

from seedtopics.codebook.topics import Codebook, Topic


@dataclass(frozen=True)
class TopicChange:
    """The positions of the texts that a topic gained and lost."""

    topic: Topic
    gained: np.ndarray
    lost: np.ndarray


def compare_tags(
    before: Codebook, tagged_before: np.ndarray, after: Codebook, tagged_after: np.ndarray
) -> list[TopicChange]:
    """Topics are matched by id. A new topic gains all its texts, and a removed one loses all."""
    old = dict(zip(before.ids, tagged_before.T, strict=True))
    new = dict(zip(after.ids, tagged_after.T, strict=True))
    nothing = np.zeros(len(tagged_after), dtype=bool)
    changes = []
    for topic in [*after, *(topic for topic in before if topic.id not in new)]:
        was, now = old.get(topic.id, nothing), new.get(topic.id, nothing)
        changes.append(TopicChange(topic, np.flatnonzero(now & ~was), np.flatnonzero(was & ~now)))
    return changes


def describe_edits(before: Codebook, after: Codebook) -> list[str]:
    """A phrase for each edit."""
    earlier = dict(zip(before.ids, before, strict=True))
    edits = [f"removed {topic.name}" for topic in before if topic.id not in after.ids]
    for topic in after:
        if (old := earlier.get(topic.id)) is None:
            edits.append(f"added {topic.name}")
            continue
        if old.name != topic.name:
            edits.append(f"renamed {old.name} to {topic.name}")
        if old.code != topic.code:
            edits.append(f"{topic.name} code: {topic.code or 'none'}")
        if old.group != topic.group:
            edits.append(f"moved {topic.name} to {topic.group or 'no group'}")
        if old.description != topic.description:
            edits.append(f"{topic.name} description: {f'“{topic.description}”' if topic.description else 'none'}")
        for part, was, now in (
            ("seeds", old.seeds, topic.seeds),
            ("exclusions", old.exclude, topic.exclude),
            ("always", old.always, topic.always),
        ):
            moves = [f"+{phrase}" for phrase in now if phrase not in was]
            moves += [f"−{phrase}" for phrase in was if phrase not in now]
            if moves:
                edits.append(f"{topic.name} {part}: {', '.join(moves)}")
    return edits
