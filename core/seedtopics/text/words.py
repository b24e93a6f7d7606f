"""Words and their stems. Texts and seeds go through the same functions, so that they match."""

import unicodedata
import warnings
from collections.abc import Sequence

import numpy as np
import regex

from seedtopics.errors import SeedtopicsError

# Scripts without spaces are matched character by character. Currency signs and emoji count as words.
_SINGLE = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Sc}\p{Emoji_Presentation}"
WORD = regex.compile(rf"[{_SINGLE}]|[[\p{{L}}\p{{M}}\p{{N}}]--[{_SINGLE}\ufe0f]]+", regex.VERSION1)
_NEGATION = regex.compile(
    r"\b(?:not|no|never|nothing|none|nobody|neither|nor|without|hardly|barely|cannot|\w+n['’]t"
    r"|(?:is|was|were|are|do|does|did|would|could|ca|wo)nt)\b",
    regex.IGNORECASE,
)

LANGUAGES = {
    "en": "English", "ar": "Arabic", "ca": "Catalan", "zh": "Chinese", "cs": "Czech", "da": "Danish",
    "nl": "Dutch", "et": "Estonian", "fi": "Finnish", "fr": "French", "de": "German", "el": "Greek",
    "he": "Hebrew", "hi": "Hindi", "hu": "Hungarian", "id": "Indonesian", "it": "Italian", "ja": "Japanese",
    "ko": "Korean", "lt": "Lithuanian", "no": "Norwegian", "fa": "Persian", "pl": "Polish", "pt": "Portuguese",
    "ro": "Romanian", "ru": "Russian", "sr": "Serbian", "es": "Spanish", "sv": "Swedish", "tr": "Turkish",
    "uk": "Ukrainian", "vi": "Vietnamese",
}  # fmt: skip


def check_language(code: str) -> str:
    """The ISO 639-1 code of a supported language, from "de", "DE" or "de-AT"."""
    language = regex.split("[-_]", code.strip().lower())[0]
    if language not in LANGUAGES:
        raise SeedtopicsError(f"The language “{code}” is not supported; use one of {', '.join(sorted(LANGUAGES))}.")
    return str(language)


def normalise_word(word: str) -> str:
    return unicodedata.normalize("NFKC", word).lower()


def are_negations(text: str) -> list[bool]:
    """For each of the text's words, whether it is an English negation or part of one, as "didn't" has two."""
    negations = [match.span() for match in _NEGATION.finditer(text)]
    return [any(start <= word.start() < end for start, end in negations) for word in WORD.finditer(text)]


def split_words(text: str) -> list[str]:
    return [normalise_word(word) for word in WORD.findall(text)]


def stem_words(words: Sequence[str], language: str) -> list[str]:
    """Snowball stems, or the words themselves in a language that has no stemmer."""
    import Stemmer

    if language == "en":
        # English writers spell "café" both ways. Elsewhere an accent makes another word.
        words = [word if word.isascii() else _without_accents(word) for word in words]
    algorithm = LANGUAGES[language].lower()
    if algorithm not in Stemmer.algorithms():
        return list(words)
    return list(Stemmer.Stemmer(algorithm, 0).stemWords(words))


def parts_of_speech(words: Sequence[str]) -> list[str]:
    """Each English word's commonest Penn Treebank tag."""
    from textblob.en import parser

    with warnings.catch_warnings(action="ignore", category=ResourceWarning):
        return [part for _, part in parser.find_tags(list(words))]


def is_noun_or_adjective(words: Sequence[str]) -> list[bool]:
    return [part.startswith(("NN", "JJ")) for part in parts_of_speech(words)]


def best_words(merit: np.ndarray, count: int) -> list[int]:
    """The places in a vocabulary of up to this many words with a merit above 0, the highest first."""
    return [int(place) for place in np.argsort(-merit, kind="stable")[:count] if merit[place] > 0]


def _without_accents(word: str) -> str:
    return str(regex.sub(r"(?<=\p{Latin})\p{M}+", "", unicodedata.normalize("NFD", word)))
