"""What a round of answers did to a topic, and which topic has most to gain from another."""

from typing import NamedTuple, Self

import numpy as np

ROUND = 10
# A topic has settled once it has this many answers, and a whole round moved no more than this share of its tags.
_ENOUGH_ANSWERS, _LITTLE_CHANGE = 20, 0.1
_DOUBTFUL_SCORES = 0.2, 0.8


class Round(NamedTuple):
    """A topic's tags before and after it, the unanswered texts that it gained or lost, and the new answers."""

    before: int
    after: int
    moved: int
    answers: int

    @classmethod
    def of(cls, before: np.ndarray, after: np.ndarray, answered: np.ndarray, answers: int) -> Self:
        return cls(int(before.sum()), int(after.sum()), int(((before != after) & ~answered).sum()), answers)

    @property
    def moved_much(self) -> bool:
        return self.moved > _LITTLE_CHANGE * max(self.before, self.after)

    def settles(self, all_answers: int) -> bool:
        return not self.moved_much and self.answers >= ROUND and all_answers >= _ENOUGH_ANSWERS


def needs(scores: np.ndarray, tagged: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """By topic: its doubtful texts as a share of its tags and those, halved for each round that it has had."""
    doubtful = (scores > _DOUBTFUL_SCORES[0]) & (scores < _DOUBTFUL_SCORES[1])
    return doubtful.sum(axis=0) / ((doubtful | tagged).sum(axis=0) + ROUND) * 0.5 ** (answers / ROUND)
