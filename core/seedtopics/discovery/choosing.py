"""Choosing among candidates: those that account for most of what is said, without twins."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from seedtopics.codebook.sides import are_opposites
from seedtopics.discovery.claims import VERDICTS
from seedtopics.discovery.counting import Count
from seedtopics.naming.names import name_stems
from seedtopics.text.words import split_words

# What a candidate's gain is multiplied by if we worded it by rule, and if it only calls a subject good or bad.
_UNWRITTEN, _VERDICT = 0.6, 0.7
# A claim that we worded counts in full if this share of its remarks put it in our words.
_TRUE_TO_ITS_WORDS = 0.25
# What a remark that is taken is still worth to a written topic, or to any beside one so many times as large.
_WITHIN_AN_UMBRELLA, _UMBRELLA = 0.5, 2.5
# Twins share so much of the smaller one's remarks. If their wordings have this cosine, it takes less.
_SHARED, _SHARED_IF_ALIKE, _ALIKE = 0.5, 0.25, 0.58


@dataclass(frozen=True)
class Chooser:
    """`weights` say how much each remark matters. The topics that are `taken` are in the codebook already."""

    weights: np.ndarray
    taken: Sequence[Count] = ()

    def best(self, counts: Sequence[Count], most: int) -> list[Count]:
        """Return up to so many, in the order of what each adds to those before it."""
        left, chosen = [count for count in counts if count.is_borne_out], list(self.taken)
        written = [count for count in left if count.candidate.is_written]
        left = [each for each in left if each in written or not any(_says_again(each, other) for other in written)]
        for other in chosen:
            left = [count for count in left if not _are_twins(count, other)]
        while left and len(chosen) < most + len(self.taken):
            chosen.append(best := max(left, key=lambda count: self.weights @ _adds(count, chosen)))
            left = [count for count in left if count is not best and not _are_twins(count, best)]
        return chosen[len(self.taken) :]


def _says_again(own: Count, written: Count) -> bool:
    """Return whether a claim of the texts is one that a written topic makes, in better words."""
    examples = list(own.candidate.examples)
    is_a_seed = written.hits[examples].mean() > _SHARED and written.found[examples].mean() > _SHARED / 2
    is_vaguer = not own.candidate.subjects and written.found[examples].mean() > _SHARED / 2
    return bool(is_a_seed or is_vaguer or _are_twins(own, written))


def _are_twins(one: Count, other: Count) -> bool:
    first, second = one.candidate.topic, other.candidate.topic
    if name_stems(first.name) == name_stems(second.name):
        return True
    if are_opposites(first, second):
        return False
    smaller, larger = sorted([one.found.sum(), other.found.sum()])
    shared, cosine = (one.found & other.found).sum() / max(1, smaller), one.wording @ other.wording
    if one.candidate.is_written and other.candidate.is_written:
        return bool(cosine >= _ALIKE and shared >= _SHARED)
    if cosine >= _ALIKE:
        return bool(shared >= _SHARED_IF_ALIKE)
    return bool(shared >= _SHARED and larger < _UMBRELLA * smaller)


def _adds(count: Count, chosen: Sequence[Count]) -> np.ndarray:
    """Return how much of each remark a topic would add to those that are chosen."""
    worth, candidate = count.found.astype(float), count.candidate
    if not candidate.is_written:
        worth *= count.names_its_subject
        worth *= _UNWRITTEN * min(1, len(candidate.examples) / (_TRUE_TO_ITS_WORDS * max(1, worth.sum())))
        worth *= 1 if VERDICTS.isdisjoint(split_words(candidate.topic.name)) else _VERDICT
    for other in chosen:
        is_its_umbrella = other.found.sum() >= _UMBRELLA * count.found.sum()
        worth[other.found] *= _WITHIN_AN_UMBRELLA if is_its_umbrella or candidate.is_written else 0
    return worth
