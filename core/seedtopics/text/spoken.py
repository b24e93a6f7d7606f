"""Sentences as the pretrained models are given them. Most of those read every emoji as one unknown sign."""

from collections.abc import Iterable

from seedtopics.text.words import EMOJI, FIRST_RULES, normalise_word, word_pattern


def spoken(sentences: Iterable[str], rules: int) -> list[str]:
    """With each emoji's name in its place."""
    return [text if text.isascii() or not EMOJI.search(text) else spoken_words(text, rules)[0] for text in sentences]


def spoken_words(sentence: str, rules: int) -> tuple[str, list[tuple[int, int]]]:
    """The same, and where each of the sentence's words lies in it."""
    said, spans, end = "", [], 0
    for word in word_pattern(rules).finditer(sentence):
        said += sentence[end : word.start()]
        name = word[0] if rules == FIRST_RULES or not EMOJI.fullmatch(word[0]) else f" {_name(word[0])} "
        spans.append((len(said), len(said) + len(name)))
        said, end = said + name, word.end()
    return said + sentence[end:], spans


def _name(sign: str) -> str:
    from emoji import demojize

    return demojize(normalise_word(sign), delimiters=("", "")).replace("_", " ")
