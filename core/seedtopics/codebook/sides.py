"""Whether a topic's wording takes a side."""

import re

import numpy as np

from seedtopics.codebook.topics import Topic
from seedtopics.text.words import split_words, word_polarities

_LEAVES_OPEN = re.compile(
    r"\b(about|mentions?|whether|to do with|or (\w+ )?not|(\w+) or (un|in|dis)\3)\b", re.IGNORECASE
)
_CLEAR_POLARITY = 0.2
_OPPOSITES = (
    "good bad", "good poor", "nice poor", "small large", "small big", "short long", "tight loose", "high low",
    "fast slow", "quick slow", "early late", "hot cold", "cheap expensive", "clean dirty", "quiet noisy", "easy hard",
    "helpful rude", "friendly rude", "positive negative",
)  # fmt: skip


def states_a_side(topic: Topic) -> bool:
    """As "The garment runs small" and "The food or drink was good" do, and "The staff were kind or rude" does not."""
    # A name such as "Thin or sheer" is one side.
    if not topic.description or " or " in topic.name:
        return bool(topic.description)
    if _LEAVES_OPEN.search(topic.description):
        return False
    if "or" not in (words := split_words(topic.description)):
        return True
    polarities = word_polarities([*split_words(topic.name), *words])
    return topic.name.lower().startswith("too ") or len({*np.sign(polarities[abs(polarities) > _CLEAR_POLARITY])}) == 1


def are_opposites(first: Topic, second: Topic) -> bool:
    """Return whether two names differ as "Runs small" and "Runs large", or "Helpful" and "Unhelpful", do."""
    ours, theirs = (set(split_words(topic.name)) for topic in (first, second))
    if (ours ^ theirs) & {"not", "no"}:
        return bool(ours & theirs)
    pairs = ((one, other) for one in ours - theirs for other in theirs - ours)
    return any(
        f"{a} {b}" in _OPPOSITES or b in (f"un{a}", f"dis{a}", f"in{a}")
        for pair in pairs
        for a, b in (pair, pair[::-1])
    )
