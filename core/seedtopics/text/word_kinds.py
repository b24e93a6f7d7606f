"""Which of a corpus's words name things, which describe them, and which are forms of one word."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np

from seedtopics.text.corpus import Sentences
from seedtopics.text.stop_words import is_content_word
from seedtopics.text.words import normalise_word, parts_of_speech, stem_words, word_polarities, word_spans

_DETERMINERS = {"the", "a", "an", "my", "our", "their", "its", "your", "of"}
_BEFORE_A_VERB = {"i", "we", "you", "they", "to", "will", "would", "not", "t", "really"}
# Nouns and adjectives that fit any subject, and what is left of contractions.
_EMPTY = {
    "thing", "things", "lot", "lots", "bit", "way", "ways", "kind", "sort", "time", "times", "people", "something",
    "anything", "nothing", "everything", "someone", "anyone", "everyone", "one", "ones", "right", "overall", "other",
    "others", "same", "such", "own", "few", "several", "much", "little", "next", "last", "second", "able", "whole",
    "thanks", "yes", "okay", "etc", "fact", "part", "didn", "don", "doesn", "wasn", "weren", "isn", "aren", "couldn",
    "wouldn", "shouldn", "haven", "hasn", "hadn", "won", "cannot", "dont", "didnt", "while", "tad", "plus",
}  # fmt: skip
_KIN = {
    "husband", "wife", "partner", "son", "daughter", "mum", "mom", "mother", "dad", "father", "sister", "brother",
    "boyfriend", "girlfriend", "hubby", "grandson", "granddaughter",
}  # fmt: skip
# The part of a word's uses that follow "this" or "these", from which it names the very thing that is reviewed.
_POINTED_AT, _FEWEST_POINTINGS = 0.12, 4
_CAPITALISED = 0.6
# What a dictionary leaves of Japanese endings.
_ENDING = re.compile("[\u3041-\u3096]{1,2}")
# TextBlob's polarity, from −1 to 1, past which an adjective, or a noun, is an opinion and no longer a subject.
_OPINION, _STRONG_OPINION = 0.15, 0.5


@dataclass(frozen=True)
class WordKinds:
    """One entry for each word of the vocabulary. `usual_forms` is the id of its commonest singular or plural."""

    nouns: np.ndarray
    adjectives: np.ndarray
    usual_forms: np.ndarray

    @classmethod
    def of(cls, sentences: Sentences) -> Self:
        """Outside English, every word but a stop word counts as a noun, and words with one stem as one."""
        words, counts = sentences.vocabulary, np.bincount(sentences.word_ids, minlength=len(sentences.vocabulary))
        stems = stem_words(words, sentences.language)
        if sentences.language != "en":
            nouns = np.array(is_content_word(words, sentences.language), dtype=bool)
            nouns &= np.array([not _ENDING.fullmatch(word) for word in words], dtype=bool)
            return cls(nouns, np.zeros_like(nouns), _commonest(stems, counts))
        parts = np.array(parts_of_speech(words), dtype=str)
        usable = np.array([len(word) > 2 and word.isalpha() and word not in _EMPTY for word in words], dtype=bool)
        # The lexicon has one part of speech a word, so the corpus settles "the fit" and "I love".
        named, done = (
            _uses_after(sentences, preceding) / counts.clip(min=1) for preceding in (_DETERMINERS, _BEFORE_A_VERB)
        )
        nouns = np.char.startswith(parts, "NN") & (done < 0.3 + named)
        nouns |= np.isin(parts, ["VB", "VBP", "VBG"]) & (named > 0.12)
        adjectives, opinions = parts == "JJ", abs(word_polarities(words))
        plurals = [f"{stem} {word.removesuffix('ies').rstrip('esy')}" for stem, word in zip(stems, words, strict=True)]
        return cls(
            nouns & usable & (opinions < _STRONG_OPINION),
            adjectives & usable & (opinions < _OPINION),
            _commonest(plurals, counts),
        )


def are_reviewed_or_kin(sentences: Sentences) -> np.ndarray:
    """Whether each word says what is reviewed ("this dress") or who came along ("my daughter"), and no more."""
    if sentences.language != "en":
        return np.zeros(len(sentences.vocabulary), dtype=bool)
    stems = np.array([sentences.stem_ids[stem] for stem in stem_words(sentences.vocabulary, "en")], dtype=np.int64)
    pointings = np.bincount(stems, _uses_after(sentences, {"this", "these"}))
    is_thing = pointings >= np.maximum(_FEWEST_POINTINGS, _POINTED_AT * np.bincount(sentences.word_stems))
    return is_thing[stems] | np.isin(sentences.vocabulary, list(_KIN))


def _uses_after(sentences: Sentences, before: set[str]) -> np.ndarray:
    is_before = np.array([word in before for word in sentences.vocabulary], dtype=bool)[sentences.word_ids[:-1]]
    return np.bincount(sentences.word_ids[1:], is_before, len(sentences.vocabulary))


def _commonest(families: list[str], counts: np.ndarray) -> np.ndarray:
    best = {families[id]: id for id in np.argsort(counts, kind="stable")}
    return np.array([best[family] for family in families], dtype=np.int64)


def are_proper(sentences: Sentences) -> np.ndarray:
    """Whether each word mostly has a capital inside a sentence, as brands and places do. German nouns all have one."""
    capitals, uses = Counter[str](), Counter[str]()
    for text in sentences.texts if sentences.language != "de" else ():
        for start, end in list(word_spans(text, sentences.whole_words))[1:]:
            word = normalise_word(text[start:end], sentences.language)
            uses[word] += 1
            capitals[word] += text[start].isupper()
    return np.array([capitals[word] > _CAPITALISED * uses[word] for word in sentences.vocabulary], dtype=bool)
