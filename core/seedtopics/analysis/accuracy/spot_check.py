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

    The sample is drawn from the `guessed` tags, which an answer about one text neither adds nor removes, and any
    answer counts where it fits. Of those tags, `guessed_right` have been answered yes.
    The `tagged` are those that are delivered, with answers in place of guesses. Of them, `confirmed` have been answered
    yes, and `unread` not at all.
    """

    rows: list[int]
    keys: list[int]
    answers: list[bool | None]
    skipped: int
    guessed: int
    guessed_right: int
    tagged: int
    confirmed: int
    unread: int

    @classmethod
    def of(
        cls, order: np.ndarray, keys: np.ndarray, tags: tuple[np.ndarray, np.ndarray], checks: Sequence[Check], id: str
    ) -> Self:
        """`order` has the rows at random. `tags` are one topic's by row: as predicted, and as delivered."""
        # Nobody read the texts that were answered in bulk, so those answers are guesses too.
        known = answers_by_key((check for check in checks if not check.in_bulk), id)
        in_bulk = answers_by_key((check for check in checks if check.in_bulk), id)
        (predicted, delivered), (yes, no) = tags, _rows_answered(keys, known)
        added, removed = _rows_answered(keys, in_bulk)
        guessed = np.where(yes | no, (predicted | added) & ~removed, delivered)
        pool = order[guessed[order]]
        is_skipped = np.isin(keys[pool], list(skipped(checks, TEACHING, id) - known.keys()))
        places = np.flatnonzero(~is_skipped)[:SPOT_CHECK_TEXTS]
        passed_over = is_skipped[: places[-1]] if len(places) == SPOT_CHECK_TEXTS else is_skipped
        drawn = keys[pool[places]].tolist()
        counted = passed_over, guessed, guessed & yes, delivered, delivered & yes, delivered & ~(yes | no)
        counts = (int(rows.sum()) for rows in counted)
        return cls(pool[places].tolist(), drawn, [known.get(key) for key in drawn], *counts)

    @property
    def texts(self) -> int:
        """How many distinct texts were drawn. One that is in several rows is asked once, and counts for each."""
        return len(set(self.keys))

    @property
    def unasked(self) -> list[int]:
        """A row for each drawn text that has no answer yet."""
        waiting = dict.fromkeys(key for key, answer in zip(self.keys, self.answers, strict=True) if answer is None)
        return [self.rows[self.keys.index(key)] for key in waiting]

    @property
    def right(self) -> int:
        return self.answers.count(True)

    @property
    def precision(self) -> Interval | None:
        """The share of the delivered tags that are right, or None until the whole sample is answered.

        The sample says how many guesses are right in all, and those that are not known yet lie among the unread.
        """
        if self.unasked or not self.tagged or (self.unread and not self.rows):
            return None
        sampled = np.nan_to_num(wilson(np.array(self.right), np.array(len(self.rows))))
        among_unread = (sampled * self.guessed - self.guessed_right).clip(0, self.unread)
        value, low, high = (self.confirmed + among_unread) / self.tagged
        # The texts are a sample too, so a few tags prove little even when all have been read.
        whole = wilson(np.array(value * self.tagged), np.array(self.tagged))
        return Interval(np.array(value), np.minimum(low, whole.low), np.maximum(high, whole.high))


def _rows_answered(keys: np.ndarray, answers: dict[int, bool]) -> tuple[np.ndarray, np.ndarray]:
    """Return whether each row's text was answered yes, and whether no."""
    yes, no = ([key for key, said in answers.items() if said == wanted] for wanted in (True, False))
    return np.isin(keys, yes), np.isin(keys, no)
