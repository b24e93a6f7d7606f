"""NETL's first step: retrieving candidate labels by their embeddings."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations

import numpy as np

from seedtopics.naming.names import name_stems
from seedtopics.naming.phrases import MOST_WORDS, Phrases
from seedtopics.naming.topic_terms import TopicTerms
from seedtopics.text.words import parts_of_speech, split_words

Embed = Callable[[Sequence[str]], np.ndarray]

CANDIDATES = 100
_TERMS = 100
_EQUALISED = 5
_MOST_PHRASES = 2500
_PAIRED_TERMS = 4
_SENTENCES_FOR_A_THIRD_USE = 4000


def usable_titles(titles: Mapping[str, float]) -> dict[str, float]:
    """Return the titles of up to four words, in lower case and without brackets, unless they are only stop words."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    usable: dict[str, float] = {}
    for title, rank in titles.items():
        words = split_words(label := " ".join(re.sub(r"\(.*?\)", "", title.replace("_", " ")).lower().split()))
        if len(words) <= MOST_WORDS and any(word not in ENGLISH_STOP_WORDS and not word.isdigit() for word in words):
            usable[label] = float(np.fmax(rank, usable.get(label, np.nan)))
    return usable


def common_phrases(phrases: Phrases) -> list[str]:
    """Return the phrases that are used often. A rare one is mostly an accident of word order."""
    fewest = 2 + math.log2(max(1, phrases.sentences.shape[1] / _SENTENCES_FOR_A_THIRD_USE))
    return [text for text, uses in zip(phrases.texts[:_MOST_PHRASES], phrases.uses, strict=False) if uses >= fewest]


def term_candidates(topic: TopicTerms, language: str, paired: bool) -> list[str]:
    """Return the topic's first nouns, and perhaps pairs of them, such as "size and fit". They need no corpus."""
    terms = topic.top(10)
    if language != "en":
        return terms
    nouns = [term for term, part in zip(terms, parts_of_speech(terms), strict=True) if part.startswith("NN")]
    pairs = combinations([term for term in nouns if " " not in term][:_PAIRED_TERMS], 2) if paired else ()
    return [*(nouns or terms), *(f"{a} and {b}" for a, b in pairs if name_stems(a) != name_stems(b))]


def topic_direction(topic: TopicTerms, embed: Embed) -> np.ndarray:
    """Return a vector whose product with a label's embedding is the weighted sum of its cosines to the terms."""
    weights = topic.probabilities[:_TERMS].copy()
    # Otherwise the first term would decide alone.
    weights[:_EQUALISED] = weights[:_EQUALISED].mean()
    return weights @ embed(topic.top(_TERMS))


def retrieve(
    topic: TopicTerms, pool: Sequence[str], vectors: np.ndarray, from_terms: Sequence[str], embed: Embed
) -> list[str]:
    """Return the best labels from a pool that all topics share, which has these `vectors`, and from the topic's own."""
    direction, labels = topic_direction(topic, embed), [*pool, *from_terms]
    scores = np.concatenate([vectors @ direction, embed(from_terms) @ direction])
    best = np.argsort(-scores, kind="stable")[: 2 * CANDIDATES]
    return list(dict.fromkeys(labels[place] for place in best))[:CANDIDATES]
