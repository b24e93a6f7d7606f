"""A topic's precision, from a random few of its tagged texts. It measures a topic too rare for an audit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from seedtopics.analysis.intervals import Interval, wilson
from seedtopics.checks.answers import TEACHING, Check, answers_by_key, skipped

SPOT_CHECK_TEXTS = 20


@dataclass(frozen=True)
class SpotCheck:
    """`rows` are the sample and `keys` their texts', and `answers` has None for each that is still to be asked.

    The sample follows from the tags, so after any new run it is that run's, and earlier answers count where they fit.
    """

    rows: list[int]
    keys: list[int]
    answers: list[bool | None]
    skipped: int
    tagged: int

    @classmethod
    def of(cls, tagged_rows: np.ndarray, keys: np.ndarray, checks: Sequence[Check], topic_id: str) -> Self:
        """`tagged_rows` are in a random order. Nobody read the texts that were answered in bulk."""
        known = answers_by_key((check for check in checks if not check.in_bulk), topic_id)
        is_skipped = np.isin(keys[tagged_rows], list(skipped(checks, TEACHING, topic_id) - known.keys()))
        places = np.flatnonzero(~is_skipped)[:SPOT_CHECK_TEXTS]
        passed_over = is_skipped[: places[-1]] if len(places) == SPOT_CHECK_TEXTS else is_skipped
        rows = tagged_rows[places]
        drawn = keys[rows].tolist()
        return cls(rows.tolist(), drawn, [known.get(key) for key in drawn], int(passed_over.sum()), len(tagged_rows))

    @property
    def texts(self) -> int:
        """A text that was drawn in several rows is asked once, and counts for each."""
        return len(set(self.keys))

    @property
    def unasked(self) -> list[int]:
        """A row for each text."""
        waiting = dict.fromkeys(key for key, answer in zip(self.keys, self.answers, strict=True) if answer is None)
        return [self.rows[self.keys.index(key)] for key in waiting]

    @property
    def right(self) -> int:
        return self.answers.count(True)

    @property
    def precision(self) -> Interval | None:
        """None until all are answered: the texts that were answered for other reasons are no random sample."""
        return wilson(np.array(self.right), np.array(len(self.rows))) if self.rows and not self.unasked else None
