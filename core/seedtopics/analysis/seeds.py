"""Help with seed words: which to add, which to doubt, and how each does against checks."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from seedtopics.analysis.accuracy.truth import Truth
from seedtopics.analysis.findings.associations import pairs
from seedtopics.analysis.intervals import wilson
from seedtopics.codebook.matching import covered_words, match_terms
from seedtopics.codebook.seed_index import SeedIndex, SeedMatches
from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.text.words import best_words, is_content_word, split_words, stem_words

_FEWEST_USES = 3
# Shares of all sentences above which a seed is too broad; a stop word, such as "good", is so sooner.
_BROAD, _BROAD_FOR_A_STOP_WORD = 0.2, 0.04
# Of the texts that either of two topics has, the share that both have.
_COINCIDING = 0.7
_FEWEST_TO_JUDGE = 20


@dataclass(frozen=True)
class SeedRecord:
    """Of the checked texts that a term matches, how many have its topic."""

    term: str
    right: int
    matched: int


def suggest_seeds(
    index: SeedIndex, codebook: Codebook, evidence: Mapping[str, Collection[str]], count: int
) -> dict[str, list[SeedMatches]]:
    """By topic id, the words that are commonest, and most particular, to the sentences that earned its tags."""
    earned = np.array([[text in evidence.get(id, ()) for text in index.sentences.texts] for id in codebook.ids]).T
    uses = index.stems.getnnz(axis=0)[:, None]
    usual = earned.mean(axis=0)
    lift = (wilson(index.stems.T @ earned.astype(np.float32), uses).low - usual) / (1 - usual).clip(min=1e-9)
    merit = lift.clip(min=0) ** 2 * np.log(uses) * (_could_be_seeds(index, codebook)[:, None] & (uses >= _FEWEST_USES))
    # A word is offered to one topic only.
    merit *= merit == merit.max(axis=1, keepdims=True)
    return {
        id: [index.stem_matches(stem, earned[:, column]) for stem in best_words(merit[:, column], count)]
        for column, id in enumerate(codebook.ids)
    }


def seed_records(index: SeedIndex, topic: Topic, truth: Truth) -> list[SeedRecord]:
    truth, rows = truth.within(index.corpus.keys)
    answers = truth.answers[:, truth.topic_ids.index(topic.id)]
    matched = index.texts_of(match_terms(index.sentences, topic), rows)
    counts = zip(topic.terms, matched[answers == 1].sum(axis=0), matched[answers >= 0].sum(axis=0), strict=True)
    return [SeedRecord(term, int(right), int(total)) for term, right, total in counts]


def words_of_missed_texts(
    index: SeedIndex, codebook: Codebook, missed: np.ndarray, without: np.ndarray, count: int
) -> list[tuple[str, int]]:
    """Words that several missed texts have, and few texts without the topic, with how many. Texts are given by key."""
    in_missed, in_others = (index.stems_in(keys) for keys in (missed, without))
    merit = (in_missed >= 2) * in_missed * wilson(in_missed, in_missed + in_others).low
    merit *= _could_be_seeds(index, codebook) & (in_missed * len(without) > 2 * in_others * len(missed))
    return [(index.stem_words[stem], int(in_missed[stem])) for stem in best_words(merit, count)]


def doubt_seeds(index: SeedIndex, codebook: Codebook) -> list[str]:
    """Warnings about seeds that match too broadly, or that two topics share."""
    language, warnings = index.sentences.language, []
    owners: dict[tuple[str, ...], dict[str, str]] = {}
    for topic in codebook:
        for term, found in zip(topic.terms, match_terms(index.sentences, topic).T, strict=True):
            words = split_words(term)
            owners.setdefault(tuple(stem_words(words, language)), {})[topic.name] = term
            most = _BROAD if any(is_content_word(words, language)) else _BROAD_FOR_A_STOP_WORD
            if term.casefold() not in map(str.casefold, topic.name_terms) and found.sum() >= max(
                _FEWEST_TO_JUDGE, most * len(found)
            ):
                warnings.append(
                    f"{topic.name}: “{term}” is in {found.mean():.0%} of all sentences; it may be too broad."
                )
    shared = (terms for terms in owners.values() if len(terms) > 1)
    return warnings + [
        f"{' and '.join(terms)} share “{min(terms.values())}”, which gives a text both." for terms in shared
    ]


def coinciding_topics(codebook: Codebook, tagged: np.ndarray) -> list[str]:
    together = pairs(tagged)
    both = together.both
    warnings = []
    for (a, first), (b, second) in combinations(enumerate(codebook.names), 2):
        either = both[a, a] + both[b, b] - both[a, b]
        # Two topics that most texts have overlap by chance alone.
        by_chance = together.by_chance[a, b]
        if either >= _FEWEST_TO_JUDGE and both[a, b] >= max(_COINCIDING * either, 1.2 * by_chance):
            warnings.append(
                f"{first} and {second} nearly coincide: {both[a, b] / either:.0%} of the texts with either have both. "
                "Merge them, or give them seeds that tell them apart."
            )
    return warnings


def _could_be_seeds(index: SeedIndex, codebook: Codebook) -> np.ndarray:
    """For each stem: it is no stop word, number, single letter, or term of any topic."""
    sentences, words = index.sentences, index.stem_words
    usable = np.array(is_content_word(words, sentences.language)) & [
        len(w) > 1 or not w.isascii() or w == "$" for w in words
    ]
    single = (term for topic in codebook for term in (*topic.terms, *topic.exclude) if len(split_words(term)) == 1)
    usable[sentences.word_stems[covered_words(sentences, single)]] = False
    return usable
