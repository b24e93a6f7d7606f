"""Which of a corpus's words are forms of a seed's word."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property

import regex

from seedtopics.text.stop_words import everyday_words
from seedtopics.text.words import KOREAN_PARTICLES, folded, stem_words

# simplemma's dictionaries, for the languages whose stemmer is missing or parts ordinary forms.
DICTIONARIES = {code: code for code in "ar ca el et fi he hu it pl pt ro sv tr uk".split()} | {"no": "nb"}  # noqa: SIM905
# Conjunctions, prepositions and the article, which are written as part of the next word.
_PREFIXES = {
    "he": regex.compile("ו?(?:כ?ש)?[בכלמ]?ה?"),  # noqa: RUF001
    "ar": regex.compile("[وف]?(?:[بك]?ال|لل|[بل])?"),
}
# English forms that the stemmer parts from their word, by how they end: "grandchildren", "queuing".
_ENGLISH_ENDINGS = {
    "children": "child", "men": "man", "feet": "foot", "teeth": "tooth", "mice": "mouse", "geese": "goose",
    "knives": "knife", "wives": "wife", "shelves": "shelf", "halves": "half", "loaves": "loaf", "scarves": "scarf",
    "thieves": "thief", "buses": "bus", "menus": "menu", "paid": "pay", "ued": "ue", "uing": "ue",
}  # fmt: skip
_ENGLISH_ENDING = regex.compile(rf"({'|'.join(_ENGLISH_ENDINGS)})$")
_LONGEST_PREFIX, _SHORTEST_AFTER_PREFIX = 4, 3
# What the last letter of a Japanese adjective or verb may turn into.
_JAPANESE_ENDINGS = {
    "い": "いくかけさすそ", "う": "うわいえおっ", "く": "くかきけこい", "ぐ": "ぐがぎげごい", "す": "すさしせそ",
    "つ": "つたちてとっ", "ぶ": "ぶばびべぼん", "む": "むまみめもん", "る": "るらりれろったてなまず",
}  # fmt: skip
_INFLECTS = regex.compile(r"\p{Han}\p{Hiragana}+$|\p{Hiragana}{2}い$")
_HANGUL = regex.compile(r"\p{Hangul}+")

_COMPOUNDS = "A seed misses the compounds that it is part of; put * before or after it to find those."
_LIMITS = {
    "zh": "A seed is found inside longer words too; list those that mislead under Exclude. "
    "Simplified and traditional characters don't match each other.",
    "ja": "A seed is found inside longer words too; list those that mislead under Exclude. "
    "Kanji and kana spellings don't match each other, so give both, and leave する off a verb.",
    "ko": "A seed finds the words that begin with it. Give the changed stems of a verb too, such as 느려 for 느리다.",
    **dict.fromkeys(["ar", "fa", "he"], "A seed misses some forms with a possessive; end it with * to find those."),
    **dict.fromkeys(["cs", "lt", "sr"], "A seed misses the forms in which its stem changes; add those as seeds."),
    **dict.fromkeys(["da", "de", "et", "fi", "hu", "nl", "no", "sv"], _COMPOUNDS),
}


def matching_note(language: str) -> str | None:
    """Return a note on what seeds cannot be relied on to find in a language, if it has one."""
    return _LIMITS.get(language)


def _plain_ending(match: regex.Match[str]) -> str:
    return _ENGLISH_ENDINGS[match[1]]


class Forms:
    def __init__(self, vocabulary: Sequence[str], language: str) -> None:
        self._vocabulary, self._language = vocabulary, language

    def of_phrase(self, words: Sequence[str]) -> list[list[int]]:
        """Return the places of each word's forms in the vocabulary. A * at either end stands for any letters."""
        forms = list(map(self._of_word, words))
        if self._language == "ja" and _INFLECTS.search("".join(words)):
            forms[-1] += [id for ending in _JAPANESE_ENDINGS.get(words[-1], "") for id in self._of_word(ending)]
        return [sorted(set(ids)) for ids in forms]

    def _of_word(self, word: str) -> list[int]:
        if "*" in word:
            return self._where(regex.compile(".*".join(map(regex.escape, self._fold(word).split("*")))).fullmatch)
        ids = [id for (key,) in self._keys([word]) for id in self._by_key.get(key, ())]
        return ids + self._korean(word) if _HANGUL.fullmatch(word) else ids

    def _korean(self, word: str) -> list[int]:
        """Return a Korean word's forms. One of one syllable begins too many others, so it takes only particles."""
        if len(word) == 1:
            return self._where(regex.compile(word + f"(?:{KOREAN_PARTICLES})").fullmatch)
        if len(word) > 2 and word.endswith("다"):
            # Letter by letter, 비싸다 begins like 비싼 and 비쌌어요.
            start = unicodedata.normalize("NFD", word[:-2] if len(word) > 3 and word[-2] == "하" else word[:-1])
            return [id for id, other in enumerate(self._letters) if other.startswith(start)]
        return self._where(lambda other: other.startswith(word))

    def _where(self, fits: Callable[[str], object]) -> list[int]:
        return [id for id, word in enumerate(self._folded) if fits(word)]

    def _fold(self, word: str) -> str:
        return folded(word, self._language)

    @cached_property
    def _folded(self) -> list[str]:
        return list(map(self._fold, self._vocabulary))

    @cached_property
    def _letters(self) -> list[str]:
        return [unicodedata.normalize("NFD", word) for word in self._vocabulary]

    @cached_property
    def _by_key(self) -> dict[str, list[int]]:
        readings = [(id, each) for id, word in enumerate(self._vocabulary) for each in self._readings(word)]
        by_key = defaultdict(list)
        for keys in self._keys([reading for _, reading in readings]):
            for (id, _), key in zip(readings, keys, strict=True):
                by_key[key].append(id)
        return by_key

    def _keys(self, words: list[str]) -> list[list[str]]:
        """Return the words' keys under each way of reducing them. Words that share a key are forms of one."""
        keys = [stem_words(words, self._language)]
        if dictionary := DICTIONARIES.get(self._language):
            from simplemma import lemmatize

            lemmas = [lemmatize(word, dictionary, low_memory=True).lower() for word in words]
            # Italian "stato" (state) must not find every form of "essere".
            common, pairs = everyday_words(self._language), zip(words, lemmas, strict=True)
            keys.append([word if lemma in common or lemma.isdigit() else lemma for word, lemma in pairs])
        if self._language == "en":
            keys.append(stem_words([_ENGLISH_ENDING.sub(_plain_ending, word) for word in words], "en"))
        if self._language in ("fr", "tr"):
            # Capitals lose their marks, as in "HOTEL" and "WIFI".
            keys.append(stem_words(list(map(self._fold, words)), self._language))
        return keys

    def _readings(self, word: str) -> list[str]:
        """Return the word, and what it may be with nothing attached. "Disney" finds "Disney+", but "C" not "C++"."""
        if word.endswith("+") and len(name := word.rstrip("+")) > 1:
            return [word, name]
        if prefix := _PREFIXES.get(self._language):
            cuts = range(1, min(_LONGEST_PREFIX, len(word) - _SHORTEST_AFTER_PREFIX) + 1)
            return [word, *(word[cut:] for cut in cuts if prefix.fullmatch(word[:cut]))]
        return [word]
