"""What tags are measured against: a random audit, or a label column."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from seedtopics.checks.answers import AUDIT, UNCHECKED, Check, answer_matrix, locate, merge_checks, standing

# With fewer texts that have a topic, its figures say next to nothing.
FEWEST_POSITIVES = 5
AUDITED, LABELLED = "audited", "labelled"


@dataclass(frozen=True)
class Truth:
    """`answers` is (texts, topics). A text's weight is how many sampled rows it stands for.

    `suggested` counts the texts that were answered with suggestions on show, and `unrecorded` those that may have been.
    """

    keys: np.ndarray
    topic_ids: list[str]
    answers: np.ndarray
    weights: np.ndarray
    source: str = LABELLED
    suggested: int = 0
    unrecorded: int = 0

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def weight_by_key(self) -> dict[int, float]:
        return dict(zip(self.keys.tolist(), self.weights.tolist(), strict=True))

    @property
    def yes(self) -> np.ndarray:
        return (self.answers == 1) * self.weights[:, None]

    @property
    def no(self) -> np.ndarray:
        return (self.answers == 0) * self.weights[:, None]

    @property
    def positives(self) -> np.ndarray:
        return (self.answers == 1).sum(axis=0)

    @property
    def measurable(self) -> np.ndarray:
        return self.positives >= FEWEST_POSITIVES

    def only(self, kept: np.ndarray) -> "Truth":
        return replace(self, keys=self.keys[kept], answers=self.answers[kept], weights=self.weights[kept])

    def about(self, topic_ids: list[str]) -> "Truth":
        """With these topics as its columns. One that it lacks is unchecked."""
        padded = np.pad(self.answers, ((0, 0), (0, 1)), constant_values=UNCHECKED)
        columns = [self.topic_ids.index(id) if id in self.topic_ids else -1 for id in topic_ids]
        return replace(self, topic_ids=topic_ids, answers=padded[:, columns])

    def within(self, keys: np.ndarray) -> tuple["Truth", np.ndarray]:
        """The part that is about these texts, and where each of its texts is among them."""
        rows = locate(self.keys, keys)
        return self.only(rows >= 0), rows[rows >= 0]


def audit_truth(checks: Sequence[Check], topic_ids: list[str], population: np.ndarray) -> Truth:
    """The audit's answers about the rows whose keys are `population`. Teaching is no random sample."""
    given = [check for check in standing(checks) if check.queue == AUDIT]
    audit = merge_checks(given)
    keys, answers = np.array([check.key for check in audit], dtype=np.int64), answer_matrix(audit, topic_ids)
    distinct, copies = np.unique(population, return_counts=True)
    places = locate(keys, distinct)
    kept = (places >= 0) & (answers != UNCHECKED).any(axis=1)
    suggested, unrecorded = (
        kept & np.isin(keys, [check.key for check in given if check.saw_suggestions is flag]) for flag in (True, None)
    )
    weights, counts = _expected_draws(copies[places[kept]], copies), (suggested.sum(), (unrecorded & ~suggested).sum())
    return Truth(keys[kept], topic_ids, answers[kept], weights, AUDITED, *map(int, counts))


def _expected_draws(copies: np.ndarray, all_copies: np.ndarray) -> np.ndarray:
    """A text is checked once, however often it is drawn. Counting it once would slight a common answer like "N/A"."""
    if not len(copies):
        return np.empty(0)
    sizes, texts = np.unique(all_copies, return_counts=True)
    # The share of rows that a random sample needs to meet this many distinct texts.
    shares = np.geomspace(len(copies) / all_copies.sum(), 1, 200)
    share = np.interp(len(copies), (1 - (1 - shares[:, None]) ** sizes) @ texts, shares)
    return copies * share / (1 - (1 - share) ** copies)
