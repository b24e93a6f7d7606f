"""Splitting a text into the sentences that are scored."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise

from seedtopics.text.markup import readable
from seedtopics.text.words import WORD

# Longer runs are cut, so that nothing falls past the encoder's input limit.
MAX_SENTENCE_WORDS = 80

# Ends that the splitter misses: a missing space ("ok.Bed") and HTML line breaks.
_MISSED_END = re.compile(r"(?<=[a-z]{2}[.!?])(?=[A-Z][a-z ])|<br ?/?>")
# A line break before a lower-case letter is a wrapped line, unless the line is too short to have wrapped.
_WRAPPED_LINE = re.compile(r"(?<=[^\n]{60})\n(?= *[a-z])")
# The splitter never cuts between two of these, which may be inch marks or smileys, or hold a whole review.
# Apostrophes and other brackets are left. A pattern that starts with its signs is searched far faster.
_ENCLOSING = re.compile(r"""["“”„«»‹›「」『』'‘’‚`()](?<!\w['‘’`](?=\w))(?<![^:;-][()])(?<!^[()])""")  # noqa: RUF001
_DOT_OF_A_NAME = re.compile(r"\.(?<!\S\.)(?=(?i:net)\b)")
_CLOSING = re.compile(r"(?:[^\s“„«‹「『]| »)*")  # noqa: RUF001


def split_sentences(text: str, language: str) -> list[str]:
    """Return a text's sentences, with spacing tidied. A text with no word in it has none."""
    lines = _MISSED_END.sub("\n", _WRAPPED_LINE.sub(" ", "\n".join(readable(text).splitlines()))).split("\n")
    tidy = (" ".join(line.split()) for line in lines)
    return [piece for line in tidy for sentence in _segment(language, line) for piece in _cut(sentence)]


def _segment(language: str, line: str) -> Iterator[str]:
    for sentence in _cut_as(language, line, _DOT_OF_A_NAME.sub("x", line)):
        bare, marks = _ENCLOSING.subn(" ", _DOT_OF_A_NAME.sub("x", sentence))
        yield from _cut_as(language, sentence, bare) if marks else [sentence]


def _cut_as(language: str, line: str, bare: str) -> Iterator[str]:
    """Cut the line where the splitter cuts a copy in which some signs are hidden."""
    import sentencex

    start = end = 0
    for place, sentence in enumerate(filter(None, map(str.strip, sentencex.segment(language, bare)))):
        first = bare.index(sentence, end)
        closing = _CLOSING.match(line, end, first)
        cut = closing.end() if closing else end
        # In 'He said "wow!" and left', the sentence goes on.
        if place and not (cut > end and sentence[0].islower()):
            yield line[start:cut]
            start = cut
        end = first + len(sentence)
    yield line[start:]


def _cut(sentence: str) -> list[str]:
    if len(sentence) <= MAX_SENTENCE_WORDS:
        return [sentence.strip()] if WORD.search(sentence) else []
    starts = [word.start() for word in WORD.finditer(sentence)]
    if not starts:
        return []
    size = math.ceil(len(starts) / math.ceil(len(starts) / MAX_SENTENCE_WORDS))
    cuts = [0, *starts[size::size], len(sentence)]
    return [sentence[start:end].strip() for start, end in pairwise(cuts)]
