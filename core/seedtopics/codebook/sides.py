"""Whether a topic's wording takes a side."""

import re

import numpy as np

from seedtopics.codebook.topics import Topic
from seedtopics.text.words import split_words, word_polarities

_LEAVES_OPEN = re.compile(
    r"\b(about|mentions?|whether|to do with|or (\w+ )?not|(\w+) or (un|in|dis)\3)\b", re.IGNORECASE
)
_CLEAR_POLARITY = 0.2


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
