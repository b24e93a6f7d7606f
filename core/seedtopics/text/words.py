"""Words and their stems. Texts and seeds go through the same functions, so that they match."""

import unicodedata
import warnings
from collections.abc import Iterator, Sequence

import numpy as np
import regex

from seedtopics.errors import SeedtopicsError

# Scripts without spaces are matched character by character. Currency signs and emoji count as words.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\u30fc\uff70"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}\p{{Hangul}}\ufe0e\ufe0f]]"
# Legal signs, arrows and bullets are punctuation, unless they are drawn as pictures.
_PICTURE = r"[\p{Emoji_Presentation}[\p{Extended_Pictographic}--[©®™‼⁉\u2190-\u21ff\u25a0-\u25ff]]]"
_EMOJI = rf"(?={_PICTURE}|\p{{Extended_Pictographic}}\ufe0f)\X"
_APOSTROPHE = rf"['’](?<=\p{{Cyrillic}}.)(?=\p{{Cyrillic}}){_LETTER}+"
# As in C++, S24+ and F#.
_SIGNS = rf"(?:[+\uff0b](?<=\p{{L}}\d*.)[+\uff0b]*+|[#\uff03](?<=(?<!{_LETTER})\p{{L}}.))(?![{_LETTER}--\p{{N}}])"
WORD = regex.compile(
    rf"{_LETTER}+(?:{_APOSTROPHE}|{_SIGNS})?|[{_UNSPACED}][\u3099\u309a\uff9e\uff9f]?|\p{{Hangul}}+|\p{{Sc}}|{_EMOJI}",
    regex.VERSION1,
)
EMOJI = regex.compile(_EMOJI, regex.VERSION1)
UNSPACED = regex.compile(rf"[{_UNSPACED}\u3099\u309a\uff9e\uff9f]+")
_WORD_OR_RUN = regex.compile(f"({UNSPACED.pattern})|{WORD.pattern}", regex.VERSION1)
# Skin tones and the signs that choose how an emoji is drawn, and letters that keyboards type in two ways.
_SAME_LETTERS = dict.fromkeys([0xFE0E, 0xFE0F, *range(0x1F3FB, 0x1F400)]) | str.maketrans("İ’\u02bc", "i''")
KOREAN_PARTICLES = (
    "들?(?:에서|에게|한테|으로|이랑|까지|부터|보다|처럼|마다|밖에|이나|[에로과와랑만])?"
    "(?:[이가은는을를도의만]|입니다|이에요|예요|이었어요|이다|이고|인데)?"
)
_KOREAN_WORD = regex.compile(rf"(\p{{Hangul}}{{2,}}?){KOREAN_PARTICLES}")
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
    """Return the ISO 639-1 code of a supported language, from "de", "DE" or "de-AT"."""
    language = regex.split("[-_]", code.strip().lower())[0]
    if language not in LANGUAGES:
        raise SeedtopicsError(f"The language “{code}” is not supported; use one of {', '.join(sorted(LANGUAGES))}.")
    return str(language)


def word_spans(text: str, whole: bool = False) -> Iterator[tuple[int, int]]:
    """Yield each word's span. Chinese and Japanese go by character, or with `whole` by a dictionary's words."""
    for match in (_WORD_OR_RUN if whole else WORD).finditer(text):
        if whole and match[1]:
            from icu4py.breakers import WordBreaker

            start = match.start()
            for word in WordBreaker(match[1], "zh"):
                yield start, (start := start + len(word))
        else:
            yield match.span()


def join_words(words: Sequence[str]) -> str:
    return ("" if all(map(UNSPACED.fullmatch, words)) else " ").join(words)


def normalise_word(word: str, language: str = "en") -> str:
    word = unicodedata.normalize("NFKC", word)
    word = word.replace("I", "\u0131") if language == "tr" else word
    word = word if word.isascii() else word.translate(_SAME_LETTERS) or word
    return word.lower()


def folded(word: str, language: str) -> str:
    """Drop the marks that a language's writers may leave off, as in "cafe". Elsewhere a mark makes another word."""
    if language == "tr":
        return word.replace("\u0131", "i")
    return _without_accents(word) if language in ("en", "fr") and not word.isascii() else word


def are_negations(text: str) -> list[bool]:
    """Return whether each of the text's words is an English negation or part of one, as "didn't" has two."""
    negations = [match.span() for match in _NEGATION.finditer(text)]
    return [any(start <= first < end for start, end in negations) for first, _ in word_spans(text)]


def split_words(text: str, language: str = "en") -> list[str]:
    return [normalise_word(word, language) for word in WORD.findall(text)]


def stem_words(words: Sequence[str], language: str) -> list[str]:
    """Return Snowball stems, Korean words without their particles, or else the words themselves."""
    import Stemmer

    if language == "en":
        words = [folded(word, language) for word in words]
    if language == "ko":
        return [match[1] if (match := _KOREAN_WORD.fullmatch(word)) else word for word in words]
    algorithm = LANGUAGES[language].lower()
    if algorithm not in Stemmer.algorithms():
        return list(words)
    stems = list(Stemmer.Stemmer(algorithm, 0).stemWords(words))
    if language == "en":
        return stems
    # Cut down to one letter, Turkish "oda" (room) would be "o" (it).
    return [stem if len(stem) > 1 else word for word, stem in zip(words, stems, strict=True)]


def parts_of_speech(words: Sequence[str]) -> list[str]:
    """Return each English word's commonest Penn Treebank tag."""
    from textblob.en import parser

    with warnings.catch_warnings(action="ignore", category=ResourceWarning):
        return [part for _, part in parser.find_tags(list(words))]


def word_polarities(words: Sequence[str]) -> np.ndarray:
    """Return each English word's polarity, from -1 for blame to 1 for praise."""
    from textblob.en import sentiment

    with warnings.catch_warnings(action="ignore", category=ResourceWarning):
        return np.array([sentiment[word][None][0] if word in sentiment else 0 for word in words], dtype=float)


def is_noun_or_adjective(words: Sequence[str]) -> list[bool]:
    return [part.startswith(("NN", "JJ")) for part in parts_of_speech(words)]


def best_words(merit: np.ndarray, count: int) -> list[int]:
    """Return the places in a vocabulary of up to this many words with a merit above 0, the highest first."""
    return [int(place) for place in np.argsort(-merit, kind="stable")[:count] if merit[place] > 0]


def _without_accents(word: str) -> str:
    return str(regex.sub(r"(?<=\p{Latin})\p{M}+", "", unicodedata.normalize("NFD", word)))
