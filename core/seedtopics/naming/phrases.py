"""A corpus's noun phrases."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from seedtopics.text.sample import TextSample
from seedtopics.text.words import join_words, normalise_word, word_spans

MOST_WORDS = 4
_LINKS = ("and", "of")


@dataclass(frozen=True)
class Phrases:
    """The commonest comes first. `sentences` is (phrases, sentences): 1 where the sentence has the phrase."""

    texts: list[str]
    sentences: sparse.csr_matrix

    @property
    def uses(self) -> np.ndarray:
        return self.sentences.getnnz(axis=1)


def noun_phrases(sample: TextSample) -> Phrases:
    """A noun with any nouns and plain adjectives before it, or two nouns joined by "and" or "of".

    Singular and plural are one phrase, spelt in the commoner way.
    """
    vocabulary, kinds = sample.sentences.vocabulary, sample.kinds
    nouns, adjectives = ({vocabulary[id] for id in np.flatnonzero(kind)} for kind in (kinds.nouns, kinds.adjectives))
    places: dict[tuple[int, ...], list[int]] = defaultdict(list)
    spellings: dict[tuple[int, ...], Counter[str]] = defaultdict(Counter)
    for row, sentence in enumerate(sample.sentences.texts):
        for words in _in_sentence(sentence, sample.language, nouns, adjectives):
            key = tuple(sample.usual_ids.get(word, -1) for word in words)
            places[key].append(row)
            spellings[key][join_words(words)] += 1
    keys = sorted(places, key=lambda key: -len(places[key]))
    rows, starts = [row for key in keys for row in places[key]], np.cumsum([0, *(len(places[key]) for key in keys)])
    matrix = sparse.csr_matrix((np.ones(len(rows)), rows, starts), (len(keys), len(sample.sentences)))
    matrix.sum_duplicates()
    return Phrases([spellings[key].most_common(1)[0][0] for key in keys], matrix.sign())


def _in_sentence(sentence: str, language: str, nouns: set[str], adjectives: set[str]) -> Iterator[list[str]]:
    run: list[str] = []
    end = 0
    for start, stop in word_spans(sentence, whole=True):
        gap, word, end = sentence[end:start].strip(), normalise_word(sentence[start:stop], language), stop
        run = [*(run if gap in ("", "-") else [*run, "and"] if gap == "&" else []), word][-MOST_WORDS:]
        if word not in nouns:
            continue
        yield [word]
        for length in range(2, len(run) + 1):
            if (before := run[-length]) not in nouns and before not in adjectives:
                break
            yield run[-length:]
        if len(run) >= 3 and run[-2] in _LINKS and run[-3] in nouns:
            yield run[-3:]
