"""Topics that a draft may come to have, and those of the library that suit some texts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from sklearn.preprocessing import normalize

from seedtopics.codebook.library import CORE
from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.discovery.remarks import Remarks
from seedtopics.text.words import parts_of_speech, split_words

_MOST_PACKS, _NEARLY_AS_FIT = 3, 0.17
_REMARKS_FOR_EACH_NEAREST, _REMARKS_FOR_EACH_USE, _NEAR = 200, 1500, 0.52
_FEW_REMARKS = 1200
_IN_ANY_TRADE = {"customer", "user", "patient", "player", "place", "time", "things", "item", "wearer"}


@dataclass(frozen=True)
class Candidate:
    """A topic to look for.

    One that was made from remarks has their places, and `wordings`: its names, with their descriptions.

    The texts must mention one of its `subjects`, if it has any.
    """

    topic: Topic
    examples: tuple[int, ...] = ()
    wordings: Mapping[str, str] = field(default_factory=dict)
    subjects: tuple[str, ...] = ()
    # Whether it only names a subject inside another topic.
    is_a_subject: bool = False

    @property
    def is_written(self) -> bool:
        """Whether somebody worded it, so that it needs no naming."""
        return not self.wordings


def in_words(topic: Topic) -> str:
    return f"{topic.name}: {topic.description} {', '.join(topic.seeds)}"


def library_candidates(remarks: Remarks, packs: Mapping[str, Codebook]) -> list[Candidate]:
    """Return the topics of the packs that fit the remarks, and of the core. The best pack's wording stands."""
    fits = {name: _fit(remarks, name, pack) for name, pack in packs.items() if name != CORE}
    best = sorted(fits, key=lambda name: -fits[name])[:_MOST_PACKS]
    names = [*(name for name in best if fits[name] >= fits[best[0]] - _NEARLY_AS_FIT), CORE]
    topics, groups = dict[str, Topic](), {topic.name: topic.group for topic in packs[CORE]}
    for topic in (topic for name in names for topic in packs[name]):
        topics.setdefault(topic.name, replace(topic, group=groups.get(topic.name, topic.group)))
    candidates = []
    for topic in topics.values():
        uses, is_of_the_trade = remarks.having(topic.terms).sum(), topic.name in packs[best[0]].names
        # The best pack is of the right trade, so any of a topic's words will do, and a small file may use none.
        if is_of_the_trade and len(remarks) < _FEW_REMARKS:
            candidates.append(Candidate(topic))
        elif uses > (0 if is_of_the_trade else len(remarks) // _REMARKS_FOR_EACH_USE):
            subjects = _nouns(topic) + topic.terms if is_of_the_trade else _nouns(topic) or topic.terms
            candidates.append(Candidate(topic, subjects=subjects))
    return candidates


def proposed_candidates(topics: Sequence[Topic]) -> list[Candidate]:
    """Return a chat model's topics. It may have made one up, so the texts must use one of its words."""
    return [Candidate(topic, subjects=topic.terms) for topic in topics]


def grouped_like(own: Sequence[Candidate], written: Sequence[Candidate], remarks: Remarks) -> list[Candidate]:
    """Return the texts' own candidates, each in the group of the nearest written one, if that is near."""
    if not own or not written:
        return list(own)
    ours, theirs = (remarks.embed([in_words(each.topic) for each in candidates]) for candidates in (own, written))
    groups = (written[row.argmax()].topic.group if row.max() >= _NEAR else "" for row in ours @ theirs.T)
    return [replace(each, topic=replace(each.topic, group=group)) for each, group in zip(own, groups, strict=True)]


def _fit(remarks: Remarks, trade: str, pack: Codebook) -> float:
    """Return how near a pack's topics are to their nearest remarks, and its trade to all of them."""
    title, *topics = remarks.embed([trade, *map(in_words, pack)])
    nearest = np.sort(np.array(topics) @ remarks.embeddings.T)[:, -3 - len(remarks) // _REMARKS_FOR_EACH_NEAREST :]
    return float(nearest.mean() + title @ normalize([remarks.embeddings.mean(axis=0)])[0] / 2)


def _nouns(topic: Topic) -> tuple[str, ...]:
    words = split_words(f"{topic.name} {topic.description}")
    parts = zip(words, parts_of_speech(words), strict=True)
    return tuple(dict.fromkeys(word for word, part in parts if part.startswith("NN") and word not in _IN_ANY_TRADE))
