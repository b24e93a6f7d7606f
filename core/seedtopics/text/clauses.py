"""Splitting a sentence where its subject or its opinion may change."""

import re

from seedtopics.text.words import WORD, split_words

# Punctuation counts in every language, and the words are English.
_TURN = re.compile(
    r"\s*(?:;|:\s|\.\.+|…|\s[-–]+\s|--|—|；)\s*"  # noqa: RUF001
    r"|,?\s+(?=(?:but|although|though|however|yet|while|whereas|except|despite)\b)",
    re.IGNORECASE,
)
_JOINT = re.compile(r",\s+(?:and\s)?|\s+(?:and|&|with)\s+|，", re.IGNORECASE)  # noqa: RUF001
_FILLERS = {"the", "a", "our", "my", "their", "but", "both", "however"}


def split_clauses(sentence: str) -> list[list[str]]:
    """The sentence's turns, such as before and after "but", each as pieces that may or may not stand alone."""
    return [_pieces(turn) for turn in _TURN.split(sentence) if WORD.search(turn)]


def _pieces(turn: str) -> list[str]:
    pieces, start = [], 0
    for joint in _JOINT.finditer(turn):
        # In "the food and service were great", the lone noun shares the opinion that follows.
        before = [word for word in split_words(turn[start : joint.start()]) if word not in _FILLERS]
        if len(before) >= 2 and len(split_words(turn[joint.end() :])) >= 2:
            pieces.append(turn[start : joint.end()])
            start = joint.end()
    return [*pieces, turn[start:]]


def join_pieces(pieces: list[str]) -> str:
    return re.sub(r"[,，\s]*(?:\s(?:and|&|with))?\s*$", "", "".join(pieces), flags=re.IGNORECASE)  # noqa: RUF001
