"""What an analyst has said about texts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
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
    """Whether a text has each topic, by id. A topic that is not there was not checked."""

    text: str
    answers: Mapping[str, bool] = field(default_factory=dict)
    queue: str = AUDIT

    @cached_property
    def key(self) -> int:
        return text_key(self.text)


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


def in_queue(checks: Iterable[Check], queue: str) -> list[Check]:
    return merge_checks(check for check in checks if check.queue == queue)


def latest_by_queue(checks: Iterable[Check]) -> list[Check]:
    """One check for each text and queue, ordered so that merging them gives the latest answers."""
    merged: dict[tuple[int, str], Check] = {}
    for check in checks:
        earlier = merged.pop((check.key, check.queue), check)
        merged[check.key, check.queue] = replace(check, answers={**earlier.answers, **check.answers})
    return list(merged.values())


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
