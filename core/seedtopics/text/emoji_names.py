"""Writing out the names of emoji, since most pretrained models read every emoji as one unknown sign."""

from collections.abc import Iterable

from seedtopics.text.words import EMOJI, WORD, normalise_word


def name_emoji(sentences: Iterable[str]) -> list[str]:
    """Return the sentences with each emoji's name in its place."""
    return [text if text.isascii() or not EMOJI.search(text) else named_with_spans(text)[0] for text in sentences]


def named_with_spans(sentence: str) -> tuple[str, list[tuple[int, int]]]:
    """Return a sentence with its emoji named, and where each of its words then lies."""
    named, spans, end = "", [], 0
    for word in WORD.finditer(sentence):
        named += sentence[end : word.start()]
        name = f" {_name(word[0])} " if EMOJI.fullmatch(word[0]) else word[0]
        spans.append((len(named), len(named) + len(name)))
        named, end = named + name, word.end()
    return named + sentence[end:], spans


def _name(sign: str) -> str:
    from emoji import demojize

    return demojize(normalise_word(sign), delimiters=("", "")).replace("_", " ")
