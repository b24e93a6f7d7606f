"""Splitting a text into the sentences that are scored."""

import math
import re
from itertools import pairwise

from seedtopics.text.words import WORD

# Longer runs are cut, so that nothing falls past the encoder's input limit.
MAX_SENTENCE_WORDS = 80

# Ends that the splitter misses: a missing space ("ok.Bed") and HTML line breaks.
_MISSED_END = re.compile(r"(?<=[a-z]{2}[.!?])(?=[A-Z][a-z ])|<br ?/?>")
# A line break before a lower-case letter is a wrapped line, unless the line is too short to have wrapped.
_WRAPPED_LINE = re.compile(r"(?<=[^\n]{60})\n(?= *[a-z])")


def split_sentences(text: str, language: str) -> list[str]:
    """A text's sentences, with spacing tidied. A text with no word in it has none."""
    import sentencex

    lines = _MISSED_END.sub("\n", _WRAPPED_LINE.sub(" ", "\n".join(text.splitlines()))).split("\n")
    tidy = (" ".join(line.split()) for line in lines)
    return [piece for line in tidy for sentence in sentencex.segment(language, line) for piece in _cut(sentence)]


def _cut(sentence: str) -> list[str]:
    if len(sentence) <= MAX_SENTENCE_WORDS:
        return [sentence.strip()] if WORD.search(sentence) else []
    starts = [word.start() for word in WORD.finditer(sentence)]
    if not starts:
        return []
    size = math.ceil(len(starts) / math.ceil(len(starts) / MAX_SENTENCE_WORDS))
    cuts = [0, *starts[size::size], len(sentence)]
    return [sentence[start:end].strip() for start, end in pairwise(cuts)]
