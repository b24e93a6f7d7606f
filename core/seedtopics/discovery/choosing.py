"""Choosing among candidates: those that account for most of what is said, without twins."""

from collections.abc import Callable, Sequence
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
# What a remark is still worth once another topic has it, and how many times as large an umbrella is as its kinds.
_IF_TAKEN, _UMBRELLA = 0.45, 2.5
# Twins' wordings have a cosine of at least the first, and then they share so much of the smaller one's remarks.
# Shared remarks alone prove nothing, since "great food and service" is one remark.
_TWINS, _WRITTEN_TWINS, _ALIKE = ((0.55, 0.4), (0.4, 0.75)), ((0.58, 0.55),), 0.55
# A claim is a written topic's if that has this share of the remarks that it was made from.
_ITS_REMARKS = 0.3
_SAME_SUBJECT, _CLEARLY_OPPOSITE = 0.55, 0.2


@dataclass(frozen=True)
class Chooser:
    """`weights` say how much each remark matters. The topics that are `taken` are in the codebook already."""

    weights: np.ndarray
    taken: Sequence[Count] = ()

    def best(self, counts: Sequence[Count], most: int) -> list[Count]:
        """Return up to so many, in the order of what each adds to those before it."""
        left, chosen = [count for count in counts if count.is_borne_out], list(self.taken)
        for written in [count for count in left if count.candidate.is_written]:
            left = _without(left, written, lambda own, other: not own.candidate.is_written and _says_again(own, other))
        for other in chosen:
            left = [count for count in left if not _are_twins(count, other)]
        while left and len(chosen) < most + len(self.taken):
            chosen.append(best := max(left, key=lambda count: self.weights @ _adds(count, chosen)))
            left = _without([count for count in left if count is not best], best, _are_twins)
        return chosen[len(self.taken) :]


def _without(counts: Sequence[Count], kept: Count, repeats: Callable[[Count, Count], bool]) -> list[Count]:
    """Return the counts that do not repeat one that is kept, which inherits the seeds of those worded like it."""
    left = []
    for count in counts:
        if not repeats(count, kept):
            left.append(count)
        elif count.wording @ kept.wording >= _ALIKE or _only_judges(count, kept):
            kept.seeds += count.seeds
    return left


def _says_again(own: Count, written: Count) -> bool:
    """Return whether a claim of the texts is one that a written topic makes, in better words."""
    examples = list(own.candidate.examples)
    is_a_seed = written.hits[examples].mean() > 0.5 and written.found.sum() < _UMBRELLA * own.found.sum()
    is_within = written.found[examples].mean() >= _ITS_REMARKS
    if own.found.sum() >= _UMBRELLA * written.found.sum() and own.candidate.subjects:
        return False
    return bool(is_within and (is_a_seed or not own.candidate.subjects)) or _are_twins(own, written)


def _are_twins(one: Count, other: Count) -> bool:
    first, second = one.candidate.topic, other.candidate.topic
    if name_stems(first.name) == name_stems(second.name):
        return True
    if are_opposites(first, second) or _judge_otherwise(one, other):
        return False
    smaller, larger = sorted([one.found.sum(), other.found.sum()])
    shared, cosine = (one.found & other.found).sum() / max(1, smaller), one.wording @ other.wording
    bars = _WRITTEN_TWINS if one.candidate.is_written and other.candidate.is_written else _TWINS
    if _only_judges(one, other) or _only_judges(other, one):
        return True
    umbrella = max(one, other, key=lambda count: count.found.sum())
    is_a_kind = larger >= _UMBRELLA * smaller and (cosine < _ALIKE or _is_a_verdict(umbrella))
    return any(cosine >= a and shared >= b for a, b in bars) and not is_a_kind


def _judge_otherwise(one: Count, other: Count) -> bool:
    """Return whether two wordings lean opposite ways, as "Excellent service" and "Poor service" do."""
    return bool(one.leaning * other.leaning <= -_CLEARLY_OPPOSITE)


def _only_judges(verdict: Count, other: Count) -> bool:
    """Return whether a claim only calls good or bad the subject of a topic that has most of its remarks."""
    if not _is_a_verdict(verdict) or other.found[list(verdict.candidate.examples)].mean() < 0.5:
        return False
    return bool((verdict.subject_vectors @ other.subject_vectors.T).max(initial=0) >= _SAME_SUBJECT)


def _is_a_verdict(count: Count) -> bool:
    return not count.candidate.is_written and not VERDICTS.isdisjoint(split_words(count.candidate.topic.name))


def _adds(count: Count, chosen: Sequence[Count]) -> np.ndarray:
    """Return how much of each remark a topic would add to those that are chosen."""
    worth, candidate = count.found.astype(float), count.candidate
    if not candidate.is_written:
        worth *= count.names_its_subject
        worth *= _UNWRITTEN * min(1, len(candidate.examples) / (_TRUE_TO_ITS_WORDS * max(1, worth.sum())))
        worth *= _VERDICT if _is_a_verdict(count) else 1
    for other in chosen:
        worth[other.found] *= _IF_TAKEN
    return worth
