"""What an analyst has said about texts."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

import numpy as np

from seedtopics.checks.label_column import match_labels, split_labels
from seedtopics.codebook.topics import Codebook
from seedtopics.errors import SeedtopicsError
from seedtopics.text.corpus import text_key

AUDIT, TEACHING = "audit", "teaching"
# In a matrix of answers, beside 1 for yes and 0 for no.
UNCHECKED = -1


@dataclass(frozen=True)
class Check:
    """Whether a text has each topic, by id. A topic that is not there was not checked, and no answers are a skip.

    `saw_suggestions` is None where nobody recorded it. `in_bulk` answers were given to many texts at once.
    `skipped_topic` is for a skip of one topic alone. `drawn_from` marks the files that an audit or a spot check drew
    this text from.
    """

    text: str
    answers: Mapping[str, bool] = field(default_factory=dict)
    queue: str = AUDIT
    saw_suggestions: bool | None = None
    in_bulk: bool = False
    skipped_topic: str | None = None
    drawn_from: Sequence[str] | None = field(default=None, compare=False)
    given_at: datetime | None = field(default=None, compare=False)

    @cached_property
    def key(self) -> int:
        return text_key(self.text)

    @property
    def in_spot_check(self) -> bool:
        return self.queue == TEACHING and self.drawn_from is not None


def named_check(text: str, names: str | Sequence[str], codebook: Codebook) -> Check:
    """A check of every topic, from the names of those that the text has."""
    listed = split_labels(names, codebook.names) if isinstance(names, str) else names
    ids = match_labels(listed, codebook, {})
    if unknown := [name for name, id in ids.items() if id is None]:
        raise SeedtopicsError(f"A check names “{unknown[0]}”, which is no topic; use {', '.join(codebook.names)}.")
    return Check(text, {id: id in ids.values() for id in codebook.ids})


def merge_checks(checks: Iterable[Check]) -> list[Check]:
    """One check a text, in the order of first appearance. For each topic, the later answer stands."""
    merged: dict[int, Check] = {}
    for check in checks:
        earlier = merged.get(check.key)
        merged[check.key] = replace(check, answers={**earlier.answers, **check.answers}) if earlier else check
    return list(merged.values())


def standing(checks: Iterable[Check]) -> list[Check]:
    """The answers that stand, one for each text and topic. A text has a check for each way that they were given.

    An audit's answer stays in the audit: a later one that differs amends it, and one that agrees changes nothing.
    """
    sources: dict[int, dict[str, Check]] = {}
    for check in checks:
        for id, yes in check.answers.items():
            earlier = sources.setdefault(check.key, {}).get(id)
            if earlier is None or earlier.queue != AUDIT:
                sources[check.key][id] = check
            elif earlier.answers[id] != yes:
                sources[check.key][id] = replace(check, queue=AUDIT)
    found: dict[tuple[int, str, bool | None, bool], tuple[Check, dict[str, bool]]] = {}
    for key, by_topic in sources.items():
        for id, check in by_topic.items():
            way = key, check.queue, check.saw_suggestions, check.in_bulk
            found.setdefault(way, (check, {}))[1][id] = check.answers[id]
    return [check if check.answers == answers else replace(check, answers=answers) for check, answers in found.values()]


def in_queue(checks: Iterable[Check], queue: str) -> list[Check]:
    """One check for each text that has answers in the queue."""
    return merge_checks(check for check in standing(checks) if check.queue == queue)


def skipped(checks: Sequence[Check], queue: str, topic_id: str | None = None) -> set[int]:
    """The keys of the texts that were skipped in a queue, as a whole or for one topic, and not answered there since."""
    here = [check for check in checks if check.queue == queue]
    answered = {check.key for check in here if (topic_id in check.answers if topic_id else check.answers)}
    return {check.key for check in here if not check.answers and check.skipped_topic == topic_id} - answered


def about_topics(checks: Sequence[Check], topic_ids: Collection[str]) -> list[Check]:
    """With only their answers about these topics."""
    kept = ({id: yes for id, yes in check.answers.items() if id in topic_ids} for check in checks)
    return [replace(check, answers=answers) for check, answers in zip(checks, kept, strict=True) if answers]


def answers_by_key(checks: Iterable[Check], topic_id: str) -> dict[int, bool]:
    return {check.key: check.answers[topic_id] for check in checks if topic_id in check.answers}


def answer_matrix(checks: Sequence[Check], topic_ids: Sequence[str]) -> np.ndarray:
    """(checks, topics): 1, 0 or UNCHECKED."""
    answers = [[check.answers.get(id, UNCHECKED) for id in topic_ids] for check in checks]
    return np.array(answers, dtype=np.int8).reshape(len(checks), len(topic_ids))


def locate(wanted: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Each wanted key's first position among the others, or -1."""
    distinct, first = np.unique(among, return_index=True)
    if not len(distinct):
        return np.full(len(wanted), -1)
    places = np.searchsorted(distinct, wanted).clip(max=len(distinct) - 1)
    return np.where(distinct[places] == wanted, first[places], -1)
