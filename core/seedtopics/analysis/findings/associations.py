"""Which topics occur together, and whether that is the writers' doing or the tagger's."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from seedtopics.analysis.findings.differences import FALSE_ALARMS, p_values
from seedtopics.checks.answers import UNCHECKED
from seedtopics.codebook.sides import are_opposites
from seedtopics.codebook.topics import Topic
from seedtopics.tables.cells import name_key
from seedtopics.text.words import split_words

_FEWEST_IN_A_PAIR = 10
_NOTABLE_LIFT = 1.2
_FEWEST_CHECKED = 5
_MOSTLY = 0.5
_MOSTLY_INSIDE, _WHOLLY_INSIDE, _LARGER = 0.75, 0.92, 1.2
# Words that two names may share without being about the same thing.
_JOINING_WORDS = {"and", "or", "of", "the", "a", "to", "in", "on", "for"}


@dataclass(frozen=True)
class Pairs:
    """(topics, topics): how many texts have both, and how many would if topics were independent."""

    both: np.ndarray
    by_chance: np.ndarray

    @property
    def lift(self) -> np.ndarray:
        return self.both / np.where(self.by_chance > 0, self.by_chance, np.nan)

    def umbrellas(self, texts: int, topics: Sequence[Topic]) -> dict[int, int]:
        """Return, for each topic that is a kind of a larger one, the smallest such topic.

        A topic that only tends to come with another is no kind of it, and would be blamed for that one's effect. So a
        kind lies almost wholly inside, or mostly and is also worded alike, or makes up most of it with other kinds.
        """
        alone = self.both.diagonal().clip(min=1)
        inside = self.both / alone[:, None]
        is_kind = (inside >= _MOSTLY_INSIDE) & (alone >= _LARGER * alone[:, None]) & (self.both >= _FEWEST_IN_A_PAIR)
        # Anything lies mostly inside a topic that most texts have.
        is_kind &= 1 - inside <= (1 - alone / texts) / 2.5
        is_made_of_kinds = (is_kind.sum(axis=0) > 1) & ((self.both * is_kind).sum(axis=0) >= _MOSTLY_INSIDE * alone)
        for kind, umbrella in np.argwhere(is_kind).tolist():
            pair = topics[kind], topics[umbrella]
            is_meant = inside[kind, umbrella] >= _WHOLLY_INSIDE or is_made_of_kinds[umbrella] or _are_kin(*pair)
            is_kind[kind, umbrella] = is_meant and not are_opposites(*pair)
        return {
            int(kind): int(np.where(is_kind[kind], alone, np.inf).argmin())
            for kind in np.flatnonzero(is_kind.any(axis=1))
        }

    def notable(self, texts: int, effective: float) -> list[tuple[int, int]]:
        """Those that are together clearly more than by chance, the most striking first."""
        alone, scale, lift = self.both.diagonal(), effective / max(1, texts), self.lift
        first, second = np.transpose(list(combinations(range(len(alone)), 2))).reshape(2, -1).astype(int)
        both, have, lack = self.both[first, second], alone[first].clip(min=1), (texts - alone[first]).clip(min=1)
        chance = p_values(
            (both / have).clip(0, 1), have * scale, ((alone[second] - both) / lack).clip(0, 1), lack * scale
        )
        kept = (
            (both >= _FEWEST_IN_A_PAIR) & (lift[first, second] >= _NOTABLE_LIFT) & (chance * len(both) < FALSE_ALARMS)
        )
        return sorted(zip(first[kept].tolist(), second[kept].tolist(), strict=True), key=lambda pair: -lift[pair])


def pairs(tagged: np.ndarray, weights: np.ndarray | None = None) -> Pairs:
    """Weighted counts add up to the number of texts."""
    both = (tagged.T * (1.0 if weights is None else weights / max(weights.mean(), 1e-300))) @ tagged
    both = both.astype(int) if weights is None else both
    return Pairs(both, np.outer(both.diagonal(), both.diagonal()) / len(tagged))


def seem_confused(topics: tuple[Topic, Topic], overlap: float, sentences: np.ndarray, answers: np.ndarray) -> bool:
    """Whether the tagger gives two tags for one remark. `overlap` is the part of the rarer one's texts that have both.

    `sentences` earned the tags, and `answers` are the checks, each as (texts with both, 2). Checks decide if they can.
    """
    if len(checked := answers[(answers != UNCHECKED).all(axis=1) | (answers == 0).any(axis=1)]) >= _FEWEST_CHECKED:
        return bool((checked == 1).all(axis=1).mean() < _MOSTLY)
    return bool((_are_kin(*topics) or overlap >= _MOSTLY) and (sentences[:, 0] == sentences[:, 1]).mean() >= _MOSTLY)


def _are_kin(first: Topic, second: Topic) -> bool:
    """Return whether two topics share a group, or a word of their names."""
    ours, theirs = ({word.removesuffix("s") for word in split_words(each.name)} for each in (first, second))
    is_one_group = bool(first.group) and name_key(first.group) == name_key(second.group)
    return is_one_group or bool(ours & theirs - _JOINING_WORDS)
