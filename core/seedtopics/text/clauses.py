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
_LIST_MARK = re.compile(r"\s*[,;•·]\s+|\s+[-–/]\s+")
_FEWEST_ITEMS, _MOST_ITEM_WORDS = 3, 4
_PUNCTUATION = re.compile(r"[.!?,;:](?!\d)")
_BEFORE_A_NAME = set(
    "a an the of to in on at by for from with near and or but is was are were our my called like than".split()  # noqa: SIM905
)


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


def split_run_on(sentence: str, language: str) -> list[str]:
    """The remarks of a list, or of an answer that has capitals in place of full stops. Others stay whole."""
    if len(items := _LIST_MARK.split(sentence)) >= _FEWEST_ITEMS and _stand_alone(items):
        return items
    # German nouns have capitals wherever they stand.
    if language == "de" or _PUNCTUATION.search(sentence):
        return [sentence]
    remarks: list[list[str]] = [[]]
    words = sentence.split()
    for place, word in enumerate(words):
        remark = remarks[-1]
        is_capital = word[0].isupper() and word[1:].islower() and not word.startswith(("I'", "I’"))
        could_end = len(remark) >= 2 and remark[-1].islower() and remark[-1] not in _BEFORE_A_NAME
        if is_capital and could_end and place + 1 < len(words):
            remarks.append([])
        remarks[-1].append(word)
    return [" ".join(remark) for remark in remarks]


def _stand_alone(items: list[str]) -> bool:
    """In "Food, drinks, and decor were great", the lone words lean on the last item."""
    lengths = [len(split_words(item)) for item in items]
    return set(lengths) == {1} or 2 <= min(lengths) <= max(lengths) <= _MOST_ITEM_WORDS
