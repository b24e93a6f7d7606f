"""Finding seed words and exclusion phrases in sentences, whatever their case, ending or hyphens."""

from collections.abc import Iterable

import numpy as np

from seedtopics.codebook.topics import Topic
from seedtopics.text.corpus import Sentences
from seedtopics.text.words import WORD, split_words, stem_words


def find_phrase(sentences: Sentences, phrase: str) -> np.ndarray:
    """The occurrences of a phrase, as (first, last) positions among the sentences' words."""
    words = split_words(phrase)
    spans = [_find_words(sentences, words)]
    if len(words) > 1 and "-" in phrase:
        spans.append(_find_words(sentences, ["".join(words)]))  # "Wi-Fi" finds "wifi"
    if len(words) == 1:
        for cut in range(1, len(words[0])):  # and "wifi" finds "Wi-Fi"
            halves = _find_words(sentences, [words[0][:cut], words[0][cut:]])
            spans.append(halves[sentences.before_hyphen[halves[:, 0]]])
    return np.concatenate(spans)


def _find_words(sentences: Sentences, words: list[str]) -> np.ndarray:
    stems = [sentences.stem_ids.get(stem) for stem in stem_words(words, sentences.language)]
    if None in stems:
        return np.empty((0, 2), dtype=np.int64)
    last = len(stems) - 1
    starts = np.flatnonzero(sentences.word_stems[: max(0, len(sentences.word_stems) - last)] == stems[0])
    for offset, stem in enumerate(stems[1:], start=1):
        starts = starts[sentences.word_stems[starts + offset] == stem]
    starts = starts[sentences.word_sentences[starts] == sentences.word_sentences[starts + last]]
    return np.stack([starts, starts + last], axis=1)


def covered_words(sentences: Sentences, phrases: Iterable[str]) -> np.ndarray:
    """Whether each word is part of one of the phrases."""
    covered = np.zeros(len(sentences.word_ids), dtype=bool)
    for phrase in phrases:
        for first, last in find_phrase(sentences, phrase):
            covered[first : last + 1] = True
    return covered


def match_terms(sentences: Sentences, topic: Topic) -> np.ndarray:
    """Whether each sentence has each of the topic's terms outside its exclusions: (sentences, terms)."""
    excluded = covered_words(sentences, topic.exclude)
    matches = np.zeros((len(sentences), len(topic.terms)), dtype=bool)
    for column, term in enumerate(topic.terms):
        spans = find_phrase(sentences, term)
        matches[sentences.word_sentences[spans[~excluded[spans].any(axis=1), 0]], column] = True
    return matches


def is_bare(sentences: Sentences, topics: Iterable[Topic]) -> np.ndarray:
    """Whether each sentence has no word but the topics' terms and numbers."""
    known = covered_words(sentences, (term for topic in topics for term in topic.terms))
    known |= np.array([word.isdigit() for word in sentences.vocabulary], dtype=bool)[sentences.word_ids]
    return np.bincount(sentences.word_sentences[~known], minlength=len(sentences)) == 0


def has_always_phrase(sentences: Sentences, topics: Iterable[Topic]) -> np.ndarray:
    """Whether each sentence has a phrase that earns each topic's tag by itself: (sentences, topics)."""
    owners = (sentences.word_sentences[covered_words(sentences, topic.always)] for topic in topics)
    return np.stack([np.bincount(rows, minlength=len(sentences)) > 0 for rows in owners], axis=1)


def without_exclusions(sentences: Sentences, topic: Topic) -> dict[int, str]:
    """The sentences that have one of the topic's exclusion phrases, by position, with those cut out."""
    excluded = covered_words(sentences, topic.exclude)
    edited = {}
    for index in np.unique(sentences.word_sentences[excluded]):
        drop = iter(excluded[np.searchsorted(sentences.word_sentences, index) :])
        kept = WORD.sub(lambda word, drop=drop: "" if next(drop) else word[0], sentences.texts[index])
        edited[int(index)] = " ".join(kept.split())
    return edited
