"""Finding seed words and exclusion phrases in sentences, whatever their case, ending or hyphens."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
import regex

from seedtopics.codebook.topics import Topic
from seedtopics.text.corpus import Sentences
from seedtopics.text.words import EMOJI, UNSPACED, WORD, normalise_word, word_spans

# A * stands for letters in "salar*", but not in "5*", "A*" or "f**k".
_OPEN_END = regex.compile(r"(?<=\p{L}\p{L}|[^\x00-\x7f])\*(?![*\w])")
_OPEN_START = regex.compile(r"(?<![*\w])\*\p{L}")
# Signs that are punctuation elsewhere, as in ".NET", "#fail", "A-" and "5*".
_SIGNED = regex.compile(r"^[.#@]\p{L}+|\b[A-Za-z]{1,2}-$|\b(?:[A-Za-z]|\d+)\*$")
_NO_WORD_ENDS = regex.compile(rf"{UNSPACED.pattern}|\p{{Hangul}}")


def find_phrase(sentences: Sentences, phrase: str) -> np.ndarray:
    """Return the occurrences of a phrase, as (first, last) positions among the sentences' words."""
    words = phrase_words(sentences, phrase)
    spans = [_find_words(sentences, words)]
    if len(words) > 1 and "-" in phrase:
        spans.append(_find_words(sentences, ["".join(words)]))  # "Wi-Fi" finds "wifi"
    if len(words) == 1 and "*" not in words[0]:
        for cut in range(1, len(words[0])):  # and "wifi" finds "Wi-Fi"
            halves = _find_words(sentences, [words[0][:cut], words[0][cut:]])
            spans.append(halves[sentences.before_hyphen[halves[:, 0]]])
    found = np.concatenate(spans)
    if signed := _SIGNED.search(phrase):
        texts = (sentences.texts[row].casefold() for row in sentences.word_sentences[found[:, 0]])
        return found[np.array([signed[0].casefold() in text for text in texts], dtype=bool)]
    return found


def phrase_words(sentences: Sentences, phrase: str) -> list[str]:
    """Cut as the sentences are, each with any * that stands for letters."""
    words = []
    for start, end in word_spans(phrase, sentences.whole_words):
        before = "*" if start and _OPEN_START.match(phrase, start - 1) else ""
        after = "*" if _OPEN_END.match(phrase, end) else ""
        words.append(before + normalise_word(phrase[start:end], sentences.language) + after)
    return words


def _find_words(sentences: Sentences, words: list[str]) -> np.ndarray:
    if not words or not all(forms := sentences.forms.of_phrase(words)):
        return np.empty((0, 2), dtype=np.int64)
    starts, last = sentences.places(forms[0]), len(forms) - 1
    starts = starts[starts + last < len(sentences.word_ids)]
    for offset, ids in enumerate(forms[1:], start=1):
        starts = starts[np.isin(sentences.word_ids[starts + offset], ids)]
    starts = starts[sentences.word_sentences[starts] == sentences.word_sentences[starts + last]]
    return np.stack([starts, starts + last], axis=1)


def as_written(sentences: Sentences, term: str) -> str:
    """Return the term, or for one with a wildcard the commonest words that it finds, which an encoder can read."""
    if "*" not in "".join(phrase_words(sentences, term)):
        return term
    spans = (sentences.word_ids[first : last + 1] for first, last in find_phrase(sentences, term))
    found = Counter(" ".join(sentences.vocabulary[id] for id in ids) for ids in spans)
    return max(sorted(found), key=found.__getitem__, default=term.replace("*", ""))


def covered_words(sentences: Sentences, phrases: Iterable[str]) -> np.ndarray:
    """Return whether each word is part of one of the phrases."""
    covered = np.zeros(len(sentences.word_ids), dtype=bool)
    for phrase in phrases:
        for first, last in find_phrase(sentences, phrase):
            covered[first : last + 1] = True
    return covered


def _excluded_words(sentences: Sentences, topic: Topic, others: Iterable[Topic]) -> np.ndarray:
    """Return whether each word is in an exclusion, or in another topic's term that would be mistaken for this one's.

    Where no space ends a word, 印度 (India) is found in 印度尼西亚 (Indonesia). So is "Disney" in "Disney+".
    """
    excluded, terms = covered_words(sentences, topic.exclude), [term.casefold() for term in topic.terms]
    unbounded = list(filter(_NO_WORD_ENDS.search, terms))
    longer = [
        term
        for term in {term.casefold() for other in others for term in other.terms if " " not in term} - {*terms}
        if term.rstrip("+") in terms or any(shorter in term for shorter in unbounded)
    ]
    if not longer:
        return excluded
    longest = (term for term in terms if any(other in term for other in longer))
    return excluded | covered_words(sentences, longer) & ~covered_words(sentences, longest)


def match_terms(sentences: Sentences, topic: Topic, others: Iterable[Topic] = ()) -> np.ndarray:
    """Return whether each sentence has each of the topic's terms outside its exclusions: (sentences, terms)."""
    excluded = _excluded_words(sentences, topic, others)
    matches = np.zeros((len(sentences), len(topic.terms)), dtype=bool)
    for column, term in enumerate(topic.terms):
        spans = find_phrase(sentences, term)
        matches[sentences.word_sentences[spans[~excluded[spans].any(axis=1), 0]], column] = True
    return matches


def is_bare(sentences: Sentences, topics: Iterable[Topic]) -> np.ndarray:
    """Return whether each sentence has no word but the topics' terms, numbers and emoji."""
    terms = {term for topic in topics for term in topic.terms}
    # Nor can an encoder tell "F" from "F#", or "Disney" from "Disney+".
    known = covered_words(sentences, terms | {term.rstrip("+#") for term in terms})
    # To an encoder, a thumb down is much like a thumb up.
    signs = [word.isdigit() or EMOJI.match(word) for word in sentences.vocabulary]
    known |= np.array(list(map(bool, signs)), dtype=bool)[sentences.word_ids]
    return np.bincount(sentences.word_sentences[~known], minlength=len(sentences)) == 0


def has_always_phrase(sentences: Sentences, topics: Iterable[Topic]) -> np.ndarray:
    """Return whether each sentence has a phrase that earns each topic's tag by itself: (sentences, topics)."""
    owners = (sentences.word_sentences[covered_words(sentences, topic.always)] for topic in topics)
    return np.stack([np.bincount(rows, minlength=len(sentences)) > 0 for rows in owners], axis=1)


def without_exclusions(sentences: Sentences, topic: Topic, others: Iterable[Topic] = ()) -> dict[int, str]:
    """Return the sentences that have one of the topic's exclusion phrases, by position, with those cut out."""
    excluded = _excluded_words(sentences, topic, others)
    edited = {}
    for index in np.unique(sentences.word_sentences[excluded]):
        drop = iter(excluded[np.searchsorted(sentences.word_sentences, index) :])
        kept = WORD.sub(lambda word, drop=drop: "" if next(drop) else word[0], sentences.texts[index])
        edited[int(index)] = " ".join(kept.split())
    return edited
