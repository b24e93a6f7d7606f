"""Help with seed words: which to add, which to doubt, and how each does against checks."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from seedtopics.analysis.accuracy.truth import Truth
from seedtopics.analysis.findings.associations import pairs
from seedtopics.analysis.intervals import wilson
from seedtopics.codebook.matching import covered_words, match_terms, phrase_words
from seedtopics.codebook.seed_index import SeedIndex, SeedMatches
from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.text.stop_words import is_content_word
from seedtopics.text.words import best_words, split_words, stem_words

_FEWEST_USES = 3
# Shares of all sentences above which a seed is too broad; a stop word, such as "good", is so sooner.
_BROAD, _BROAD_FOR_A_STOP_WORD = 0.2, 0.04
# Of the texts that the rarer of two topics has, the share that both have; and that against the share by chance.
_MOSTLY, _OVER_CHANCE = 0.6, 1.5
# Of the texts that either has, the share that both have.
_COINCIDING = 0.7
_MOST_PAIRS_NAMED = 4
_FEWEST_TO_JUDGE = 20
_RIVALS_OVERLAP, _LEAN = 0.25, 2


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
    merit *= _tells_from_rivals(index, codebook, earned)
    return {
        id: [
            _as_a_seed(index, index.stem_matches(stem, earned[:, column]))
            for stem in best_words(merit[:, column], count)
        ]
        for column, id in enumerate(codebook.ids)
    }


def _as_a_seed(index: SeedIndex, word: SeedMatches) -> SeedMatches:
    """Return it with the count that it would have as a seed, which finds "paid" beside the stem of "pay"."""
    return word._replace(texts=index.matches(Topic(word.term))[0].texts)


def _tells_from_rivals(index: SeedIndex, codebook: Codebook, earned: np.ndarray) -> np.ndarray:
    """(stems, topics): the word leans to the topic, against every other that could be its opposite.

    It must do so by the seeds as well as by the tags, since it is between opposites that a tagger goes wrong.
    """
    hits = np.stack([match_terms(index.sentences, topic, codebook).any(axis=1) for topic in codebook], axis=1)
    by_tags = index.stems.T @ earned.astype(np.float32)
    seeded = index.texts_of(hits, np.arange(index.corpus.size)).astype(np.float32)
    by_seeds = (index.corpus.mentions @ index.stems).sign().T @ seeded
    # How often the texts with a topic's seeds have each word. One stray use beside a rival's seeds is forgiven.
    rates = (by_seeds - 1).clip(min=0) / seeded.sum(axis=0).clip(min=1)
    leans = np.ones(by_tags.shape, dtype=bool)
    for topic, rival in zip(*np.nonzero(_rivals(codebook, earned)), strict=True):
        both = np.maximum(1, by_tags[:, topic] + by_tags[:, rival])
        leans[:, topic] &= wilson(by_tags[:, topic], both).low > 0.5
        leans[:, topic] &= rates[:, topic] >= _LEAN * rates[:, rival]
    return leans


def _rivals(codebook: Codebook, earned: np.ndarray) -> np.ndarray:
    """(topics, topics): they are in one group, or many of one's sentences earned the other's tag too."""
    both = pairs(earned).both
    rivals = both >= _RIVALS_OVERLAP * both.diagonal().clip(min=1)[:, None]
    for columns in codebook.groups.values():
        rivals[np.ix_(columns, columns)] = True
    return rivals & ~np.eye(len(codebook), dtype=bool)


def seed_records(index: SeedIndex, topic: Topic, truth: Truth, others: Iterable[Topic] = ()) -> list[SeedRecord]:
    truth, rows = truth.within(index.corpus.keys)
    answers = truth.answers[:, truth.topic_ids.index(topic.id)]
    matched = index.texts_of(match_terms(index.sentences, topic, others), rows)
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
        for term, found in zip(topic.terms, match_terms(index.sentences, topic, codebook).T, strict=True):
            words = split_words(term, language)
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


def coinciding_topics(codebook: Codebook, tagged: np.ndarray, preset: str) -> list[str]:
    """Warnings about topics that mostly tag the same texts, the worst first, each with what to try next."""
    together, warnings = pairs(tagged), []
    both = together.both
    for columns in combinations(range(len(codebook)), 2):
        a, b = sorted(columns, key=lambda column: both[column, column])
        either, topics = both[a, a] + both[b, b] - both[a, b], [codebook.topics[column] for column in columns]
        # Two topics that most texts have overlap by chance alone.
        by_chance = together.by_chance[a, b]
        if either >= _FEWEST_TO_JUDGE and both[a, b] >= max(_COINCIDING * either, 1.2 * by_chance):
            found = f"{topics[0].name} and {topics[1].name} nearly coincide: {both[a, b] / either:.0%} of the texts "
            found += "with either have both."
        elif both[a, a] >= _FEWEST_TO_JUDGE and both[a, b] >= max(_MOSTLY * both[a, a], _OVER_CHANCE * by_chance):
            found = f"{both[a, b]:,} of the {both[a, a]:,} texts tagged {codebook.names[a]} are also "
            found += f"tagged {codebook.names[b]}."
        else:
            continue
        warnings.append((both[a, b] / either, f"{found} If they should differ, {_next_step(topics, preset)}."))
    return [warning for _, warning in sorted(warnings, reverse=True)[:_MOST_PAIRS_NAMED]]


def _next_step(topics: list[Topic], preset: str) -> str:
    reads = preset in ("balanced", "thorough", "llm")
    if undescribed := [topic.name for topic in topics if not topic.description]:
        return f"give {' and '.join(undescribed)} a description" + ("" if reads else ", and tag with Balanced")
    if preset in ("thorough", "llm"):
        return "answer a round about each on Teach"
    return f"tag with {'Thorough' if reads else 'Balanced'}, which reads more closely"


def _could_be_seeds(index: SeedIndex, codebook: Codebook) -> np.ndarray:
    """For each stem: it is no stop word, number, single letter, or term of any topic."""
    sentences, words = index.words, index.stem_words
    usable = np.array(is_content_word(words, sentences.language)) & [
        len(w) > 1 or not w.isascii() or w == "$" for w in words
    ]
    terms = (term for topic in codebook for term in (*topic.terms, *topic.exclude))
    single = (term for term in terms if len(phrase_words(sentences, term)) == 1)
    usable[sentences.word_stems[covered_words(sentences, single)]] = False
    return usable
