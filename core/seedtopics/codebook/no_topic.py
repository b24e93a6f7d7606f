"""What to call the texts that have no topic, beside topics that may have any name."""

import re
from collections.abc import Iterable


def no_topic_label(names: Iterable[str], usual: str = "No topic") -> str:
    """`names` are those of the topics and groups that it stands among."""
    taken, label = set(map(_letters, names)), usual
    if _letters(label) in taken:
        label = "Untagged texts"
    while _letters(label) in taken:
        label = f"Other {label.lower()}"
    return label


def _letters(name: str) -> str:
    return re.sub(r"\W", "", name).casefold()
